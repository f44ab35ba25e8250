"""make, held against the program itself where it is installed."""

import re
import shutil

import pytest

from tests.ci.checkouts import WORKFLOW, outcome, run_by_bash, scanned, workflow

FILES = {
    "mk/values.mk": "HERE := $(dir $(lastword $(MAKEFILE_LIST)))\nPLACE = other\n",
    "mk/rules.mk": "unit:\n\tpytest $(PLACE)\n",
    "run.sh": "pytest ${PLACE:-tests/test_a.py}\n",
    "other/Makefile": "PLACE = none\ninner:\n\tpytest ../$(PLACE)\n",
}
TEMPLATE = "define ONE\nrun-$(1):\n\tpytest tests/test_$(1).py\nALL += run-$(1)\nendef\n"
CASES = [
    ("", "make -f mk/values.mk -f mk/rules.mk unit", "o"),
    (
        "go:\n\t@$(MAKE) -f mk/values.mk -f mk/rules.mk $(MAKECMDGOALS)\n$(if $(MAKECMDGOALS),$(MAKECMDGOALS): %: go)",
        "make unit",
        "o",
    ),
    ("S = a b\nall: $(S:%=run-%)\n$(S:%=run-%): run-%:\n\tpytest tests/test_$*.py", "make", "ab"),
    ("F = tests/test_a.c\nall:\n\tpytest $(F:.c=.py)", "make -skj 4", "a"),
    ("export PLACE = other\nall:\n\tbash run.sh", "make", "o"),
    ("PLACE = other\nall:\n\tbash run.sh", "make", "a"),
    (".EXPORT_ALL_VARIABLES:\nPLACE = other\nall:\n\tbash run.sh", "make", "o"),
    ("all: export PLACE = other\nall: inner\ninner:\n\tbash run.sh", "make", "o"),
    ("all:\n\t$(MAKE) -C other inner", "make PLACE=tests/gpu", "g"),
    ("override P += other\nall:\n\tpytest $(P)", "make P:=tests/gpu", "go"),
    ("P = other\nall:\n\tpytest $(P)", "P=tests/gpu make -e", "g"),
    (TEMPLATE + "$(foreach s,a b,$(eval $(call ONE,$(s))))\nall: $(ALL)", "make all", "ab"),
    ("all:\n\t$(eval P := other)\n\tpytest $(P)", "make", "o"),
    ("define RUN =\n\tcd tests\n\tpytest \\\n\t  other\nendef\nall:\n\t$(RUN)", "make", "o"),
    (".DEFAULT:\n\tpytest tests/test_$@.py", "make b", "b"),
    ("%:\n\tpytest tests/test_$@.py", "make b", "b"),
    ("r-%:\n\tpytest other\nr-one-%:\n\tpytest tests/test_$*.py\nr-one-a: r-x", "make r-one-a", "ao"),
    ("%.ok: %.py\n\tpytest $<\nall: $(patsubst %.py,%.ok,$(wildcard tests/test_*.py))", "make all", "ab"),
    ("tests/gpu/done: ## Run: x=1\n\tpytest $(@D)", "make", "g"),
    ("P = other\nifeq ($(M),x) # why\nP = tests/gpu\nendif # M\nall:\n\tpytest $(P)", "make M=y", "o"),
    ("all:\n\tpytest $(if $(P),$(P),other) $(or $(Q),tests/gpu)", "make", "go"),
    ("all:\n\tpytest $(if $(filter x,$(M)),other,$(word 2,tests tests/gpu))", "make M=y", "g"),
    ("all:\n\tcd tests && pytest $(abspath other)", "make", "o"),
    ("include mk/values.mk\nall:\n\tpytest $(HERE)../other", "make", "o"),
    ("A = other\nB := $(A)\nB += $(A)\nA = tests\nall:\n\tpytest $(B)", "make", "o"),
    (".RECIPEPREFIX = >\nall:\n> pytest other", "make", "o"),
    ("all: $(OBJECTS)\n\tpytest other\nrest:\n\tpytest tests", "make -j $(nproc) all", "o"),
]


def scan(root, makefile, script):
    return outcome(scanned(root, FILES | {"Makefile": f"{makefile}\n".encode(), WORKFLOW: workflow(script)}))


@pytest.mark.parametrize(("makefile", "script", "expected"), CASES)
def test_a_goal_selects(tmp_path, makefile, script, expected):
    assert scan(tmp_path, makefile, script) == expected


# The stand-in for pytest takes no absolute paths.
@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    ("makefile", "script", "expected"), [case for case in CASES if not re.search("abspath|HERE", case[0])]
)
def test_make_itself_agrees(tmp_path, makefile, script, expected):
    assert run_by_bash(tmp_path, FILES | {"Makefile": f"{makefile}\n".encode()}, script) == expected


@pytest.mark.parametrize(
    ("makefile", "expected"),
    [
        ("ifdef QUICK\nSKIP = --ignore=tests/gpu\nendif\nall:\n\tpytest tests $(SKIP)", "abg"),
        ("ifdef GPU\nP = tests/gpu\nelse\nP = other\nendif\nall:\n\tpytest $(P)", "go"),
        ("ifdef GPU\nP = tests/gpu\nendif\nP ?= other\nall:\n\tpytest $(P)", "go"),
        ("ifneq ($(wildcard /dev/nvidia0),)\nP = tests/gpu\nelse\nP = other\nendif\nall:\n\tpytest $(P)", "go"),
        ("ifndef P\nP = other\nendif\nall:\n\tpytest $(P)", "o"),
        ("include elsewhere.mk\nall: unit-tests\n\tpytest other", "o?abg"),
    ],
)
def test_what_is_not_known_goes_both_ways(tmp_path, makefile, expected):
    assert scan(tmp_path, makefile, "make all") == expected


@pytest.mark.parametrize(
    "makefile",
    [
        "F = $(call F)$(call F)$(call F)$(call F)$(call F)\nX := $(call F)",
        "E = $(eval $(value E))$(eval $$(E))\n$(E)",
        "%: %.x\n\ttrue\n%.x: %.x.x\n\ttrue\nall: y",
        "endif\nelse\nifeq (\n$(word x,y) $(foreach) $(if ) $(call ) $(subst a) $(\n: :\ndefine X",
    ],
)
def test_a_bad_makefile_ends(tmp_path, makefile):
    assert scan(tmp_path, makefile, "pytest other; make all").startswith("o")
