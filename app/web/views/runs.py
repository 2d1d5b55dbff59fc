"""What every page needs of a run, beyond the API's answer."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np
from fastapi import Response
from pydantic import Field, ValidationError
from pydantic_core import to_json

from ...core import checks, explain
from ...core.clock import Clock
from ...core.optimizers import Memory
from ..answers import Outcome
from ..errors import from_validation
from ..intake import Call
from ..settings import RunRequest, Settings

MAX_RUNS = 6
SHOWN_POINTS = 2001  # more would not be seen in a playback of fifteen seconds
STALLED = {f"reason.{shape}" for shape in ("saddle", "top", "bottom", "plateau")}
R = TypeVar("R", bound=RunRequest)
T = TypeVar("T")


class ViewRequest(Settings):
    runs: list[dict[str, Any]] = Field(min_length=1, max_length=MAX_RUNS)
    have: list[str] = Field([], max_length=10)  # keys of landscapes that need not be sent again

    @classmethod
    def of(cls, call: Call) -> Self:
        """Pages send JSON, whose lists need none of the care that a query's repeated names do."""
        try:
            view = cls.model_validate(call.values)
        except ValidationError as error:
            raise from_validation(error, cls.model_fields) from None
        # A link's max_seconds arrives with its runs.
        limit = call.values.get("max_seconds") or view.runs[0].get("max_seconds")
        view.max_seconds = call.settings(
            Settings, {"max_seconds": limit, "lang": view.lang}
        ).max_seconds
        return view


def each_run(call: Call, view: ViewRequest, model: type[R], act: Callable[[R], T]) -> list[T]:
    """Act on each run's settings. An error remembers which run it was about."""
    results = []
    for number, values in enumerate(view.runs, start=1):
        call.request.state.run = number
        settings = call.settings(model, {**values, "lang": view.lang})
        # Each run has its share of the time, and whatever those before it left over.
        call.clock.seconds = view.max_seconds * number / len(view.runs)
        settings.max_points = min(settings.max_points, SHOWN_POINTS)
        results.append(act(settings))
    call.request.state.run = None
    return results


def shown(outcome: Outcome, clock: Clock, ascent: bool = False) -> dict[str, Any]:
    plan = outcome.plan
    view = outcome.fields(clock) | {
        "manner": explain.manner(outcome.run, outcome.reason.code in STALLED),
        "optimizer": outcome.settings.optimizer,
        "betas": plan.optimizer.betas,
        "t1": plan.schedule.t1,
        "epsilon": plan.epsilon,
        "max_iters": plan.steps,
        "false_stop": outcome.run.false_stop,
        "update": _worked_update(outcome, -1 if ascent else 1),
    }
    if outcome.theta_check:
        view["student"] = outcome.theta_check.student
        view["right"] = outcome.theta_check.right
    if outcome.settings.check_gradient:
        view["differences"] = _differences(outcome, clock)
    return view


def respond(view: dict[str, Any]) -> Response:
    """A gap in a curve, or a step off the scale, reaches the page as null."""
    body = to_json(view, inf_nan_mode="null", fallback=lambda array: array.tolist())
    return Response(body, media_type="application/json")


def _worked_update(outcome: Outcome, sign: int) -> dict[str, Any]:
    """The optimizer's own arithmetic at every row, named as its words in locales/ name it."""
    run, optimizer = outcome.run, outcome.plan.optimizer
    t = run.iteration[:, None].astype(float)
    eta = outcome.plan.schedule(t)
    with np.errstate(all="ignore"):
        theta, after = optimizer.update(
            run.theta, sign * run.gradient, eta, Memory(sign * run.v, run.s, t)
        )
    values = {"eta": eta, "next": theta}
    if after.v.any():
        values |= {"v": run.v, "v_next": sign * after.v}
    if after.s.any():
        values |= {"s": run.s, "s_next": after.s}
    if len(optimizer.betas) == 2:
        values["v_hat"] = sign * after.v / (1 - optimizer.betas["beta1"] ** (t + 1))
        values["s_hat"] = after.s / (1 - optimizer.betas["beta2"] ** (t + 1))
    return values


def _differences(outcome: Outcome, clock: Clock) -> list[dict[str, Any]]:
    """Central differences at the start, as the interval shrinks until rounding takes over."""
    start, rows = outcome.run.theta[0], []
    analytic = outcome.evaluate(start)[1]
    for h in (1.0, 0.1, 0.01, 1e-5, 1e-12):
        numeric = checks.central_differences(outcome.evaluate, start, np.full(len(start), h), clock)
        with np.errstate(all="ignore"):
            ends = [outcome.evaluate(start + side * h)[0] for side in (-1, 1)]
            error = np.linalg.norm(numeric - analytic)
        rows.append({"h": h, "numeric": numeric, "error": error, "ends": ends})
    return rows
