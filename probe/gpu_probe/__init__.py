"""Ask a runner what its GPUs can do."""
