import sys

import pytest

from gpu_probe import LanguageError, check, parse
from tests.probe.fakes.scenario import write_files

RUNNER = {
    "capabilities": {"gpu_count": 1, "nvlink": False, "infiniband": None, "driver_model": False, "accelerator.*": False}
    | {"compute_capability": "9.0", "software.torch": "2.3.1", "software.nvcc": True},
    "evidence": {"nvlink": "links: 12 present, 0 active"},
}


@pytest.mark.parametrize(
    ("requirement", "unmet"),
    [
        ("compute_capability >= 9.0 and not accelerator.rocm and driver_model != wddm", []),
        ("gpu_count >= 2 and software.torch", ["gpu_count >= 2: gpu_count is 1"]),
        ("nvlink", ["nvlink: nvlink is false (links: 12 present, 0 active)"]),
        ("not infiniband", ["not infiniband: infiniband is unknown; unknown is not met"]),
        ("p2p or software.torch >= 2.4", ["p2p or software.torch >= 2.4: p2p is false, software.torch is 2.3.1"]),
        (
            "software.nvcc >= 12",
            ["software.nvcc >= 12: software.nvcc is present in an unknown version; unknown is not met"],
        ),
        ("never", ["never: no runner meets this"]),
        ("unknown", ["unknown: the need is unknown, which is not met"]),
    ],
)
def test_unmet_parts_come_with_the_runners_value(requirement, unmet):
    assert check(requirement, RUNNER) == check(parse(requirement), RUNNER) == unmet


def test_a_mistake_is_an_error_not_an_unmet_part():
    with pytest.raises(LanguageError, match="nvlink"):
        check("nvlnk", RUNNER)


def test_software_is_found_without_being_run_or_imported(tmp_path, monkeypatch):
    files = ["in_tree.py", "bare_folder/data.txt", "some-tool", "not-executable", "libsomelib.so.3"]
    write_files(tmp_path, dict.fromkeys(files, "raise SystemExit") | {"a_dist-2.0.dist-info/RECORD": "its_module.py,,"})
    (tmp_path / "some-tool").chmod(0o755)
    monkeypatch.syspath_prepend(tmp_path)
    for variable in ("PATH", "LD_LIBRARY_PATH"):
        monkeypatch.setenv(variable, str(tmp_path))
    for name in ("a_dist >= 2", "its_module == 2.0", "in_tree", "some_tool", "somelib", "libsomelib", "json"):
        assert check(f"software.{name}", RUNNER) == []
    for name in ("bare_folder", "not_executable", "absent"):
        assert check(f"not software.{name}", RUNNER) == []
    assert "in_tree" not in sys.modules


@pytest.mark.parametrize(
    ("value", "requirement", "met"),
    [
        ("1", "setting.run_slow", True),
        ("0", "setting.run_slow", False),
        ("", "not setting.run_slow", True),
        ("0", "setting.run_slow == 0", True),
        ("Nightly", "setting.run_slow == nightly", True),
        ("10", "setting.run_slow >= 9", True),
        ("1", "setting.run_slower", False),
    ],
)
def test_a_setting_is_an_environment_variable(monkeypatch, value, requirement, met):
    monkeypatch.setenv("Run_Slow", value)
    assert (not check(requirement, RUNNER)) is met


def test_a_settings_value_is_never_shown(monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "hunter2")
    assert check("not setting.some_token", RUNNER) == [
        "not setting.some_token: setting.some_token is set (the environment variable SOME_TOKEN)"
    ]
