"""Value flow: what reads and writes the outside world, and whether a value can get from one to the other."""
