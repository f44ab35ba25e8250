"""Reading NVML and the CUDA driver in child processes. Nothing here judges what is read."""
