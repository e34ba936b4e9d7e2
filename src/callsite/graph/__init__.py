"""The stored graph as its readers see it: nodes, edges, selectors, inheritance and steps, over any store."""
