"""The record of a run: its rows, the blocks they arrive in, and how a long run is thinned."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .arrays import Indices, Matrix, Vector


class Rows(NamedTuple):
    """Points of a run, one a row. `v` and `s` are the optimizer's memory on arriving there."""

    step: Indices
    theta: Matrix
    loss: Vector
    gradient: Matrix
    v: Matrix
    s: Matrix

    def pick(self, which: Any) -> "Rows":
        return Rows._make(column[which] for column in self)

    @classmethod
    def joined(cls, parts: "list[Rows]") -> "Rows":
        return cls._make(np.concatenate(column) for column in zip(*parts, strict=True))


@dataclass(frozen=True)
class Block:
    """Consecutive steps. The judge reads `loss` and `slope`; whole rows are made on demand."""

    first: int
    last: int
    judged: Indices  # every step, or for a stochastic run the ends of its epochs
    loss: Vector
    slope: Vector  # the length of the gradient
    rows: Callable[[Indices], Rows]

    @classmethod
    def of(cls, rows: Rows) -> "Block":
        first, last = int(rows.step[0]), int(rows.step[-1])
        slope = np.linalg.norm(rows.gradient, axis=1)
        # An endless θ has run away, whatever the function makes of it.
        loss = np.where((np.abs(rows.theta) < 1e150).all(axis=1), rows.loss, np.inf)
        return cls(first, last, rows.step, loss, slope, lambda steps: rows.pick(steps - first))


@dataclass(frozen=True)
class Trajectory:
    """A finished run. The arrays have one row a point, the start included."""

    iteration: Indices
    theta: Matrix
    loss: Vector
    gradient: Matrix
    v: Matrix = field(repr=False)
    s: Matrix = field(repr=False)
    status: str
    false_stop: int | None = None  # where |ΔJ| < ε alone would have stopped too soon

    @property
    def steps(self) -> int:
        return int(self.iteration[-1])


class Recorder:
    """Keeps at most `max_points` rows: the early steps, every 2ᵏ-th after them, and the last."""

    def __init__(self, max_points: int) -> None:
        self.max_points = max_points
        self.whole = max_points // 2
        self.stride = 1
        self.parts: list[Rows] = []
        self.latest: Rows | None = None

    def keep(self, block: Block, last: int) -> None:
        if last < block.first:
            return
        while self.whole + self._strided_before(last) + 1 > self.max_points:
            self.stride *= 2
            self.parts = [part.pick(self._wanted(part.step)) for part in self.parts]
        early = np.arange(block.first, min(self.whole, last))
        resume = -(-max(block.first, self.whole) // self.stride) * self.stride
        rows = block.rows(np.concatenate([early, np.arange(resume, last, self.stride), [last]]))
        self.parts.append(rows.pick(self._wanted(rows.step)))
        self.latest = rows.pick([-1])

    def rows(self) -> Rows:
        assert self.latest is not None, "the start is checked before the run, so it is always kept"
        last = self.latest.step[0]
        parts = [part.pick(part.step < last) for part in self.parts] + [self.latest]
        return Rows.joined(parts)

    def _wanted(self, steps: Indices) -> Any:
        return (steps < self.whole) | (steps % self.stride == 0)

    def _strided_before(self, last: int) -> int:
        return max(0, (last - 1) // self.stride - (self.whole - 1) // self.stride)
