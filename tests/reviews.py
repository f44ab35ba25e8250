"""Writing the inputs of a review, and running the command on them."""

import json
from xml.sax.saxutils import quoteattr

from coverage_plan.cli.main import main

CPU = {"gpu_count": 0, "os": "linux"}
L4 = {
    "gpu_count": 1,
    "compute_capability": "8.9",
    "nvlink": False,
    "mig": False,
    "os": "linux",
    "cuda_driver": "13.0",
    "cuda_toolkit": "13.0",
    "root": False,
}
H100 = L4 | {"compute_capability": "9.0", "mig": True, "mig_enabled": False}
TWO_H100 = H100 | {"gpu_count": 2, "nvlink": True, "p2p": True}


def runner(name, capabilities, **more):
    return {"name": name, "jobs": [name], "capabilities": capabilities, **more}


def offer(name, cost, capabilities, **more):
    return {"name": name, "monthly_cost": cost, "capabilities": capabilities, **more}


class Review:
    def __init__(self, folder):
        self.folder, self.results, self.flags = folder, folder / "results", []
        self.results.mkdir(parents=True)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return str(path)

    def job(self, name, outcomes, *, cut=False, seconds=1, folder="results"):
        """A JUnit file. Each test's outcome is None if it ran, "ERROR", or its skip reason."""
        cases = []
        for test, outcome in outcomes.items():
            module, _, function = test.rpartition("::")
            body = "" if outcome is None else f"<skipped message={quoteattr(outcome)}/>"
            body = '<error message="failed on setup with x"/>' if outcome == "ERROR" else body
            cases.append(f'<testcase classname="{module or "t"}" name={quoteattr(function)}>{body}</testcase>')
        end = "" if cut else "</testsuite>"
        return self.write(f"{folder}/{name}.xml", f'<testsuite name="pytest" time="{seconds}">{"".join(cases)}{end}')

    def needs(self, job, requirements):
        self.write(
            f"results/{job}.json", [{"test": f"t::{test}", "requires": need} for test, need in requirements.items()]
        )

    def fleet(self, *runners):
        self.flags += ["--fleet", self.write("fleet.yml", {"runners": runners})]

    def catalog(self, *offers):
        self.flags += ["--catalog", self.write("catalog.yml", {"offers": offers})]

    def run(self, *flags):
        output = ["--output", str(self.folder / "plan.json")]
        return main(["--skips", str(self.results), *each_once(self.flags), *map(str, flags), *output])

    def plan(self, *flags):
        assert self.run(*flags) == 0
        return Planned(json.loads((self.folder / "plan.json").read_text(encoding="utf-8")))


def each_once(flags):
    """Each flag once, though its file may have been written again."""
    return [word for pair in dict(zip(flags[::2], flags[1::2], strict=True)).items() for word in pair]


class Planned(dict):
    def test(self, name):
        (found,) = [test for test in self["tests"] if test["test"].rpartition("::")[2] == name]
        return found

    @property
    def verdicts(self):
        return {test["test"].rpartition("::")[2]: test["verdict"] for test in self["tests"]}

    @property
    def bought(self):
        return [step["offer"] for step in self["steps"] if step["kind"] == "offer"]

    def ranked(self, name):
        (found,) = [row for row in self["ranking"] if row["offer"] == name]
        return found
