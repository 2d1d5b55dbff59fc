"""The one loop: take a step, look at where it landed, and stop with a verdict.

`walk` is the algorithm of the textbook. `descend` reads it a block of steps at a time, so that
a fast path, which only produces the same blocks sooner, is judged by the same code.
"""

import math
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from .arrays import Vector
from .clock import Clock
from .optimizers import Memory
from .plan import Plan
from .trajectory import Block, Recorder, Rows, Trajectory
from .verdict import Judge, Verdict

Evaluate = Callable[[Vector], tuple[float, Vector]]  # θ to its loss and gradient
# (first step, count) to those steps or the first few of them, asked for in order.
Path = Callable[[int, int], Block]


class Point(NamedTuple):
    theta: Vector
    loss: float
    gradient: Vector
    memory: Memory


def walk(evaluate: Evaluate, start: Vector, plan: Plan) -> Iterator[Point]:
    """Every point of a descent, from the start on, without end."""
    theta, memory = start, Memory(np.zeros_like(start), np.zeros_like(start))
    for t in count():
        loss, gradient = evaluate(theta)
        yield Point(theta, loss, gradient, memory)
        theta, memory = plan.optimizer.update(theta, gradient, plan.schedule(t), memory)


def plain_path(evaluate: Evaluate, start: Vector, plan: Plan, clock: Clock) -> Path:
    """`walk`, gathered into blocks. A block ends early when the loss or the time is gone."""
    points = walk(evaluate, start, plan)

    def until_spent(size: int) -> Iterator[Point]:
        for point in islice(points, size):
            yield point
            if not math.isfinite(point.loss) or clock.expired():
                return

    def take(first: int, size: int) -> Block:
        # Stacked a few at a time: many small objects, kept alive, slow the garbage collector.
        source, parts = until_spent(size), []
        while some := list(islice(source, 256)):
            parts.append(stack(first, some))
            first += len(some)
        return Block.of(Rows.joined(parts))

    return take


def stack(first: int, points: list[Point]) -> Rows:
    theta, loss, gradient, memories = zip(*points, strict=True)
    v, s, _ = zip(*memories, strict=True)
    steps = np.arange(first, first + len(points))
    return Rows(steps, *(np.array(column) for column in (theta, loss, gradient, v, s)))


def block_size(first: int, width: int, plan: Plan) -> int:
    """Blocks grow with the run: a short run wastes little, and a long one is judged seldom."""
    largest = max(16, min(65_536, 2**20 // width))
    return min(max(17 if first == 0 else 16, min(first // 2, largest)), plan.steps + 1 - first)


def descend(path: Path, width: int, plan: Plan, clock: Clock) -> Trajectory:
    """Follow a path of θ vectors of the given width until there is a verdict."""
    judge, recorder = Judge(plan), Recorder(plan.max_points)
    first, verdict = 0, None
    with np.errstate(all="ignore"):  # overflow is a result here, and the judge reports it
        while verdict is None:
            block = path(first, block_size(first, width, plan))
            verdict = judge.read(block)
            if verdict is None and clock.expired():
                verdict = Verdict("timeout", block.last)
            recorder.keep(block, verdict.step if verdict else block.last)
            first = block.last + 1
    return Trajectory(*recorder.rows(), verdict.status, judge.false_stop(verdict))


def rounding_slope(evaluate: Evaluate, start: Vector) -> float:
    """How far the gradient moves when θ moves by a few units in its last digit."""
    with np.errstate(all="ignore"):
        blur = float(np.linalg.norm(evaluate(start * (1 + 1e-14))[1] - evaluate(start)[1]))
    return blur if math.isfinite(blur) else 0.0
