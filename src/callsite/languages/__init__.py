"""One folder per language: syntax to facts, its policies, and where its imports point."""
