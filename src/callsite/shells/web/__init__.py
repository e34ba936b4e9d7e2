"""`callsite ui`: a page on loopback, over the operations that change nothing."""
