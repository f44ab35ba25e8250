import csv
import io

import pytest

from coverage_plan.plan import Plan, PlannedTest, Reason
from coverage_plan.report import render
from tests.report.plans import FULL, LINK, PRM, TORCH, with_text


def rows(plan):
    return {row["test"]: row for row in csv.DictReader(io.StringIO(render(plan, "csv")))}


def test_one_row_for_each_test_with_its_step():
    table = rows(FULL)
    assert list(table) == [test.test for test in FULL.tests]
    assert (table[LINK]["step"], table[LINK]["step_title"], table[LINK]["maybe_step"]) == ("3", "Rent two-h100", "")
    assert (table[PRM]["step"], table[PRM]["maybe_step"], table[PRM]["guess"]) == ("", "3", "yes")
    assert (table[TORCH]["size"], table[LINK]["size"], table[TORCH]["doubtful_jobs"]) == ("", "1", "t4-unit")


def test_no_tests_gives_the_header_alone():
    assert render(Plan(), "csv") == render(FULL, "csv").splitlines(keepends=True)[0]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1+1", " =1+1", "\r=1", "a;=1+1", "＝1+1"])
def test_no_cell_is_a_formula(text, separator):
    table = csv.reader(io.StringIO(render(with_text(text), "csv")), delimiter=separator)
    assert [cell for row in table for cell in row if cell.strip().startswith(tuple("=+-@＝"))] == []


def test_commas_quotes_and_other_scripts_are_kept():
    name = 'test_a["é, 显卡"]'
    assert list(rows(Plan(tests=(PlannedTest(test=name),)))) == [name]


def test_a_cell_fits_a_spreadsheet():
    test = PlannedTest(test="t", reasons=(Reason(job="j", text="x" * 50_000),))
    assert 30_000 < len(rows(Plan(tests=(test,)))["t"]["reasons"]) <= 32_767
