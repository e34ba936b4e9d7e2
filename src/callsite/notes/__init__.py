"""Holds the module that the `wiki` entry point names. Notes themselves are in `callsite.features.notes`."""
