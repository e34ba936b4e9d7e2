"""Vocabularies and record types, and the DDL and JSON Schema that are generated from them."""
