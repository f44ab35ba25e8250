"""What one skip reason says."""

from dataclasses import dataclass

from gpu_probe.language import Requirement


@dataclass(frozen=True, slots=True)
class Reading:
    requirement: Requirement
    suspect: str = ""  # why the skip looks like a fault: an exception in the reason, an empty parameter set
    topic: str = ""  # of an unknown reading: "more GPU memory, amount unstated"
    blames_device: bool = False  # it says only "not supported on this device", so the test's name may tell more


@dataclass(frozen=True, slots=True)
class Guard:
    """A condition in a test's source under which it skips."""

    requirement: Requirement  # what the runner must have to get past it; `unknown` if that cannot be read
    where: str  # "tests/conftest.py:43", relative to the source folder
    text: str  # the condition as written
    reason: str = ""  # the message that it prints; `{}` stands for a part made at run time
    certain: bool = True  # false if it may not apply to this test or parameter, or was read only in part
    blames_device: bool = False
