"""Stochastic and mini-batch descent: the same loop, fed the gradient of a few rows at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, repeat

import numpy as np

from .arrays import Indices, Matrix, Vector
from .clock import Clock
from .descent import Evaluate, Path, plain_path
from .plan import Plan
from .problem import Problem
from .trajectory import Block


@dataclass(frozen=True)
class Batches:
    """Each epoch is a fresh shuffle of the m rows, dealt out `size` at a time."""

    m: int
    size: int
    epochs: int
    seed: int | None

    @property
    def per_epoch(self) -> int:
        return -(-self.m // self.size)

    @property
    def steps(self) -> int:
        return self.per_epoch * self.epochs

    @property
    def longest_block(self) -> int:
        """Every epoch is shuffled and judged, and the clock is only read between blocks."""
        return 1024 * self.per_epoch

    def size_at(self, step: int) -> int:
        """An epoch's last batch takes the rows that are left."""
        return min(self.size, self.m - step % self.per_epoch * self.size)

    def shuffles(self) -> Iterator[Indices]:
        random = np.random.RandomState(self.seed)
        return (random.permutation(self.m) for _ in range(self.epochs))

    def __iter__(self) -> Iterator[Indices]:
        for order in self.shuffles():
            for first in range(0, self.m, self.size):
                yield order[first : first + self.size]

    def evaluators(self, problem: Problem) -> Iterator[Evaluate]:
        """For each step, the loss on its rows. The last point has no batch, and takes them all."""

        def on(rows: Indices) -> Evaluate:
            return lambda theta: problem.evaluate_rows(rows, theta)

        return chain(map(on, self), repeat(problem.evaluate))


def stochastic_path(
    problem: Problem, start: Vector, batches: Batches, plan: Plan, clock: Clock
) -> Path:
    evaluators = batches.evaluators(problem)
    path = plain_path(lambda theta: next(evaluators)(theta), start, plan, clock)
    judged = by_epoch(problem, start, batches)

    def take(first: int, size: int) -> Block:
        block = path(first, min(size, batches.longest_block))
        return judged(block, block.rows(block.judged).theta)

    return take


def by_epoch(problem: Problem, start: Vector, batches: Batches) -> Callable[[Block, Matrix], Block]:
    """Show the judge the loss over all rows once an epoch.

    A run can overflow within one epoch, so if a sample of the block's θ rows has gone wild, the
    judge also sees the first wild steps.
    """
    best = problem.space.from_data(problem.exact.theta) if problem.exact else problem.y
    tame = 1e6 * (1 + np.abs(start).max() + np.abs(best).max()) if problem.shortcut else 1e60

    def judged(block: Block, sample: Matrix) -> Block:
        every = batches.per_epoch
        steps = np.arange(-(-block.first // every) * every, block.last + 1, every)
        if not np.abs(sample).max() < tame:
            wild = ~(np.abs(block.rows(block.judged).theta) < tame).all(axis=1)
            steps = np.union1d(steps, block.judged[wild][:64])
        values = [problem.evaluate(theta) for theta in block.rows(steps).theta]
        loss = np.array([np.inf if np.isnan(value) else value for value, _ in values])
        slope = np.array([np.linalg.norm(gradient) for _, gradient in values])
        return replace(block, judged=steps, loss=loss, slope=slope)

    return judged
