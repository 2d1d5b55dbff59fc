"""A whole fit: split, scale, descend, unscale, score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..notes import InputError
from . import least_squares, tuning
from .arrays import Indices, Matrix, Vector
from .clock import Clock, Sooner
from .descent import Path, descend, plain_path
from .fast.closed_form import closed_form_path
from .fast.sample_blocks import WIDEST, sample_blocks_path
from .function_descent import check_start
from .losses import LOSSES
from .metrics import Metrics, predict, score
from .plan import Plan, RunSettings
from .preprocessing import Space, mean_and_std, split_rows
from .problem import Problem
from .stochastic import Batches, stochastic_path
from .trajectory import Rows, Trajectory
from .verdict import LARGEST

METHODS = ("batch", "sgd", "minibatch", "normal")
MAX_ROW_POINTS = 2e8  # rows × points, where each point's loss needs a pass over the rows


@dataclass(frozen=True, kw_only=True)
class FitSettings(RunSettings):
    method: str = "batch"
    loss_function: str = "squared"
    delta: float = 1.0
    standardize: bool = True
    fit_intercept: bool = True
    epochs: int = 50
    batch_size: int = 32
    random_start: bool = False
    shuffle_seed: int | None = 0


@dataclass(frozen=True)
class Split:
    """The rows of a table, as training and test rows. The test rows may be none."""

    x: Matrix
    y: Vector
    test_x: Matrix
    test_y: Vector
    train_rows: Indices | None = None  # where the training rows stood, if they were shuffled

    @classmethod
    def of(cls, x: Matrix, y: Vector, test_ratio: float, seed: int) -> "Split":
        if int(len(y) * test_ratio) == 0:
            return cls(x, y, x[:0], y[:0])
        train, test = split_rows(len(y), test_ratio, seed)
        return cls(x[train], y[train], x[test], y[test], train)

    def scores(self, theta: Vector) -> dict[str, Metrics | None]:
        test = score(self.test_y, predict(theta, self.test_x)) if len(self.test_y) else None
        return {"train": score(self.y, predict(theta, self.x)), "test": test}


@dataclass(frozen=True)
class Fit:
    problem: Problem
    settings: FitSettings
    plan: Plan
    run: Trajectory  # in the space where the descent ran
    theta: Matrix  # the same rows in the data's own units
    batches: Batches | None


def fit(x: Matrix, y: Vector, settings: FitSettings, clock: Clock) -> Fit:
    loss = LOSSES[settings.loss_function](settings.delta)
    if settings.method == "normal" and not loss.is_squared:
        raise InputError("input.normal_needs_squared", "method")
    mean_and_std(y[:, None], "y")  # for its check of the range
    standard = Space.standardized(x, settings.fit_intercept)
    exact = least_squares.solve(x, y, standard, clock)
    problem = Problem(x, y, loss, standard, settings.standardize, exact)
    if settings.method == "normal":
        return _solved(problem, settings)

    start = _start(problem.space, settings)
    check_start(problem.evaluate, start)
    batches = None
    if settings.method != "batch":
        size = 1 if settings.method == "sgd" else min(settings.batch_size, len(y))
        batches = Batches(len(y), size, settings.epochs, settings.shuffle_seed)
    plan, clock = _within_time(tuning.make_plan(problem, start, settings, batches), problem, clock)

    run = descend(choose_path(problem, start, batches, plan, clock), len(start), plan, clock)
    with np.errstate(all="ignore"):
        run = replace(run, loss=problem.losses(run.theta) if batches else run.loss + problem.floor)
        run = _while_finite(run)
    theta = problem.space.to_data(run.theta)
    if settings.start is not None and problem.space.free.all():
        theta[0] = settings.start  # as given, without the rounding of a trip there and back
    return Fit(problem, settings, plan, run, theta, batches)


def choose_path(
    problem: Problem, start: Vector, batches: Batches | None, plan: Plan, clock: Clock
) -> Path:
    """The plain loop, or a fast path that gives the same iterates."""
    linear = plan.optimizer.is_plain and problem.loss.is_squared
    if batches is None:
        if linear and problem.shortcut and plan.steady:
            return closed_form_path(problem.shortcut, problem.weight, start, plan.schedule.eta)
        return plain_path(problem.evaluate, start, plan, clock)
    if linear and batches.size == 1 and len(start) <= WIDEST:
        return sample_blocks_path(problem, start, batches, plan)
    return stochastic_path(problem, start, batches, plan, clock)


def _solved(problem: Problem, settings: FitSettings) -> Fit:
    if problem.exact is None:
        raise InputError("input.normal_too_slow", "max_seconds")
    theta = problem.exact.theta[None]
    scaled = problem.space.from_data(theta)
    gradient, none = problem.evaluate(scaled[0])[1][None], np.zeros_like(theta)
    loss = np.array([problem.floor])
    run = Trajectory(np.arange(1), scaled, loss, gradient, none, none, "solved")
    return Fit(
        problem, settings, tuning.make_plan(problem, none[0], settings, None), run, theta, None
    )


def _start(space: Space, settings: FitSettings) -> Vector:
    width = len(space.free)
    given: Sequence[float] | None = settings.start
    if given is None:
        if not settings.random_start:
            return np.zeros(width)
        drawn = np.random.RandomState(settings.shuffle_seed).standard_normal(width)
        return np.where(space.free, drawn, 0.0)
    if settings.random_start:
        raise InputError("input.two_starts", "random_start")
    if len(given) == width - 1 and not settings.fit_intercept:
        given = [0.0, *given]
    if len(given) != width:
        raise InputError("input.fit_start_width", "start", count=width)
    with np.errstate(all="ignore"):
        return space.from_data(np.array(given, dtype=float))


def _within_time(plan: Plan, problem: Problem, clock: Clock) -> tuple[Plan, Clock]:
    """Thin the run, and stop it early enough, for the passes over the data that follow it."""
    m, n = problem.x.shape
    reserve, points = 2e-8 * m * (2 + n / 4), plan.max_points
    if plan.stochastic and not problem.shortcut:
        cost = 5e-9 + 1e-10 * n  # seconds for one row at one point
        row_points = min(MAX_ROW_POINTS, 0.25 * clock.seconds / cost)
        points = max(2, min(points, int(row_points / m)))
        reserve += cost * m * min(points, plan.steps + 1)
    return replace(plan, max_points=points), Sooner(clock, reserve)


def _while_finite(run: Trajectory) -> Trajectory:
    """A stochastic run is judged once an epoch, and may have overflowed in between."""
    usable = (run.loss < 1e300) & (np.abs(np.hstack([run.theta, run.gradient])) < LARGEST).all(1)
    usable[0] = True
    if usable.all():
        return run
    rows = Rows(run.iteration, run.theta, run.loss, run.gradient, run.v, run.s)
    return Trajectory(*rows.pick(slice(usable.argmin())), "diverged")
