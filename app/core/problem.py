"""A linear model's loss J(θ) on its training rows, in the space where the descent runs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Indices, Matrix, Vector
from .least_squares import LeastSquares
from .losses import Loss
from .metrics import variance
from .preprocessing import Space, chunks


@dataclass(frozen=True)
class Bowl:
    """The mean squared error as floor + ‖R(θ − origin) − c‖², at one cost for any row count."""

    r: Matrix
    c: Vector
    origin: Vector
    floor: float

    def residual(self, theta: Matrix) -> Matrix:
        return (theta - self.origin) @ self.r.T - self.c

    @cached_property
    def axes(self) -> tuple[Matrix, Vector]:
        """Eigenvectors and eigenvalues of RRᵀ. The eigenvalues are those of XᵀX/m, less zeros."""
        if len(self.r) > 200:  # several times faster, at the cost of the smallest ones' digits
            values, u = np.linalg.eigh(self.r @ self.r.T)
            return u, np.maximum(values, 0.0)
        u, s, _ = np.linalg.svd(self.r, full_matrices=False)
        return u, s * s

    @cached_property
    def turned(self) -> Matrix:
        """R, with a row for each of those axes."""
        return self.axes[0].T @ self.r


class Problem:
    def __init__(
        self,
        x: Matrix,
        y: Vector,
        loss: Loss,
        standard: Space,
        standardize: bool,
        exact: LeastSquares | None,
    ) -> None:
        self.x, self.y, self.loss, self.exact = x, y, loss, exact
        self.space = standard if standardize else standard.raw()
        self.bowl: Bowl | None = None
        if exact is not None:
            r = exact.r
            if not standardize:
                slopes = r[:, 1:] * standard.scale + r[:, :1] * standard.mean
                r = np.column_stack([r[:, 0], slopes]) * standard.free
            root = np.sqrt(len(y))
            self.bowl = Bowl(r / root, exact.c / root, exact.origin, exact.floor / len(y))
        self.shortcut = self.bowl if loss.is_squared else None
        self.weight = loss.curvature / 2  # of the mean squared error in a squared loss
        # J*, where it is known. `evaluate` returns J − J*, whose small changes keep their digits.
        self.floor = self.weight * self.shortcut.floor if self.shortcut else 0.0

    @cached_property
    def design(self) -> Matrix:
        return self.space.design(self.x)

    @cached_property
    def spread(self) -> float:
        """Var(y), the yardstick for a loss; never so small that rounding error would exceed it."""
        size = float(self.y @ self.y) / len(self.y)
        return max(variance(self.y), 1e-26 * size) if (self.y != self.y[0]).any() else size or 1.0

    def evaluate(self, theta: Vector) -> tuple[float, Vector]:
        """The loss above `floor`, and its gradient, over all the training rows."""
        if bowl := self.shortcut:
            residual = bowl.residual(theta)
            return self.weight * float(residual @ residual), 2 * self.weight * (residual @ bowl.r)
        return self._on(self.design, self.y, theta)

    def evaluate_rows(self, rows: Indices, theta: Vector) -> tuple[float, Vector]:
        return self._on(self.design[rows], self.y[rows], theta)

    def _on(self, x: Matrix, y: Vector, theta: Vector) -> tuple[float, Vector]:
        """J = mean of cost(Xθ − y), and ∇J = Xᵀ cost′(Xθ − y)/m."""
        residual = x @ theta - y
        m = len(y)
        return float(self.loss.cost(residual).sum()) / m, self.loss.slope(residual) @ x / m

    def losses(self, thetas: Matrix) -> Vector:
        """J itself, for each row of θ."""
        total = np.zeros(len(thetas))
        if bowl := self.shortcut:
            total += (bowl.residual(thetas) ** 2).sum(axis=1)
            return self.floor + self.weight * total
        for rows in chunks(len(self.y), len(thetas)):
            total += self.loss.cost(thetas @ self.design[rows].T - self.y[rows]).sum(axis=1)
        return total / len(self.y)

    def units(self) -> Vector:
        """For each parameter, the move that shifts the predictions by about the size of y."""
        columns = np.sqrt(np.einsum("ij,ij->j", self.design, self.design))
        return (np.linalg.norm(self.y) or 1.0) / np.where(columns > 0, columns, 1.0)

    @cached_property
    def eigenvalues(self) -> tuple[float, float]:
        """The smallest that is not 0, and the largest, of XᵀX/m."""
        if self.bowl is not None:
            values = self.bowl.axes[1]
            return (float(values.min()), float(values.max())) if len(values) else (1.0, 1.0)
        direction = np.random.RandomState(0).standard_normal(len(self.space.free))
        length = 0.0
        for _ in range(8):  # power iteration: a rough value is enough to choose η
            direction = (self.design @ direction) @ self.design / len(self.y)
            length = float(np.linalg.norm(direction)) or 1.0
            direction /= length
        return 0.0, 1.5 * length

    @property
    def is_singular(self) -> bool:
        return self.bowl is not None and len(self.bowl.r) < self.space.free.sum()

    @property
    def condition_number(self) -> float | None:
        if self.bowl is None or self.is_singular:
            return None
        smallest, largest = self.eigenvalues
        return largest / smallest if smallest * 1e300 > largest else None
