"""From readings to capabilities. Nothing here touches a driver or a file."""

from gpu_probe.judging.survey import Survey, judge

__all__ = ["Survey", "judge"]
