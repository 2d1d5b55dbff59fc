"""The learning rate over time. The step t counts from 0, and may be an array of steps."""

from dataclasses import dataclass
from typing import Any

import numpy as np

SCHEDULES = ("constant", "inverse", "cosine")


@dataclass(frozen=True)
class Schedule:
    name: str
    eta: float
    t1: float
    planned_steps: int

    def __call__(self, t: Any) -> Any:
        if self.name == "inverse":  # the textbook's t0/(t + t1), with t0 = η·t1
            return self.eta * (self.t1 / (t + self.t1))
        if self.name == "cosine":
            return self.eta * ((1 + np.cos(np.pi * t / self.planned_steps)) / 2)
        return self.eta + 0.0 * t
