"""A tree's index, and the pipeline that keeps it fresh. `door` is the way in, and imports the rest only on need."""
