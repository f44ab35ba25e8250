"""Packing what a machine should run into few job configurations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from coverage_plan.hardware.model import Machine
from coverage_plan.planning.reach import Facts, Fit, Reach
from coverage_plan.planning.terms import Term, merged


@dataclass(frozen=True)
class Batch:
    """Tests that one setting of a machine serves."""

    term: Term
    facts: Facts
    tests: tuple[str, ...]


@dataclass
class Configuration:
    fit: Fit
    facts: Facts
    batches: list[Batch] = field(default_factory=list)

    @property
    def tests(self) -> tuple[str, ...]:
        return tuple(sorted(test for batch in self.batches for test in batch.tests))

    def as_batch(self) -> Batch:
        return Batch(self.fit.term, self.facts, self.tests)


def pack(machine: Machine, batches: Iterable[Batch], reach: Reach) -> list[Configuration]:
    """First fit, the largest batch first. Batches share a job when one setting makes all of their needs true."""
    configurations: list[Configuration] = []
    for batch in sorted(batches, key=lambda batch: (-len(batch.tests), batch.tests)):
        if not any(_join(configuration, batch, machine, reach) for configuration in configurations):
            configurations.append(Configuration(reach.fit_term(machine, batch.term, batch.facts), batch.facts, [batch]))
    return sorted(configurations, key=lambda configuration: -sum(len(batch.tests) for batch in configuration.batches))


def _join(configuration: Configuration, batch: Batch, machine: Machine, reach: Reach) -> bool:
    term, facts = merged([configuration.fit.term, batch.term]), _joined_facts([configuration.facts, batch.facts])
    if (term, facts) != (configuration.fit.term, configuration.facts):
        fit = reach.fit_term(machine, term, facts)
        if not fit.truth:
            return False
        configuration.fit, configuration.facts = fit, facts
    configuration.batches.append(batch)
    return True


def _joined_facts(each: Sequence[Facts]) -> Facts:
    return tuple(sorted({name: value for facts in reversed(each) for name, value in facts}.items()))
