"""Output formats that serve several operations, and the diagrams of the queries."""
