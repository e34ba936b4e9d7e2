"""The operations on the index itself: building, describing, exporting, importing and deleting it."""
