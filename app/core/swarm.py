"""Many runs on one formula at once: a rate for each, or a start for each."""

from dataclasses import replace
from typing import Any

import numpy as np

from .arrays import Matrix, Vector
from .clock import Clock
from .descent import block_size
from .formula import Formula
from .optimizers import Memory
from .plan import Plan
from .trajectory import Block, Recorder, Rows, Trajectory
from .verdict import Judge, Verdict


def descend_many(
    formula: Formula, starts: Matrix, etas: Vector, plan: Plan, clock: Clock, maximize: bool
) -> list[Trajectory]:
    """The runs of `descent.descend`, each with its own judge, sharing one loop over time.

    Every start must lie inside the formula's domain. The losses are those descended, so under
    `maximize` they are negated.
    """
    sign = -1.0 if maximize else 1.0
    plans = [replace(plan, schedule=replace(plan.schedule, eta=float(eta))) for eta in etas]
    judges = [Judge(each) for each in plans]
    recorders = [Recorder(plan.max_points) for _ in plans]
    verdicts: dict[int, Verdict] = {}
    decay = replace(plan.schedule, eta=1.0)

    running = np.arange(len(starts))
    theta, memory = starts, Memory(np.zeros_like(starts), np.zeros_like(starts))
    first = 0
    with np.errstate(all="ignore"):
        while len(running):
            history: list[tuple[Any, ...]] = []
            rates = etas[running, None]
            for t in range(first, first + block_size(first, starts.size, plan)):
                loss, gradient = formula.evaluate_many(theta)
                loss, gradient = sign * loss, sign * gradient
                history.append((theta, loss, gradient, memory.v, memory.s))
                theta, memory = plan.optimizer.update(theta, gradient, rates * decay(t), memory)
                if late := clock.expired():
                    break
            steps = np.arange(first, first + len(history))
            columns = [np.array(column) for column in zip(*history, strict=True)]
            for place, i in enumerate(running.tolist()):
                block = Block.of(Rows(steps, *(column[:, place] for column in columns)))
                verdict = judges[i].read(block)
                if verdict or late:
                    verdict = verdicts[i] = verdict or Verdict("timeout", block.last)
                recorders[i].keep(block, verdict.step if verdict else block.last)
            going = np.array([i not in verdicts for i in running])
            running, theta = running[going], theta[going]
            memory = Memory(memory.v[going], memory.s[going], memory.t)
            first += len(history)
    return [
        Trajectory(*each.rows(), verdicts[i].status, judges[i].false_stop(verdicts[i]))
        for i, each in enumerate(recorders)
    ]
