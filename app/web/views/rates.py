"""Trying many rates on one function: the chart of steps against η, and rates for a race."""

from dataclasses import replace

import numpy as np
from fastapi import Response

from ...core import explain
from ...core.arrays import Vector
from ...core.clock import Clock
from ...core.function_descent import check_start, curvature, downhill, look_up, make_plan
from ...core.optimizers import OPTIMIZERS
from ...core.plan import DEFAULT_STEPS, Plan, RunSettings
from ...core.swarm import descend_many
from ...core.trajectory import Trajectory
from ..intake import Call
from ..settings import TrajectoryRequest
from .function import rate_range, window_for
from .runs import respond

# In each power of ten, rates that are easy to read and about evenly spaced on a log axis.
ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)


def sweep_view(call: Call) -> Response:
    settings = call.settings(TrajectoryRequest)
    limit = _plan(settings).eta_limit
    low, high = rate_range(settings, limit)
    etas = _round_rates(low, high)
    if limit is not None:  # the chart's dip and wall are both narrow
        near = (0.45, 0.48, 0.5, 0.52, 0.55, 0.95, 0.98, 0.995, 1.02)
        etas = np.union1d(etas, [float(f"{limit * share:.3g}") for share in near])
    runs = _try(settings, etas, DEFAULT_STEPS, call.clock)
    return respond(
        {
            "eta": etas,
            "steps": [run.steps if run.status == "converged" else None for run in runs],
            "manner": [explain.manner(run) for run in runs],
        }
    )


def four_rates_view(call: Call) -> Response:
    """One rate that crawls, one that glides, one that zigzags and one that diverges."""
    settings = call.settings(TrajectoryRequest)
    edge = _plan(settings).eta_limit
    shares = (0.01, 0.1, 0.8, 1.1)
    if edge is None:
        etas = _round_rates(*rate_range(settings, None))
        runs = _try(settings, etas, 500, call.clock)
        failed = [
            i for i, run in enumerate(runs) if explain.manner(run) not in ("crawls", "glides")
        ]
        lost = [i for i, run in enumerate(runs) if run.status in ("diverged", "undefined")]
        unsteady = etas[failed[0]] if failed else etas[-1] / 2
        rates = [unsteady / 30, unsteady / 3, unsteady, etas[lost[0] if lost else -1]]
    else:
        rates = [edge * share for share in shares]
    return respond({"runs": [{"eta": float(f"{rate:.2g}")} for rate in rates]})


def optimizers_view(call: Call) -> Response:
    """Every optimizer, each at the best of a few rates whose steps stay small enough to watch."""
    settings = call.settings(TrajectoryRequest).model_copy(update={"eta": None})
    formula, start, own = look_up(settings.function, settings.part(RunSettings))
    size = min(high - low for low, high in window_for(settings, formula, start[None]))
    runs = []
    for name, optimizer in OPTIMIZERS.items():
        largest = (own.eta or 0.1) if optimizer.edge else size / (20 if optimizer.betas else 3)
        etas = _round_rates(largest / (1000 if own.eta is None else 20), largest)[::-2]
        tried = _try(settings.model_copy(update={"optimizer": name}), etas, 1500, call.clock)
        best = min(range(len(etas)), key=lambda i: _rank(tried[i]))
        runs.append({"optimizer": name, "eta": etas[best]})
    return respond({"runs": runs})


def _rank(run: Trajectory) -> tuple[int, float]:
    if run.status == "converged":
        return 0, run.steps
    return 1 + (run.status in ("diverged", "undefined")), float(run.loss[-1])


def _round_rates(low: float, high: float) -> Vector:
    powers = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(high))) + 1)
    rates = np.array([float(f"{digits}e{power}") for power in powers for digits in ROUND])
    return rates[(rates >= low * 0.999) & (rates <= high * 1.001)]


def _plan(settings: TrajectoryRequest) -> Plan:
    formula, start, asked = look_up(settings.function, settings.part(RunSettings))
    evaluate = downhill(formula.evaluate, settings.maximize)
    check_start(evaluate, start)
    return make_plan(evaluate, start, asked, curvature(formula, settings.maximize))


def _try(settings: TrajectoryRequest, etas: Vector, most: int, clock: Clock) -> list[Trajectory]:
    formula, start, _ = look_up(settings.function, settings.part(RunSettings))
    plan = _plan(settings)
    schedule = replace(plan.schedule, planned_steps=min(plan.steps, most))
    plan = replace(plan, schedule=schedule, max_points=32)
    return descend_many(
        formula, np.tile(start, (len(etas), 1)), etas, plan, clock, settings.maximize
    )
