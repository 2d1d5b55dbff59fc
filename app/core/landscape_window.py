"""Where to look at a typed formula, and where to start on it."""

import math
from itertools import product

import numpy as np

from .arrays import Matrix, Vector
from .formula import Formula
from .landscape_landmarks import landmarks
from .landscape_minima import is_minimum, minima
from .landscape_polish import polish
from .landscape_samples import Window, along

ASPECT = 1.4  # of the panel that shows a surface
_PLAIN_RADIUS = 4.0  # for a formula with no scale of its own, such as x²
_ROUND_NUMBERS = (1.0, 2.0, 0.5, 3.0, 5.0, 0.1, 10.0, 20.0, 0.01, 100.0, 1e-3, 1e3, 1e4, 1e6)

# A box is a window as an array, with a row (low, high) for each variable.


@np.errstate(all="ignore")
def find_window(formula: Formula, start: Vector, maximize: bool = False) -> Window:
    """Round ranges that hold the start and the formula's nearby features.

    The view from the origin comes first, widened if need be, so that it holds still while the
    start moves about in it. Only a distant start gets a view of its own.
    """
    sign = -1.0 if maximize else 1.0
    start = np.clip(start, -1e300, 1e300)
    home = _view_from(formula, np.zeros_like(start), sign)
    views = (_widened(home, factor) for factor in (1, 1.5, 2, 3))
    box = next((view for view in views if _holds(_widened(view, 0.96), start)), None)
    if box is None:
        box = _view_from(formula, start, sign)
        box = _hull(np.vstack([box.T, start + 0.05 * np.ptp(box, axis=1) * [[-1], [1]]]))
    box = _trimmed(formula, box, start) if len(start) == 1 else _panel_shaped(box)
    return tuple(_snapped(low, high) for low, high in box.tolist())


@np.errstate(all="ignore")
def usable_start(formula: Formula) -> Vector | None:
    """The first round point, from zeros on, with a finite value and a slope to follow."""
    count = len(formula.variables)
    numbers = [sign * number for number in _ROUND_NUMBERS for sign in (1, -1)]
    ranks = sorted(product(range(len(numbers)), repeat=count), key=max)
    points = np.vstack([np.zeros(count), np.array(numbers)[ranks]])
    # The domain may be a small patch far from every round number.
    box = _view_from_landmarks(formula, np.zeros(count))
    ticks = [np.linspace(*_snapped(low, high), 21).round(12) for low, high in box.tolist()]
    points = np.vstack([points, list(product(*ticks))])

    values, gradients = formula.evaluate_many(points)
    steepness = abs(gradients).max(axis=1)
    usable = np.isfinite(values) & np.isfinite(steepness) & (steepness > 0)
    for choice in (usable & (steepness > 1e-6), usable):
        if choice.any():
            return np.array(points[choice.argmax()])
    return None


def _view_from(formula: Formula, anchor: Vector, sign: float) -> Matrix:
    box = _view_from_landmarks(formula, anchor)
    if len(anchor) == 1:
        return box
    # A surface's minima need not lie on either axis through the anchor.
    width = np.ptp(box, axis=1)
    bottom = polish(formula, anchor + width * (3e-3, 2e-3), width, sign)
    if not is_minimum(formula, bottom, width, sign) or (abs(bottom - anchor) < 1e-5 * width).all():
        return box
    box = _panel_shaped(_widened(_hull(np.array([anchor, 2 * bottom - anchor])), 1.5))
    others = minima(formula, _as_window(_widened(box, 3)), sign < 0)
    if len(others) < 2:
        return box
    nearest = others[np.argsort(np.linalg.norm(others - anchor, axis=1), kind="stable")[:6]]
    return _panel_shaped(_widened(_hull(np.vstack([anchor, bottom, nearest])), 1.5))


def _view_from_landmarks(formula: Formula, anchor: Vector) -> Matrix:
    ranges = []
    for axis, here in enumerate(anchor):
        marks = landmarks(formula, anchor, axis)
        if len(marks) > 1:
            margin = 2 * np.ptp(marks) / (len(marks) - 1)
            ranges.append((marks[0] - margin, marks[-1] + margin))
            continue
        # Centred on a lone valley, the view shows a step that overshoots to the far side.
        centre = marks[0] if len(marks) else here
        distance = abs(centre - here)
        radius = 1.2 * distance if distance > 1e-4 * abs(here) else _PLAIN_RADIUS
        radius = max(radius, 1e-6 * abs(here))
        ranges.append((centre - radius, centre + radius))
    return np.array(ranges)


def _trimmed(formula: Formula, box: Matrix, start: Vector) -> Matrix:
    """Keep only a sliver of any side that lies outside the domain."""
    x = np.linspace(box[0, 0], box[0, 1], 201)
    inside = x[~np.isnan(along(formula, x)[0])]
    if len(inside) < 2:
        return box
    wanted = _widened(_hull(np.r_[inside, start][:, None]), 1.1)
    return np.clip(wanted, box[0, 0], box[0, 1])


def _panel_shaped(box: Matrix) -> Matrix:
    """Widen one side so that equal scales fill the panel, unless the sides differ too much."""
    width, height = np.ptp(box, axis=1)
    size = max(width / ASPECT, height)
    ideal = np.array([ASPECT * size, size])
    share = np.array([width, height]) / ideal
    # A side of next to nothing has no scale of its own to keep.
    sides = np.where((share > 0.02) | (share < 1e-9), ideal, (width, height))
    return np.array(box.mean(axis=1, keepdims=True) + sides[:, None] * (-0.5, 0.5))


def _snapped(low: float, high: float) -> tuple[float, float]:
    """Move both ends outwards to multiples of 1, 2 or 5 times a power of ten."""
    most = max(high - low, 1e-9 * abs(high), 1e-12) / 8
    exponent = math.floor(math.log10(most))
    step = max(digit for digit in (1, 2, 5) if digit == 1 or digit * 10.0**exponent <= most)
    unit = step * 10.0**exponent
    first = math.floor(low / unit + 1e-3)
    last = max(math.ceil(high / unit - 1e-3), first + 1)
    return float(f"{first * step}e{exponent}"), float(f"{last * step}e{exponent}")


def _hull(points: Matrix) -> Matrix:
    return np.column_stack([points.min(axis=0), points.max(axis=0)])


def _widened(box: Matrix, factor: float) -> Matrix:
    centre = box.mean(axis=1, keepdims=True)
    return np.array(centre + factor * (box - centre))


def _holds(box: Matrix, point: Vector) -> bool:
    return bool(((box[:, 0] <= point) & (point <= box[:, 1])).all())


def _as_window(box: Matrix) -> Window:
    return tuple((low, high) for low, high in box.tolist())
