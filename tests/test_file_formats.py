"""Files of format version 1 must open in every later release. Never edit the fixtures: add a folder beside them."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

import gpu_probe
from coverage_plan import Options, load_catalog, load_fleet, load_plan, load_rules, make_plan, read_results, render
from gpu_probe.cli import main as probe_main
from scripts.write_schemas import FOLDER, SHAPES, schema

ROOT = Path(__file__).parent.parent
KEPT = ROOT / "tests" / "fixtures" / "format-1"


def kept(name):
    return str(KEPT / name)


def validate(document, name):
    jsonschema.validate(document, json.loads((FOLDER / f"{name}-1.json").read_text(encoding="utf-8")))


def plan_from_kept_files():
    catalog = load_catalog(kept("catalog.yml"), [kept("overlay.yml")])
    options = Options(rules=load_rules(kept("rules.yml")), previous=load_plan(kept("plan.json")))
    return make_plan(read_results([kept("skips.json")]), catalog, options=options)


def test_skips_catalog_overlay_rules_and_plan_open_whole():
    plan = plan_from_kept_files()
    assert [(step.offer, step.monthly_cost) for step in plan.steps] == [("pair", 250), ("lab/h100", 90)]
    assert [(test.weight, test.reviews) for test in plan.tests] == [(3, 2), (1, 2)]
    assert (plan.jobs[0].ran, plan.jobs[0].runner) == (1, "linux-x86_64-cpu")


def test_an_old_plan_loses_no_field():
    def holds(new, old):
        if isinstance(old, dict):
            return all(key in new and holds(new[key], value) for key, value in old.items())
        return all(holds(*pair) for pair in zip(new, old, strict=True)) if isinstance(old, list) else new == old

    reopened = json.loads(render(load_plan(kept("plan.json")), "json"))
    assert holds(reopened, json.loads(Path(kept("plan.json")).read_text(encoding="utf-8")))


def test_caps_and_fleet_open_whole(capsys):
    l4, h100 = load_fleet([kept("caps.json"), kept("fleet.yml")])
    stated = json.loads(Path(kept("caps.json")).read_text(encoding="utf-8"))["capabilities"]
    assert all(h100.capabilities[name] == value for name, value in stated.items() if value is not None)
    assert (l4.capabilities["cuda_toolkit"], l4.jobs, l4.time_limit_s) == ("12.10", ("linux-l4-*",), 2700)
    assert probe_main(["--diff", kept("caps.json")]) in (0, 1)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (KEPT / "caps.json", "gpu-caps"),
        (KEPT / "skips.json", "test-skips"),
        (KEPT / "plan.json", "coverage-plan"),
        (KEPT / "rules.yml", "coverage-rules"),
        (KEPT / "fleet.yml", "gpu-fleet"),
        (KEPT / "overlay.yml", "gpu-catalog"),
        (ROOT / "hardware_catalog.yml", "gpu-catalog"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_files_fit_their_schemas(path, name):
    validate(json.loads(json.dumps(yaml.safe_load(path.read_text(encoding="utf-8")), default=str)), name)


def test_what_is_written_today_fits_the_schemas():
    validate(gpu_probe.probe(), "gpu-caps")
    validate(json.loads(render(plan_from_kept_files(), "json")), "coverage-plan")


@pytest.mark.parametrize("name", SHAPES)
def test_the_published_schemas_have_every_field(name):
    def fields(document):
        return {shape: sorted(body.get("properties", ())) for shape, body in document["$defs"].items()}

    published = json.loads((FOLDER / f"{name}-1.json").read_text(encoding="utf-8"))
    assert fields(published) == fields(schema(name)), "run scripts/write_schemas.py"
