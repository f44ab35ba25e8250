"""What the pytest plugin adds to a run of empty tests with a skip mark: python benchmarks/plugin_cost.py [TESTS]"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SUITE = """
import pytest

@pytest.mark.skipif(False, reason="needs two GPUs")
@pytest.mark.parametrize("n", range({}))
def test(n): pass
"""
WAYS = {
    "without the plugin": [],
    "loaded, unused": ["-p", "gpu_probe.plugin"],
    "--skips-json": ["-p", "gpu_probe.plugin", "--skips-json=skips.json"],
}
ROUNDS = 3


def cpu_seconds(folder: str, options: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    for tests in (1, int(sys.argv[1]) if sys.argv[1:] else 10_000):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "test_many.py").write_text(SUITE.format(tests))
            for name, options in WAYS.items():
                best = min(cpu_seconds(folder, options) for _ in range(ROUNDS))
                print(f"{tests:>7,} tests, {name}: {best:.2f} CPU s")


if __name__ == "__main__":
    main()
