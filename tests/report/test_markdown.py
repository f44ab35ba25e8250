import re

import pytest

from coverage_plan.plan import Plan, UnknownGroup
from coverage_plan.report import render
from tests.report.plans import FULL, large, with_text

FENCED = re.compile(r"^(`{3,})\n.*?\n\1$", re.MULTILINE | re.DOTALL)
ESCAPED_OR_CODE = re.compile(r"\\[^\w\s]|\\_|(`+)(?!`).*?(?<!`)\1(?!`)")


def live_text(markdown):
    """What GitHub would look for markup in: all but code and escaped characters."""
    return ESCAPED_OR_CODE.sub("", FENCED.sub("", markdown))


@pytest.mark.parametrize(
    ("text", "live"),
    [
        ("**bold**", "*"),
        ("__bold__", "__"),
        ("~~gone~~", "~~"),
        ("[link](page)", "[link"),
        ("![image](page)", "[image"),
        ("<img src=x>", "<img"),
        ("</details><h1>", "<h1"),
        ("&lt;", "&"),
        ("`unclosed <b>", "<b>"),
        ("``@a` <b>", "<b>"),
        ("one\n\n# two", "# two"),
    ],
)
def test_text_makes_no_markup(text, live):
    assert live not in live_text(render(with_text(text), "markdown"))


@pytest.mark.parametrize(
    "word", ["@team", "a@example.org", "#123", "GH-12", "https://example.org", "www.example.org", ":tada:", "$x$"]
)
def test_what_github_would_link_goes_in_a_code_span(word):
    assert f"- see `{word}` now" in render(Plan(notices=(f"see {word} now",)), "markdown")


@pytest.mark.parametrize(("text", "line"), [("- a", r"- \- a"), ("1. a", r"- 1\. a"), ("---", r"- \---")])
def test_text_starts_no_list_or_rule(text, line):
    assert line in render(Plan(notices=(text,)), "markdown").splitlines()


def test_a_bar_does_not_split_a_cell():
    for table in re.findall(r"(?:^\|.*\n)+", render(with_text("a|b @c|d"), "markdown"), re.MULTILINE):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1


def test_a_rule_cannot_close_its_fence():
    group = UnknownGroup(template="t", tests=1, rule="```\n@team")
    assert "````\n```\n@team\n````" in render(Plan(unknown_reasons=(group,)), "markdown")


def test_a_small_plan_is_whole():
    text = render(FULL, "markdown")
    assert "Cut" not in text
    assert all(f"`{test.test}`" in text for test in FULL.tests)


def test_a_large_plan_fits_an_issue_and_counts_what_was_cut():
    text = render(large(3000), "markdown")
    assert 40_000 < len(text.encode()) <= 65_536
    listing = text[text.index("<summary>Tests that never run") :]
    cut = int(re.search(r"Cut: ([\d,]+) more", listing)[1].replace(",", ""))
    assert listing.count("\n| `tests/") + cut == 3000


@pytest.mark.parametrize("text", ["*" * 1200, "😀" * 1200, "@ [ " * 300, "`" * 1200], ids=["*", "emoji", "@", "`"])
def test_long_text_in_every_field_still_fits(text):
    report = render(with_text(text, repeat=2), "markdown")
    assert len(report.encode()) <= 65_536
    assert report.count("<details>") == report.count("</details>") > 0
    assert "Cut to fit" in report
