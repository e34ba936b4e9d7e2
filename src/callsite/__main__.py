"""`python -m callsite`."""

import sys

from callsite.shells.cli import main

if __name__ == "__main__":
    sys.exit(main())
