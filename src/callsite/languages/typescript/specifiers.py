"""What the lowering adds to the specifier of an import, for the locator to read."""

TYPES_ONLY = "?types"
"""Ends the specifier of an import that wants a JavaScript file's declarations, where it has any, and not its code."""
