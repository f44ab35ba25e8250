"""The machines that you have and could get, and what they cost."""
