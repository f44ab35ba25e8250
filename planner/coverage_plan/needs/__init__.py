"""What a skipped test needs."""
