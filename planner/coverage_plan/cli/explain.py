"""`coverage-plan explain`."""

import argparse
import sys
from collections.abc import Sequence

from coverage_plan.cli.catalog_options import add_catalog_options, catalog_from
from coverage_plan.cli.output import write_output
from coverage_plan.cli.plan_options import add_input_options, options_from, warn
from gpu_probe.inputs import printable

_EPILOG = """\
examples:
  coverage-plan explain "needs two Hopper GPUs with NVLink"
  coverage-plan explain test_all_reduce --skips artifacts/ --fleet fleet.yml
  coverage-plan explain tests/test_link.py::test_copy --source .
"""


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="coverage-plan explain",
        usage="coverage-plan explain TEST_OR_REASON... [--skips PATH...] [--fleet PATH...] [options]",
        description="Show the evidence for a test or a skip reason, its requirement, and what each runner lacks.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("subjects", metavar="TEST_OR_REASON", nargs="+", help="a test id, a part of one, or a reason")
    add_input_options(parser, skips_required=False)
    add_catalog_options(parser)
    args = parser.parse_args(argv)

    from coverage_plan.explain import explain
    from coverage_plan.hardware import load_fleet
    from coverage_plan.results import read_results

    catalog, runners, options = catalog_from(args), load_fleet(args.fleet), options_from(args)
    results = read_results(args.skips, progress=sys.stderr.isatty()) if args.skips else None
    sections = list(explain(args.subjects, results, catalog, runners, options))
    warn((*(results.warnings if results else ()), *(options.source.warnings if options.source else ())))
    write_output("\n".join("".join(map(_safe_line, lines)) for lines in sections))
    return 0


def _safe_line(line: str) -> str:
    text = line.lstrip(" ")
    return f"{line[: len(line) - len(text)]}{printable(text)}\n"
