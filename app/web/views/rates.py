"""Trying many rates on one function: the chart of steps against η, and rates for a race."""

import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from cachetools import LRUCache
from fastapi import Response

from ...core import explain
from ...core.arrays import Vector
from ...core.clock import Clock
from ...core.function_descent import check_start, curvature, downhill, look_up, make_plan, shape_at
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

Answer = dict[str, object]


def remembered(find: Callable[[TrajectoryRequest, Clock], Answer]) -> Callable[[Call], Response]:
    """A class follows the same links, so the first student's wait is the only one."""
    kept: LRUCache[str, Answer] = LRUCache(200)
    lock = threading.Lock()

    def view(call: Call) -> Response:
        settings = call.settings(TrajectoryRequest)
        key = settings.model_dump_json(exclude={"lang", "check_theta"})
        with lock:
            answer = kept.get(key)
        if answer is None:
            answer = find(settings, call.clock)
            if not call.clock.expired():
                with lock:
                    kept[key] = answer
        return respond(answer)

    return view


@remembered
def sweep_view(settings: TrajectoryRequest, clock: Clock) -> Answer:
    limit = _plan(settings).eta_limit
    low, high = rate_range(settings, limit)
    etas = _round_rates(low, high)
    if limit is not None:  # the chart's dip and wall are both narrow
        near = (0.45, 0.48, 0.5, 0.52, 0.55, 0.95, 0.98, 0.995, 1.02)
        etas = np.union1d(etas, [float(f"{limit * share:.3g}") for share in near])
    runs = _try(settings, etas, DEFAULT_STEPS, clock)
    manners = _manners(settings, runs)
    steps = [
        run.steps if run.status == "converged" and manner != "stalls" else None
        for run, manner in zip(runs, manners, strict=True)
    ]
    return {"eta": etas, "steps": steps, "manner": manners}


@remembered
def four_rates_view(settings: TrajectoryRequest, clock: Clock) -> Answer:
    """One rate that crawls, one that glides, one that zigzags and one that diverges."""
    if (limit := _plan(settings).eta_limit) is not None:
        return {"runs": [{"eta": float(f"{limit * share:.2g}")} for share in (0.01, 0.1, 0.8, 1.1)]}
    etas = _round_rates(*rate_range(settings, None))
    manners = np.array(_manners(settings, _try(settings, etas, 500, clock)))

    def first(kinds: list[str], low: float, high: float, otherwise: float) -> float:
        fitting = etas[np.isin(manners, kinds) & (etas >= low) & (etas <= high)]
        return float(fitting[0]) if len(fitting) else otherwise

    own = look_up(settings.function, RunSettings())[2].eta
    lost = ["diverged", "undefined"]
    calm = own or first(["zigzags", "oscillating", *lost], 0, np.inf, 0.3) / 3
    bold = first(["zigzags"], 1.5 * calm, 20 * calm, 3 * calm)
    wild = first(lost, 1.1 * bold, 5 * bold, first(["oscillating"], 1.5 * bold, 5 * bold, 3 * bold))
    return {"runs": [{"eta": float(f"{eta:.2g}")} for eta in (calm / 10, calm, bold, wild)]}


@remembered
def optimizers_view(settings: TrajectoryRequest, clock: Clock) -> Answer:
    """Every optimizer, each at the best of a few rates whose steps stay small enough to watch."""
    settings = settings.model_copy(update={"eta": None})
    formula, start, own = look_up(settings.function, settings.part(RunSettings))
    size = min(high - low for low, high in window_for(settings, formula, start[None]))
    runs = []
    for name, optimizer in OPTIMIZERS.items():
        largest = (own.eta or 0.1) if optimizer.edge else size / (20 if optimizer.betas else 3)
        etas = _round_rates(largest / (1000 if own.eta is None else 20), largest)[::-2]
        tried = _try(settings.model_copy(update={"optimizer": name}), etas, 1500, clock)
        _, best = min(zip(map(_rank, tried), etas, strict=True))
        runs.append({"optimizer": name, "eta": best})
    return {"runs": runs}


def _manners(settings: TrajectoryRequest, runs: list[Trajectory]) -> list[str]:
    evaluate = downhill(look_up(settings.function, RunSettings())[0].evaluate, settings.maximize)
    return [
        explain.manner(run, run.status == "converged" and bool(shape_at(evaluate, run.theta[-1])))
        for run in runs
    ]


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
