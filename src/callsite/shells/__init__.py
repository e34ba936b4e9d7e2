"""Thin shells over the operations: they parse, call and render, and decide nothing."""
