import json
import os

import pytest

from gpu_probe.plugin import livefile

STOPS = """
import os, signal
import pytest

@pytest.mark.skip(reason="no GPU")
def test_first(): pass
def test_second(): pass
def test_stops(): {}
def test_last(): pass
"""


@pytest.mark.parametrize(
    ("body", "extra"),
    [
        ("os.kill(os.getpid(), getattr(signal, 'SIGKILL', 9))", ()),
        ("raise KeyboardInterrupt", ()),
        ("pytest.exit('enough', returncode=0)", ()),
        ("assert False", ("-x",)),
        ("assert False", ("--maxfail=1", "-n", "1")),
        ("os._exit(1)", ("-n", "1")),
    ],
    ids=["killed", "interrupted", "exit", "-x", "maxfail under xdist", "crashed worker"],
)
def test_a_run_that_stops_leaves_what_it_had(suite, body, extra):
    suite.write(STOPS.format(body))
    outcomes = suite.outcomes(*extra)
    assert (outcomes["test_first"], outcomes["test_second"]) == ("skipped", "passed")
    assert outcomes.get("test_stops", "failed") == "failed"
    assert suite.document["finished"] is False
    assert suite.document["caps"]["name"] == "fake"


def test_a_collection_error_stops_the_run(suite):
    suite.write("def test(): pass")
    suite.write("def (", "test_broken")
    assert suite.outcomes() == {"test_broken.py": "error"}
    assert suite.document["finished"] is False


def test_workers_that_disagree_ran_nothing(suite):
    suite.write("import os, pytest\n@pytest.mark.parametrize('n', [os.getpid()])\ndef test(n): pass")
    assert suite.outcomes("-n", "2") == {}
    assert suite.document["finished"] is False


def test_collecting_is_not_a_finished_run(suite):
    suite.write("def test(): pass")
    assert suite.outcomes("--collect-only") == {}
    assert suite.document["finished"] is False


def test_the_file_is_valid_after_each_page_of_each_write(tmp_path, monkeypatch):
    path, counts = tmp_path / "skips.json", []

    class PageByPage(livefile.FileIO):
        def write(self, data):
            while data:
                data = data[super().write(data[: 4096 - self.tell() % 4096]) :]
                document = json.loads(path.read_bytes())
                assert document["finished"] is False
                counts.append(len(document["tests"]))

    monkeypatch.setattr(livefile, "FileIO", PageByPage)
    file = livefile.LiveFile(path)
    for number in range(200):
        file.append({"test": f"t{number}", "outcome": "skipped", "reason": "é" * (number * 7 % 300)}, number)
    file.close()
    assert counts == sorted(counts)
    assert counts[-1] == 200
    assert os.listdir(tmp_path) == ["skips.json"]


def test_rewrites_grow_rarer_as_the_file_grows(tmp_path, monkeypatch):
    sizes, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda old, new: (sizes.append(os.path.getsize(old)), replace(old, new)))
    file = livefile.LiveFile(tmp_path / "skips.json")
    for number in range(20_000):
        file.append({"test": f"t{number}", "outcome": "passed"}, 0)
    file.close()
    assert sum(sizes) < 3 * sizes[-1]
