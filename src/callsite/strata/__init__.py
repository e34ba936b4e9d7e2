"""One light module for each stratum, named for it, that declares `STRATUM`. See `callsite.index.stratum`."""
