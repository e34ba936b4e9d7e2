"""The relations that only the whole program shows, such as the functions that reach a callback parameter."""

from callsite.sync.stratum import Stratum

STRATUM = Stratum(update="callsite.sync.late:update")
