"""What CI produced: result files, read and merged into the tests that never run."""
