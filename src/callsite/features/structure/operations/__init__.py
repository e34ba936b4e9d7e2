"""`callsite clusters` and `callsite processes`."""
