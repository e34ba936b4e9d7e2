"""The table that wires the features together, and the public `Graph` over it."""
