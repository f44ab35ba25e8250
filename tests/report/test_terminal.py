import unicodedata

import pytest
import yaml
from msgspec.structs import replace

from coverage_plan.plan import MissingGroup, Plan, TrialAdvice
from coverage_plan.report import render
from tests.report.plans import FULL, large, with_text


def width(line):
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in line)


def test_the_first_screen_holds_the_whole_decision():
    screen = "\n".join(render(replace(FULL, previous=None)).splitlines()[:24])
    for phrase in ("7 tests never run", "Upgrade the driver", "Install torch", "Rent two-h100", "$251.40"):
        assert phrase in screen


def test_groups_come_next_and_then_the_ranking():
    titles = [line for line in render(FULL).splitlines() if line.isupper()]
    assert titles[:3] == ["READ THIS FIRST", "WHY TESTS NEVER RUN", "EACH OFFER ON ITS OWN"]


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("text", ["short", "x" * 250, "many words " * 30, "需要两个显卡" * 30])
def test_it_fits_100_columns_but_for_text_to_paste(text, full):
    lines = render(with_text(text), full=full).splitlines()
    too_wide = [line for line in lines if width(line) > 100 and line.strip() != text.strip()]
    assert too_wide == []


def test_a_long_command_stays_on_one_line():
    command = "pytest " + " ".join(f"tests/test_{n}.py" for n in range(20))
    step = replace(FULL.steps[2], trial=TrialAdvice(why="A guess.", commands=(command,)))
    assert command in render(Plan(steps=(step,)))


def test_a_rule_is_still_yaml_when_pasted():
    text = render(Plan(unknown_reasons=FULL.unknown_reasons))
    pasted = text[text.rindex("\n", 0, text.index("- reason")) :]
    assert yaml.safe_load(pasted) == [{"reason": "too big", "requires": "..."}]


def test_it_says_what_it_leaves_out_and_full_lists_it():
    plan = large(60)
    short, whole = render(plan), render(plan, full=True)
    assert "... and 42 more (--all lists them)" in short
    assert "offer-49" not in short
    assert "offer-49" in whole
    assert "--all" not in whole
    assert all(test.test in whole for test in plan.tests)


def test_text_that_looks_like_a_number_is_kept():
    assert "12.10 " in render(Plan(groups=(MissingGroup(missing="12.10", verdict="buy", tests=1),)))
