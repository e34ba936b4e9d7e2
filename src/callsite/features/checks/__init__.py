"""`callsite check`: each rule is one view in `rules/`, and its rows are the findings."""
