"""Works out which tests the collection hooks of conftest files mark or drop, as `scripts` does for a script."""
