"""`python -m gpu_probe`."""

import contextlib
import os
import sys

if __name__ == "__main__":
    # `-m` puts the working directory first, where a project's own `json.py` or `queue.py` would replace Python's.
    with contextlib.suppress(OSError):
        if sys.path[0] == os.getcwd():
            del sys.path[0]

    from gpu_probe.cli import main

    sys.exit(main())
