"""The rate, schedule and tolerance that a fit chooses from its data when none is given.

Each is built from the problem's own curvature and distances, so it holds in any units.
"""

import numpy as np

from .arrays import Vector
from .descent import rounding_slope
from .optimizers import Optimizer
from .plan import DEFAULT_STEPS, DEFAULT_T1, Plan, RunSettings
from .problem import Problem
from .schedules import Schedule
from .stochastic import Batches

ARRIVED = 1e-4  # of Var(y): the most that J − J* may be when a squared-loss fit is converged
ACCURACY = 1e-5  # of each coefficient: what the default ε aims for


def make_plan(
    problem: Problem, start: Vector, settings: RunSettings, batches: Batches | None
) -> Plan:
    optimizer, loss = settings.make_optimizer(), problem.loss
    steps = settings.max_iters or DEFAULT_STEPS
    t1, name = DEFAULT_T1, "constant"
    if batches:
        steps = min(batches.steps, settings.max_iters or batches.steps)
        t1, name = max(steps / 20, 10.0), "inverse"

    eta = settings.eta
    if eta is None:
        eta, must_decay = _rate(problem, start, optimizer, batches, steps)
        name = "cosine" if must_decay else name
    epsilon = settings.epsilon
    if epsilon is None:
        epsilon = 0.0 if batches else _tolerance(problem)

    known = problem.shortcut is not None
    return Plan(
        optimizer=optimizer,
        schedule=Schedule(settings.schedule or name, eta, settings.t1 or t1, steps),
        epsilon=epsilon,
        max_points=settings.max_points,
        eta_limit=optimizer.eta_limit(loss.curvature * problem.eigenvalues[1]) if known else None,
        stochastic=batches is not None,
        ends_with_epochs=batches is not None and steps == batches.steps,
        arrival_loss=ARRIVED * problem.spread if known else np.inf,
        rounding_slope=rounding_slope(problem.evaluate, start) if known else 0.0,
        usual_loss=float(loss.cost(np.sqrt([problem.spread]))[0]),
    )


def _rate(
    problem: Problem, start: Vector, optimizer: Optimizer, batches: Batches | None, steps: int
) -> tuple[float, bool]:
    """η, and whether it must decay to 0 because the steps do not shrink by themselves."""
    loss, largest = problem.loss, problem.eigenvalues[1]
    # One row can be much steeper than the mean of them all.
    steepest = largest
    if batches:
        longest = np.einsum("ij,ij->i", problem.design, problem.design).max()
        steepest += 2 * float(longest) / batches.size
    safe = 1 / (steepest * (loss.curvature or 1))
    # How far θ has to go, and how far the points scatter about the best line, in θ's units.
    scatter = np.sqrt((problem.bowl.floor if problem.bowl else problem.spread) / largest)
    if problem.exact is not None:
        way = np.linalg.norm(problem.space.from_data(problem.exact.theta) - start)
    else:
        way = np.sqrt(np.mean((problem.design @ start - problem.y) ** 2) / largest)
    distance = float(scatter + way) or 1.0

    if optimizer.edge is None:  # these move about η a step, whatever the gradient's size
        # A gradient below the rule's own 1e-8 or 1e-10 makes it plain descent at η/1e-8 or η/1e-10.
        plain = safe if loss.curvature else 0.0
        if optimizer.betas:
            return max(8 * distance / min(steps, 400), 1e-8 * plain), True
        # Adagrad's sum shrinks its steps as 1/√t, which is enough only if the gradient fades too.
        if loss.curvature and distance * np.sqrt(largest) < loss.steepest:
            return max(distance, 1e-10 * plain), False
        return max(distance * min(1.0, 8 / steps**0.5), 1e-10 * plain), True
    inertia = 1 - optimizer.betas.get("beta1", 0.0)
    # Far from the line, these losses pull no harder than `steepest`, so η must cover the distance.
    reaching = 8 * distance / (steps * loss.steepest * np.sqrt(largest))
    if loss.curvature == 0:
        return inertia * float(max(reaching, scatter / np.sqrt(largest * steepest) / 4)), True
    if reaching > (safe / 4 if batches else safe):
        return inertia * float(reaching), True
    return (inertia * safe if batches else safe), False


def _tolerance(problem: Problem) -> float:
    """An ε so small that every coefficient, in the data's units, is right to ACCURACY."""
    if problem.shortcut is None or problem.exact is None:
        return 1e-10 * float(problem.loss.cost(np.sqrt([problem.spread]))[0])
    space = problem.space
    # A move of length 1 in the descent's space shifts each coefficient by at most this much.
    leverage = np.append(np.hypot(1, np.linalg.norm(space.mean / space.scale)), 1 / space.scale)
    radius = (ACCURACY * np.abs(problem.exact.theta) / leverage)[space.free].min(initial=1e75)
    smallest, largest = problem.eigenvalues
    with np.errstate(over="ignore"):
        last_gain = problem.weight * (smallest * radius) ** 2 / largest
    return float(np.clip(last_gain, 1e-19 * problem.spread, 1e-13 * problem.spread))
