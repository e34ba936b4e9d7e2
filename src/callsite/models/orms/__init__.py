"""What the models of Python's ORMs share. It is no model itself."""
