"""What a file says, in one form for all languages."""
