"""`python -m callsite`."""

import sys

from callsite.shells.cli import script

if __name__ == "__main__":
    sys.exit(script())
