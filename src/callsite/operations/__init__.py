"""What an operation is made of: its declaration, the session that it is given, and the form of the wiring."""
