"""Python test source, read without importing it."""
