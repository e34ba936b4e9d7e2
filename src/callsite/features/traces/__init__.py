"""Calls that were seen at run time: recording them, keeping them, and laying them over the static graph."""
