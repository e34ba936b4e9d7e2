"""Source and outlines, cut to a budget: `show` and `overview`."""
