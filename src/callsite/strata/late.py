"""The relations that only the whole program shows, such as the functions that reach a callback parameter."""

from callsite.index.stratum import Stratum

STRATUM = Stratum(update="callsite.index.late:update")
