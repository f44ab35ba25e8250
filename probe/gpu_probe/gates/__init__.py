"""The checks that a job can ask for. Each returns what is wrong in words, or nothing."""
