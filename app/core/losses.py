"""What a residual r = ŷ − y costs. A fit's loss is the mean cost over its rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Vector


@dataclass(frozen=True)
class Loss:
    cost: Callable[[Vector], Vector]
    slope: Callable[[Vector], Vector]  # d cost / d r
    curvature: float  # the second derivative, where the cost is a parabola
    steepest: float = float("inf")  # the largest |slope|

    @property
    def is_squared(self) -> bool:
        return self.steepest == float("inf")


def huber(delta: float) -> Loss:
    """Huber (1964): r²/2 within δ of the line, and δ(|r| − δ/2) beyond."""

    def slope(r: Vector) -> Vector:
        return np.clip(r, -delta, delta)

    def cost(r: Vector) -> Vector:
        clipped = slope(r)
        return clipped * (r - clipped / 2)

    return Loss(cost, slope, curvature=1.0, steepest=delta)


LOSSES: dict[str, Callable[[float], Loss]] = {
    "squared": lambda _: Loss(lambda r: r * r, lambda r: 2 * r, curvature=2.0),
    "half_squared": lambda _: Loss(lambda r: r * r / 2, lambda r: r, curvature=1.0),
    "absolute": lambda _: Loss(np.abs, np.sign, curvature=0.0, steepest=1.0),
    "huber": huber,
}
