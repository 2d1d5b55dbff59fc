"""Descend and Compare: runs on a function, and the landscape under them."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from fastapi import Response
from pydantic import Field

from ...core import landscape
from ...core.arrays import Matrix, Vector
from ...core.clock import Clock
from ...core.formula import Formula
from ...core.function_descent import look_up
from ...core.functions import FUNCTIONS
from ...core.landscape import Window
from ...core.plan import RunSettings
from ...core.swarm import descend_many
from ...core.verdict import LARGEST
from ...notes import InputError
from ..answers import Outcome, run_function
from ..intake import Call
from ..settings import Seed, TrajectoryRequest
from .maps import covering
from .runs import ViewRequest, each_run, respond, shown

MAX_RESTARTS = 60
BASIN_SAMPLES = 120


class FunctionView(ViewRequest):
    wide: bool = False  # leave room to watch a run climb out
    restarts: int = Field(0, ge=0, le=MAX_RESTARTS)
    restart_seed: Seed = 0


def function_view(call: Call) -> Response:
    view = FunctionView.of(call)
    done = each_run(
        call, view, TrajectoryRequest, lambda each: (each, *run_function(each, call.clock))
    )
    settings, formula, first = done[0]
    if any(other != formula for _, other, _ in done):
        raise InputError("request.one_function", "function")
    ascent = settings.maximize
    window = window_for(settings, formula, np.array([each.run.theta[0] for _, _, each in done]))
    if view.wide and formula.is_quadratic and len(window) == 1:
        ((low, high),) = window
        window = ((low - 0.35 * (high - low), high + 0.35 * (high - low)),)
    key = f"{formula.text} {window} {ascent}"
    answer = {
        "formula": formula.text,
        "mathml": formula.mathml,
        "variables": formula.variables,
        "maximize": ascent,
        "landscape": {"key": key}
        | ({} if key in view.have else _landscape(formula, window, ascent)),
        "runs": [
            shown(outcome, call.clock, ascent)
            | {"eta_range": rate_range(each, outcome.plan.eta_limit)}
            for each, _, outcome in done
        ],
    }
    if view.restarts:
        answer["restarts"] = _restarts(view, formula, window, first, ascent, call.clock)
    return respond(answer)


def start_view(call: Call) -> Response:
    """A start for a formula that has just been typed: the one given, if it will do."""
    settings = call.settings(TrajectoryRequest)
    formula, start, _ = look_up(settings.function, RunSettings())
    if settings.start is not None and len(settings.start) == len(start):
        start = np.array(settings.start)
    value, gradient = formula.evaluate(start)
    if not (abs(value) < LARGEST and 0 < np.abs(gradient).max() < LARGEST):
        found = landscape.usable_start(formula)
        start = start if found is None else found
    return respond({"start": start})


def window_for(settings: TrajectoryRequest, formula: Formula, starts: Matrix) -> Window:
    """A window that holds every start, and holds still while they move about inside it."""
    known = FUNCTIONS.get(settings.function.strip().lower())
    window = known.window if known else _usual_window(formula, settings.maximize)
    for start in starts:
        # A map shows more than its window, and any of it can be clicked.
        seen = covering(window) if len(window) == 2 else window
        if not all(low <= at <= high for at, (low, high) in zip(start, seen, strict=True)):
            other = landscape.find_window(formula, start, settings.maximize)
            window = tuple(
                (min(a, c), max(b, d)) for (a, b), (c, d) in zip(window, other, strict=True)
            )
    return window


def rate_range(settings: TrajectoryRequest, limit: float | None) -> tuple[float, float]:
    """The rates that a slider spans. It does not depend on the rate that is chosen."""
    if limit is not None:
        return limit / 1000, limit * 2.5
    if settings.part(RunSettings).make_optimizer().edge is None:
        return 0.001, 10.0
    known = FUNCTIONS.get(settings.function.strip().lower())
    return (known.eta / 100, known.eta * 50) if known else (1e-5, 10.0)


@lru_cache(maxsize=64)
def _usual_window(formula: Formula, maximize: bool) -> Window:
    start = landscape.usable_start(formula)
    return landscape.find_window(
        formula, np.zeros(len(formula.variables)) if start is None else start, maximize
    )


@lru_cache(maxsize=32)
def _landscape(formula: Formula, window: Window, maximize: bool) -> dict[str, Any]:
    best = landscape.minima(formula, window, maximize)
    view = {"window": window, "minima": best, "values": formula.evaluate_many(best)[0]}
    if len(window) == 1:
        return view | vars(landscape.curve(formula, window))
    return view | vars(landscape.surface(formula, covering(window)))


def _restarts(
    view: FunctionView, formula: Formula, window: Window, like: Outcome, ascent: bool, clock: Clock
) -> dict[str, Any]:
    """Balls dropped at random, each with the minimum that it found, and a curve's basins."""
    low, high = np.array(window).T
    minima = _landscape(formula, window, ascent)["minima"]

    def drop(starts: Matrix, points: int) -> list[Any]:
        values, gradients = formula.evaluate_many(starts)
        starts = starts[(np.abs(np.column_stack([values, gradients])) < LARGEST / 2).all(axis=1)]
        etas = np.full(len(starts), like.plan.schedule.eta)
        return descend_many(
            formula, starts, etas, replace(like.plan, max_points=points), clock, ascent
        )

    def home(theta: Vector) -> int | None:
        distance = np.abs((minima - theta) / (high - low)).max(axis=1)
        return int(distance.argmin()) if len(minima) and distance.min() < 0.06 else None

    random = np.random.RandomState(view.restart_seed)
    balls = [
        {
            "iteration": run.iteration,
            "theta": run.theta,
            "loss": -run.loss if ascent else run.loss,
            "home": home(run.theta[-1]),
        }
        for run in drop(random.uniform(low, high, (view.restarts, len(window))), 200)
    ]
    found = [ball["home"] for ball in balls]
    counts = [found.count(i) for i in range(len(minima))]
    reached = np.flatnonzero(counts)
    heights = formula.evaluate_many(minima[reached])[0]
    best = reached[np.isclose(heights, heights[:1], rtol=1e-9, atol=1e-12)]
    answer = {"balls": balls, "counts": counts, "best": best}
    if len(window) == 1:
        runs = drop(np.linspace(low, high, BASIN_SAMPLES), 2)
        answer["basins"] = [(run.theta[0, 0], home(run.theta[-1])) for run in runs]
    return answer
