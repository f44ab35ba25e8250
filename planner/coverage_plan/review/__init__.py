"""A plan held against what happened: last review, and trial runs."""
