"""Checks of a student's work: a gradient against finite differences, and θ against the run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import repeat

import numpy as np

from ..notes import InputError, Note
from .arrays import Matrix, Vector
from .clock import Clock
from .descent import Evaluate
from .optimizers import Memory
from .plan import Plan

STEP_FACTORS = {"sign": -1.0, "halved": 0.5, "doubled": 2.0}
GRACE = 0.05  # seconds: a small check is still made after a run that has timed out


@dataclass(frozen=True)
class GradientCheck:
    analytic: Vector
    numeric: Vector
    relative_error: float


def central_differences(evaluate: Evaluate, theta: Vector, h: Vector, clock: Clock) -> Vector:
    """(J(θ + h) − J(θ − h))/2h, one parameter at a time."""
    slopes, grace = np.zeros_like(theta), Clock(GRACE)
    for j in range(len(theta)):
        if clock.expired() and grace.expired():
            raise InputError("input.check_too_slow", "check_gradient")
        nudge = np.zeros_like(theta)
        nudge[j] = h[j]
        with np.errstate(all="ignore"):
            slopes[j] = (evaluate(theta + nudge)[0] - evaluate(theta - nudge)[0]) / (2 * h[j])
    return slopes


def check_gradient(evaluate: Evaluate, theta: Vector, unit: Vector, clock: Clock) -> GradientCheck:
    """`unit` is a move of each parameter that matters to the loss; h is a small part of it."""
    analytic = evaluate(theta)[1]
    for shrink in (1e-6, 1e-9, 1e-12):  # near the edge of the domain, a wide interval leaves it
        numeric = central_differences(evaluate, theta, shrink * (np.abs(theta) + unit), clock)
        if (np.abs(numeric) < 1e150).all():
            size = max(np.linalg.norm(analytic), np.linalg.norm(numeric))
            error = np.linalg.norm(analytic - numeric) / size if size else 0.0
            return GradientCheck(analytic, numeric, float(error))
    raise InputError("input.check_undefined", "check_gradient")


@dataclass(frozen=True)
class ThetaCheck:
    student: Matrix
    right: Matrix
    first_wrong_step: int | None
    causes: list[str]
    hint: Note


@dataclass(frozen=True)
class Homework:
    """A descent that a student was to reproduce."""

    evaluators: Callable[[], Iterable[Evaluate]]  # the loss that each step descends
    start: Vector
    plan: Plan
    rows_at: Callable[[int], int] | None = None  # for a fit: how many rows each step averages

    @classmethod
    def on(cls, evaluate: Evaluate, start: Vector, plan: Plan) -> "Homework":
        return cls(lambda: repeat(evaluate), start, plan)

    def slips(self) -> list[str]:
        """The known slips that a program for this descent could make."""
        slips = [*STEP_FACTORS, "stale_gradient"]
        if 1 < len(self.start) <= 50:
            slips.append("sequential_update")
        if self.rows_at:
            slips += ["sum_not_mean", "no_intercept_update"]
        return slips

    def replay(self, count: int, clock: Clock, slip: str = "") -> Matrix:
        """The first rows that a program would print, if it made this slip."""
        factor = STEP_FACTORS.get(slip, 1.0)
        theta, rows, grace = self.start, [self.start], Clock(GRACE)
        memory = Memory(np.zeros_like(theta), np.zeros_like(theta))
        for t, evaluate in zip(range(count - 1), self.evaluators(), strict=False):
            if clock.expired() and grace.expired():
                raise InputError("input.check_too_slow", "check_theta")
            eta = factor * self.plan.schedule(t)
            if t == 0 or slip != "stale_gradient":
                gradient = evaluate(theta)[1].copy()
            if slip == "sum_not_mean" and self.rows_at:
                gradient *= self.rows_at(t)
            if slip == "no_intercept_update":
                gradient[0] = 0.0
            if slip == "sequential_update":
                moved = theta.copy()
                for j in range(len(theta)):
                    gradient[j] = evaluate(moved)[1][j]
                    moved[j] = self.plan.optimizer.update(theta, gradient, eta, memory)[0][j]
            theta, memory = self.plan.optimizer.update(theta, gradient, eta, memory)
            rows.append(theta)
        return np.array(rows)


def check_theta(rows: Sequence[Sequence[float | str]], work: Homework, clock: Clock) -> ThetaCheck:
    width = len(work.start)
    if width == 1 and len(rows) == 1:  # one variable's values, written on one line
        rows = [[value] for value in rows[0]]
    if not rows or any(len(row) != width for row in rows):
        raise InputError("input.check_width", "check_theta", count=width)
    student = np.array([[float(value) for value in row] for row in rows])
    tolerance = np.array([[_tolerance(value) for value in row] for row in rows])

    def first_wrong(path: Matrix) -> int | None:
        rounding = 1e-11 * np.maximum.accumulate(np.abs(path).max(axis=1))[:, None]
        agrees = (np.abs(student - path) <= tolerance + rounding) & np.isfinite(path)
        return None if agrees.all() else int(agrees.all(axis=1).argmin())

    with np.errstate(all="ignore"):
        longer = work.replay(len(rows) + 1, clock)
        right = longer[:-1]
        step = first_wrong(right)
        check = ThetaCheck(student, right, step, [], Note("hint.matches", count=len(rows)))
        if step is None:
            return check
        if step == 0:
            hint = "no_start" if first_wrong(longer[1:]) is None else "other_start"
            return replace(check, hint=Note(f"hint.{hint}"))
        causes = [s for s in work.slips() if first_wrong(work.replay(len(rows), clock, s)) is None]
    cause = Note(f"hint.{causes[0] if causes else 'unknown'}")
    return replace(check, causes=causes, hint=Note("hint.wrong", step=step, cause=cause))


def _tolerance(value: float | str) -> float:
    """Text is as exact as its last digit; a number is exact to a millionth of itself."""
    if isinstance(value, str):
        return 0.5 * 10.0 ** min(int(Decimal(value).as_tuple().exponent), 300)
    return 1e-6 * abs(value)
