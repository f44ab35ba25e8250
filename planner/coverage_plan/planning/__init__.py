"""From needs and machines to verdicts and a plan."""
