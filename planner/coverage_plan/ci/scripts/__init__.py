"""Works out exactly what a project's own Python script starts, prints and writes, or else gives up.

The script is never imported or run. Its syntax tree is gone through with plain values, against the checkout's list of
files, and only the functions in `library` have a meaning. All else is unknown, and is written as a gap.
"""
