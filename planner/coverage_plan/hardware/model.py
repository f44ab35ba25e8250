"""Machines as the planner sees them: every rule applied and every cost worked out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from gpu_probe.language import Capabilities, Value


@dataclass(frozen=True, slots=True)
class Span:
    """The versions that a machine can take. Both ends count; None is open."""

    least: str | None = None
    most: str | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Machine:
    name: str
    capabilities: Capabilities
    locked: tuple[str, ...] = ()  # names, or patterns such as `software.*`, that cannot be changed
    spans: Mapping[str, Span] = field(default_factory=dict)  # for `cuda_toolkit` and `cuda_driver`
    options: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)  # for `os`, `wsl` and `driver_model`
    # Name to why it is in doubt: a fact that nobody confirmed, or a change (`mig_enabled`) that may not be allowed.
    unconfirmed: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, eq=False)
class Runner(Machine):
    jobs: tuple[str, ...] = ()  # patterns of the job names that it is expected to produce
    time_limit_s: float | None = None
    degraded: bool = False  # its probe found something broken


@dataclass(frozen=True, slots=True)
class Cost:
    monthly: float | None  # None: no price is known
    working: str = ""  # "30 runs x (6 + 60 min) x 4.29 an hour"
    caveat: str = ""  # shown wherever the price is: "launch price, 2025-06", "estimate", "old price, 2026-01"
    as_of: str = ""
    trial: float | None = None  # the price of one hour, where it can be rented
    break_even: str = ""  # "owning wins above 210 hours a month, against aws/g6.xlarge"


@dataclass(frozen=True, kw_only=True, eq=False)
class Offer(Machine):
    cost: Cost
    provider: str = ""
    kind: Literal["rent", "buy", ""] = ""
    on_request: bool = False  # a fractional GPU: ranked, but chosen only when asked for
    note: str = ""


@dataclass(frozen=True, slots=True)
class DriverBranch:
    branch: str  # "580"
    cuda: str  # "13.0"
    least_version: str  # the first full version known, or the branch


@dataclass(frozen=True, slots=True)
class Usage:
    runs_per_month: float = 30
    run_minutes: float = 60  # test time in each run, start-up apart


@dataclass(frozen=True, kw_only=True)
class Catalog:
    offers: tuple[Offer, ...]  # by name; names are unique
    drivers: tuple[DriverBranch, ...]  # oldest first
    versions: Mapping[str, tuple[str, ...]]  # the `cuda_toolkit` and `python` versions that exist, oldest first
    usage: Usage = Usage()
    currency: str = "USD"
    assumptions: tuple[str, ...] = ()  # sentences printed with the plan
    warnings: tuple[str, ...] = ()
