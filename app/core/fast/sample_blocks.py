"""Per-sample descent on a squared loss, sixteen steps at a time.

A step is θ ← θ − a·x(x·θ − y), which is linear in u = (θ, 1). So is a stretch of steps: its
residuals solve one triangular system, which gives the stretch as a single matrix. All stretches
are solved together, and then chained.
"""

from itertools import islice

import numpy as np

from ..arrays import Indices, Matrix, Vector
from ..descent import Path
from ..plan import Plan
from ..problem import Problem
from ..stochastic import Batches, by_epoch
from ..trajectory import Block, Rows

STRETCH = 16
WIDEST = 64  # parameters; a stretch's matrix grows with their square
TOGETHER = 4096  # steps solved at once, to stay within the processor's cache


def sample_blocks_path(problem: Problem, start: Vector, batches: Batches, plan: Plan) -> Path:
    table = np.column_stack([problem.design, -problem.y])  # a row z has the residual z·u
    shuffles, waiting = batches.shuffles(), np.zeros(0, dtype=np.intp)
    judged = by_epoch(problem, start, batches)
    curvature = problem.loss.curvature
    state = np.append(start, 1.0)

    def take(first: int, size: int) -> Block:
        nonlocal waiting, state
        size = min(size, batches.longest_block)
        if (lacking := size - len(waiting)) > 0:
            waiting = np.concatenate([waiting, *islice(shuffles, -(-lacking // batches.m))])
        chosen, waiting = waiting[:size], waiting[size:]
        # Rows of zeros fill the last stretch, and move nothing.
        z = np.zeros((-(-size // STRETCH) * STRETCH, table.shape[1]))
        np.take(table, chosen, axis=0, out=z[: len(chosen)], mode="clip")
        a = curvature * plan.schedule(np.arange(first, first + len(z), dtype=float))

        parts = []
        for i in range(0, len(z), TOGETHER):
            states = _chain(_stretches(z[i : i + TOGETHER], a[i : i + TOGETHER]), state)
            parts.append(states[:-1])
            state = states[-1]
        openings = np.concatenate(parts)

        def rows(steps: Indices) -> Rows:
            stretch, offset = np.divmod(steps - first, STRETCH)
            u = openings[stretch]
            for i in range(offset.max(initial=0)):
                at = stretch * STRETCH + i
                move = (a[at] * (z[at] * u).sum(axis=1))[:, None] * z[at, :-1]
                u[:, :-1] -= np.where((i < offset)[:, None], move, 0.0)
            residual, theta = (z[steps - first] * u).sum(axis=1), u[:, :-1]
            gradient = curvature * residual[:, None] * z[steps - first, :-1]
            for end in np.flatnonzero(steps == batches.steps):  # the last point has no sample
                gradient[end] = problem.evaluate(theta[end])[1]
            none = np.zeros_like(theta)
            return Rows(steps, theta, problem.loss.cost(residual), gradient, none, none)

        steps = np.arange(first, first + size)
        block = Block(first, first + size - 1, steps, a[:0], a[:0], rows)
        return judged(block, np.vstack([openings, state])[:, :-1])

    return take


def _stretches(z: Matrix, a: Vector) -> Matrix:
    """For each stretch, the matrix that takes u from its start to its end."""
    z = z.reshape(-1, STRETCH, z.shape[1])
    x = z[:, :, :-1]
    moves = (x * a.reshape(-1, STRETCH, 1)).transpose(0, 2, 1)
    coupling = x @ moves  # how much step j changes the residual of row i
    residuals = z.copy()  # forward substitution; each residual stays a linear form in u
    for i in range(1, STRETCH):
        residuals[:, i : i + 1] -= coupling[:, i : i + 1, :i] @ residuals[:, :i]
    maps = np.tile(np.eye(z.shape[2]), (len(z), 1, 1))
    maps[:, :-1] -= moves @ residuals
    return maps


def _chain(maps: Matrix, u: Vector) -> Matrix:
    """u before each map and after the last. Pairing the maps halves the Python loop each time."""
    states = np.empty((len(maps) + 1, len(u)))
    states[0] = u
    if len(maps) < 16 or len(maps) % 2:
        for i, matrix in enumerate(maps):
            states[i + 1] = matrix @ states[i]
    else:
        states[::2] = _chain(maps[1::2] @ maps[::2], u)
        states[1::2] = (maps[::2] @ states[:-1:2, :, None])[:, :, 0]
    return states
