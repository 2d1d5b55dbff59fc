"""Descent on a function of one or two variables, or on any that a caller can evaluate."""

from dataclasses import dataclass, replace

import numpy as np

from ..notes import InputError, Note
from . import explain
from .arrays import Matrix, Vector
from .clock import Clock
from .descent import Evaluate, descend, plain_path, rounding_slope
from .formula import Formula, parse
from .functions import FUNCTIONS
from .plan import DEFAULT_STEPS, DEFAULT_T1, Plan, RunSettings
from .schedules import Schedule
from .trajectory import Trajectory
from .verdict import LARGEST

DEFAULT_ETA = 0.1
DEFAULT_EPSILON = 1e-8


@dataclass(frozen=True)
class FunctionRun:
    run: Trajectory
    plan: Plan
    reason: Note
    warnings: list[Note]


def look_up(function: str, settings: RunSettings) -> tuple[Formula, Vector, RunSettings]:
    """The formula behind a name or a text, its start, and the settings with its own rate."""
    known = FUNCTIONS.get(function.strip().lower())
    formula = parse(known.formula if known else function)
    names = formula.variables
    default = known.start if known else [0.0] * len(names)
    start = np.array(default if settings.start is None else settings.start, dtype=float)
    if len(start) != len(names):
        raise InputError("input.start_width", "start", count=len(names), names=names)
    return formula, start, replace(settings, eta=settings.eta or (known.eta if known else None))


def downhill(evaluate: Evaluate, maximize: bool) -> Evaluate:
    """Ascent on J is descent on −J."""

    def negated(theta: Vector) -> tuple[float, Vector]:
        value, gradient = evaluate(theta)
        return -value, -gradient

    return negated if maximize else evaluate


def curvature(formula: Formula, maximize: bool) -> float:
    """λmax of the Hessian of a quadratic that has a bottom; 0 for any other function."""
    if not formula.is_quadratic:
        return 0.0
    origin = np.zeros(len(formula.variables))
    matrix = hessian(downhill(formula.evaluate, maximize), origin, 1.0)
    if not np.isfinite(matrix).all():
        return 0.0
    eigenvalues = np.linalg.eigvalsh(matrix)
    return float(eigenvalues[-1]) if eigenvalues[0] >= -1e-12 * eigenvalues[-1] else 0.0


def hessian(evaluate: Evaluate, theta: Vector, h: float) -> Matrix:
    """Central differences of the gradient, which are exact on a quadratic."""
    nudges = h * np.eye(len(theta))
    with np.errstate(all="ignore"):
        return np.array([evaluate(theta + d)[1] - evaluate(theta - d)[1] for d in nudges]) / (2 * h)


def make_plan(evaluate: Evaluate, start: Vector, settings: RunSettings, steepest: float) -> Plan:
    optimizer = settings.make_optimizer()
    return Plan(
        optimizer=optimizer,
        schedule=Schedule(
            settings.schedule or "constant",
            settings.eta or DEFAULT_ETA,
            settings.t1 or DEFAULT_T1,
            settings.max_iters or DEFAULT_STEPS,
        ),
        epsilon=DEFAULT_EPSILON if settings.epsilon is None else settings.epsilon,
        max_points=settings.max_points,
        eta_limit=optimizer.eta_limit(steepest),
        rounding_slope=rounding_slope(evaluate, start),
    )


def check_start(evaluate: Evaluate, start: Vector) -> None:
    with np.errstate(all="ignore"):
        value, gradient = evaluate(start)
        sizes = np.abs(np.append(start, (value, float(np.linalg.norm(gradient)))))
    if not (sizes < LARGEST).all():
        raise InputError("input.start_undefined", "start", start=start[:6].tolist())


def descend_function(
    evaluate: Evaluate,
    start: Vector,
    settings: RunSettings,
    clock: Clock,
    maximize: bool = False,
    steepest: float = 0.0,
) -> FunctionRun:
    evaluate = downhill(evaluate, maximize)
    check_start(evaluate, start)
    plan = make_plan(evaluate, start, settings, steepest)
    run = descend(plain_path(evaluate, start, plan, clock), len(start), plan, clock)
    shape = shape_at(evaluate, run.theta[-1]) if run.status == "converged" else None
    if maximize:
        run = replace(run, loss=-run.loss, gradient=-run.gradient, v=-run.v)
        shape = "bottom" if shape == "top" else shape
    reason = explain.reason(run, plan, maximize)
    if shape:
        reason = Note(f"reason.{shape}", steps=run.steps, loss=float(run.loss[-1]))
    return FunctionRun(run, plan, reason, explain.false_stop(run))


def shape_at(evaluate: Evaluate, theta: Vector) -> str | None:
    """What a level point is, if not a minimum: found by looking both ways along each axis."""
    if len(theta) > 50:  # the Hessian would cost more than the run
        return None
    h = 1e-3 * (1 + float(np.abs(theta).max()))
    matrix = hessian(evaluate, theta, h)
    if not np.isfinite(matrix).all():
        return None
    here, gradient = evaluate(theta)
    axes = np.linalg.eigh(matrix)[1].T
    rise = np.array([[evaluate(theta + side * h * a)[0] - here for side in (-1, 1)] for a in axes])
    noise = 1e-14 * abs(here)
    falls = rise < -noise
    if falls.all():
        return "top"
    if falls.all(axis=1).any() or (falls.any() and not gradient.any()):
        return "saddle"
    bends_down = (rise.sum(axis=1) < -1e-6 * np.abs(rise).max() - noise).any()
    # Past an inflection, or down a long tail, the ground goes on falling however far we look.
    ahead = -gradient / (np.linalg.norm(gradient) or 1.0)
    with np.errstate(all="ignore"):
        further = [evaluate(theta + h * 4**k * ahead)[0] for k in range(5)]
        keeps_falling = (np.diff([here, *further]) < 0).all()
    return "plateau" if bends_down or keeps_falling or not rise.any() else None
