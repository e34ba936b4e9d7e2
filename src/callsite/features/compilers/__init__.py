"""What compilers say of each site, read from SCIP indexes and laid over the resolver's own answers."""
