"""A script that is too much, or that gives the library odd values, is left quickly and quietly."""

import time
import tracemalloc

import pytest

from coverage_plan.ci.scripts import reading
from tests.ci.checkouts import TESTS, scanned
from tests.ci.test_scripts import project


def scan_of(root, script):
    found = scanned(root, project(f"{script}\nrun('tests/gpu')"))
    assert TESTS["g"] not in found.unselected.files


@pytest.mark.parametrize(
    "script",
    [
        "one = argparse.ArgumentParser(); one.add_argument('-x'); argparse.ArgumentParser(parents=[one, one])",
        "commands = argparse.ArgumentParser().add_subparsers(); commands.add_parser('a'); commands.add_parser('a')",
        "argparse.ArgumentParser().add_argument('-x', nargs='?', action='append_const')",
        "import yaml; yaml.safe_load('2020-99-99'); json.loads('[' * 90000)",
        "print('\\ud800'); open('\\ud800', 'w').write('\\0'); os.chdir('\\0'); glob.glob('[z-a]\\ud800')",
        "re.compile('x', 2 ** 3).match(1); re.match('x', 'x', 99999999999999); re.sub('x', '\\\\9', 'x')",
        "re.match('(?V1)x', 'x', 8192)",
        "re.match('[[a]', 'x'); ast.parse('\"\\\\d\"; 1 is 1')",
        "return",
    ],
)
def test_odd_values_give_no_traceback(tmp_path, capfd, recwarn, script):
    scan_of(tmp_path, script)
    assert (capfd.readouterr(), list(recwarn)) == (("", ""), [])


BIG = "text = ''.join(['x' * 90000] * 40); many = list(range(90000)); kept = []\n"


@pytest.mark.parametrize(
    "script",
    [
        "while True: kept.append(f'{text}.')",
        "while True: kept.append(text.upper())",
        "while True: kept.append(text[1:])",
        "for _ in range(2000): sys.stdout.write(text)",
        "sys.stdout.writelines([text] * 2000)",
        "os.path.join(*[text] * 2000)",
        "zip(*[many] * 90000)",
        "path = Path('x' * 999)\nwhile True: path /= path",
    ],
)
def test_a_script_cannot_take_all_the_memory(tmp_path, script):
    tracemalloc.start()
    try:
        scan_of(tmp_path, BIG + script)
        assert tracemalloc.get_traced_memory()[1] < 300_000_000
    finally:
        tracemalloc.stop()


RECORD = "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass Pair:\n    left: int\n    right: int\n"


@pytest.mark.parametrize(
    "script",
    [
        "while True: re.match(r'(?:x|x.?)+y(z)\\1', 'x' * 19 + 'yz')",
        RECORD + "one = two = 0\nfor _ in range(60): one, two = Pair(one, one), Pair(two, two)\nprint(one == two)",
        RECORD + "print({Pair(each, 0) for each in range(20000)})",
    ],
)
def test_slow_steps_end_too(tmp_path, monkeypatch, script):
    monkeypatch.setattr(reading, "SECONDS_FOR_A_SCRIPT", 1)
    began = time.monotonic()
    scan_of(tmp_path, script)
    assert time.monotonic() - began < 20
