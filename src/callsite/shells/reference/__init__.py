"""What is generated from the declarations: the command reference, the methods of `Graph`, and the public surface."""
