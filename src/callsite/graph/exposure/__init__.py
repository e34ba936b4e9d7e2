"""Exposure: the ways to reach a symbol with no site that names it. Whoever claims an absence reads `relation.py`."""
