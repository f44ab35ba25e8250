"""One writer for each output format. Writers render the plan; none computes."""
