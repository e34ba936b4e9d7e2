"""What is generated from the declarations: the command reference, the types of `Graph`, and the public surface."""
