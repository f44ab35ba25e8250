"""What the readers of all CI systems share while they go through a checkout."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from coverage_plan.ci.checkout import Checkout
from coverage_plan.ci.follow import Effort, Follower
from coverage_plan.ci.model import EVERYTHING, CiJob, Unfollowed
from coverage_plan.ci.values import combinations
from coverage_plan.ci.yaml_files import UnreadableYaml, as_mapping, read_yaml

MOST_ROWS = 1024  # of a matrix, before its exclusions
MOST_JOBS = 5000
MOST_DEPTH = 10  # of files that include or call one another


@dataclass
class CiReading:
    checkout: Checkout
    jobs: list[CiJob] = field(default_factory=list)
    unfollowed: list[Unfollowed] = field(default_factory=list)  # what belongs to no job
    files: set[str] = field(default_factory=set)  # the CI files that were opened
    dormant: set[str] = field(default_factory=set)  # those of them that no automatic job uses
    loose_ends: list[CiJob] = field(default_factory=list)
    effort: Effort = field(default_factory=Effort)
    _documents: dict[str, list[Any]] = field(default_factory=dict)

    def documents(self, path: str) -> list[Any]:
        if path not in self._documents:
            self.files.add(path)
            try:
                self._documents[path] = read_yaml(self.checkout, path)
            except UnreadableYaml as error:
                self._documents[path] = []
                self.cannot_follow(path, f"this file cannot be read: {error}")
        return self._documents[path]

    def document(self, path: str) -> dict[str, Any]:
        return as_mapping(next(reversed(self.documents(path)), None))

    def follower(self) -> Follower:
        return Follower(self.checkout, self.effort)

    def has_room(self, where: str) -> bool:
        """Whether another job may be followed. Once not, any test may be selected by the rest."""
        self.effort.steps -= 100
        has_room = len(self.jobs) < MOST_JOBS and self.effort.steps > 0
        if not has_room:
            self.cannot_follow(where.partition(":")[0], "there are too many jobs to follow them all")
        return has_room

    def cannot_follow(
        self, where: str, what: str, may_select: Sequence[str] = EVERYTHING, suggested_by: str = ""
    ) -> None:
        if (found := Unfollowed(where, what, tuple(may_select), suggested_by)) not in self.unfollowed:
            self.unfollowed.append(found)


def matrix_rows(axes: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Every combination; or, of a matrix too large for that, rows that use each value once."""
    axes = {name: values for name, values in axes.items() if values}
    return [dict(zip(axes, row, strict=True)) for row in combinations(list(axes.values()), MOST_ROWS)]
