"""Which tests can notice a change, and the commands that run them."""
