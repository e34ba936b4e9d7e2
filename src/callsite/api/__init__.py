"""The operations, each declared once, and the public `Graph` over them."""
