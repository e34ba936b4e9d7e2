"""The pipeline that brings an index up to date. `index` is its door, and imports the rest only when needed."""
