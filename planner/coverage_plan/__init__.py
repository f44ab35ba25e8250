"""Find the tests that no CI job runs, and the cheapest way to run them."""
