"""Running what a request asks for, and putting the result into words and lists."""

import math
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

import numpy as np

from ..core import checks, diagnosis, explain
from ..core.arrays import Vector
from ..core.clock import Clock, Sooner
from ..core.descent import Evaluate
from ..core.formula import Formula
from ..core.function_descent import curvature, descend_function, downhill, look_up
from ..core.metrics import predict
from ..core.plan import Plan, RunSettings
from ..core.regression import Fit, FitSettings, Split, fit
from ..core.trajectory import Trajectory
from ..data.selection import Selection
from ..notes import InputError, Note
from .settings import FitRequest, RunRequest, TrajectoryRequest
from .sources import rows_to_predict

MAX_NUMBERS = 4_000_000
SECONDS_PER_NUMBER = {"json": 9e-7, "csv": 1.8e-6}  # to write one into a response
DESCENT_ONLY = ("eta", "start", "random_start", "optimizer", "schedule", "max_iters", "epsilon")


@dataclass(frozen=True)
class Outcome:
    """A run, and what both routes say about it."""

    settings: RunRequest
    run: Trajectory
    plan: Plan
    reason: Note
    warnings: list[Note]
    evaluate: Evaluate
    unit: Vector  # a move of each parameter that matters to the loss
    theta_check: checks.ThetaCheck | None

    def fields(self, clock: Clock) -> dict[str, Any]:
        run, lang, solved = self.run, self.settings.lang, self.run.status == "solved"
        answer: dict[str, Any] = {
            "status": run.status,
            "reason": self.reason.words(lang),
            "steps": run.steps,
            "eta": None if solved else self.plan.schedule.eta,
            "eta_limit": self.plan.eta_limit,
            "schedule": self.plan.schedule.name,
            "warnings": [note.words(lang) for note in self.warnings],
            "iteration": run.iteration.tolist(),
            "theta": run.theta.tolist(),
            "loss": run.loss.tolist(),
            "gradient": run.gradient.tolist(),
        }
        if self.settings.check_gradient:
            check = checks.check_gradient(self.evaluate, run.theta[0], self.unit, clock)
            answer["gradient_check"] = {k: np.asarray(v).tolist() for k, v in vars(check).items()}
        if marked := self.theta_check:
            step = marked.first_wrong_step
            known = step is not None and np.isfinite(marked.right[step]).all()
            answer["theta_check"] = {
                "matches": step is None,
                "first_wrong_step": step,
                "expected": marked.right[step].tolist() if known else None,
                "got": None if step is None else marked.student[step].tolist(),
                "causes": marked.causes,
                "hint": marked.hint.words(lang),
            }
        return answer


def run_function(settings: TrajectoryRequest, clock: Clock) -> tuple[Formula, Outcome]:
    formula, start, asked = look_up(settings.function, settings.part(RunSettings))
    points, run_clock = _room_for_answer(settings, 2 * len(start), 0, clock)
    asked = replace(asked, max_points=points)
    steepest = curvature(formula, settings.maximize)
    done = descend_function(formula.evaluate, start, asked, run_clock, settings.maximize, steepest)
    marked = None
    if settings.check_theta is not None:
        work = checks.Homework.on(downhill(formula.evaluate, settings.maximize), start, done.plan)
        marked = checks.check_theta(settings.check_theta, work, clock)
    warnings = [*formula.warnings, *done.warnings]
    unit = np.ones_like(start)
    return formula, Outcome(
        settings, done.run, done.plan, done.reason, warnings, formula.evaluate, unit, marked
    )


def run_fit(
    settings: FitRequest, data: Selection, split: Split, clock: Clock
) -> tuple[Fit, Outcome]:
    width = data.x.shape[1] + 1
    others = 8 * width + len(rows_to_predict(settings, width - 1))
    points, run_clock = _room_for_answer(
        settings, (2 + settings.standardize) * width, others, clock
    )
    if settings.check_theta is not None and settings.method == "normal":
        raise InputError("input.check_needs_steps", "check_theta")
    done = fit(split.x, split.y, replace(settings.part(FitSettings), max_points=points), run_clock)
    problem, batches, start = done.problem, done.batches, done.run.theta[0]

    warnings = list(data.warnings)
    if settings.test_ratio and not len(split.test_y):
        warnings.append(Note("warning.no_test_rows", ratio=settings.test_ratio, rows=len(data.y)))
    warnings += diagnosis.about_data(done, data.features)
    warnings += explain.false_stop(done.run) + diagnosis.shortfall(done)

    marked = None
    if settings.check_theta is not None:
        work = checks.Homework(
            lambda: batches.evaluators(problem) if batches else repeat(problem.evaluate),
            start,
            done.plan,
            batches.size_at if batches else lambda _: len(split.y),
        )
        marked = checks.check_theta(settings.check_theta, work, clock)
    unit = problem.units() if settings.check_gradient else np.ones(width)
    reason = diagnosis.reason(done)
    return done, Outcome(
        settings, done.run, done.plan, reason, warnings, problem.evaluate, unit, marked
    )


def fit_fields(settings: FitRequest, data: Selection, split: Split, done: Fit) -> dict[str, Any]:
    def model(theta: Vector) -> dict[str, Any]:
        scores = {rows: found and found._asdict() for rows, found in split.scores(theta).items()}
        return {"intercept": float(theta[0]), "coefficients": theta[1:].tolist(), "metrics": scores}

    exact = done.problem.exact
    answer = model(done.theta[-1]) | {
        "features": list(data.features),
        "target": data.target,
        "exact": exact and model(exact.theta),
        "rows": {"train": len(split.y), "test": len(split.test_y), "skipped": data.skipped},
        "condition_number": done.problem.condition_number,
        "theta": done.theta.tolist(),
    }
    if settings.standardize:
        answer["theta_scaled"] = done.run.theta.tolist()
    if settings.predict is not None:
        rows = rows_to_predict(settings, data.x.shape[1])
        predicted = predict(done.theta[-1], rows).tolist()
        answer["predictions"] = [value if math.isfinite(value) else None for value in predicted]
    return answer


def unused(settings: RunRequest, plan: Plan) -> list[str]:
    """A warning about settings that were given but had no say, which a script would not notice."""
    idle = [beta for beta in ("beta1", "beta2") if beta not in plan.optimizer.betas]
    idle += ["t1"] * (plan.schedule.name != "inverse")
    if isinstance(settings, FitRequest):
        idle += ["epochs"] * (not plan.stochastic)
        idle += ["batch_size"] * (settings.method != "minibatch")
        idle += ["delta"] * (settings.loss_function != "huber")
        idle += DESCENT_ONLY * (settings.method == "normal")
    names = settings.given(*dict.fromkeys(idle))
    return [Note("warning.unused", names=names).words(settings.lang)] if names else []


def _room_for_answer(
    settings: RunRequest, per_point: int, others: int, clock: Clock
) -> tuple[int, Clock]:
    """The points that fit in a response, and a clock that stops the run in time to write them."""
    per_point += 2  # the iteration and the loss
    cost = SECONDS_PER_NUMBER[settings.format]
    numbers = min(MAX_NUMBERS, max(100_000, int(0.4 * clock.seconds / cost)))
    points = max(2, min(settings.max_points, (numbers - others - 100) // per_point))
    expected = min(points, (settings.max_iters or points) + 1) * per_point + others
    if settings.max_iters or per_point > 100:
        clock.expect(expected)
    checking = settings.check_gradient or settings.check_theta is not None
    reserve = min(cost * expected, 0.5 * clock.seconds)
    return points, Sooner(clock, reserve + 0.2 * clock.seconds * checking)
