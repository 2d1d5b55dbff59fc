"""Update rules, in PyTorch's forms. Each takes θ and its gradient g, and returns the next θ.

Every operation is element by element, so a rule also moves a whole matrix of θ rows at once.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from .arrays import Vector

Rate = float | Vector


class Memory(NamedTuple):
    """What an optimizer carries from step to step. It all starts at 0."""

    v: Vector  # velocity, or first moment
    s: Vector  # squared gradients, or second moment
    t: int | Vector = 0  # updates made so far


Update = tuple[Vector, Memory]


def gd(theta: Vector, g: Vector, eta: Rate, memory: Memory) -> Update:
    """Plain descent (Cauchy, 1847): θ ← θ − ηg."""
    return theta - eta * g, memory


def momentum(theta: Vector, g: Vector, eta: Rate, memory: Memory, beta1: float) -> Update:
    """Polyak's heavy ball (1964): v ← β₁v + g, θ ← θ − ηv."""
    v = beta1 * memory.v + g
    return theta - eta * v, Memory(v, memory.s)


def nesterov(theta: Vector, g: Vector, eta: Rate, memory: Memory, beta1: float) -> Update:
    """Nesterov's look ahead (1983): v ← β₁v + g, θ ← θ − η(g + β₁v)."""
    v = beta1 * memory.v + g
    return theta - eta * (g + beta1 * v), Memory(v, memory.s)


def adagrad(theta: Vector, g: Vector, eta: Rate, memory: Memory) -> Update:
    """Duchi, Hazan and Singer (2011): s ← s + g², θ ← θ − ηg/√s."""
    s = memory.s + g * g
    return theta - eta * g / (np.sqrt(s) + 1e-10), Memory(memory.v, s)


def rmsprop(theta: Vector, g: Vector, eta: Rate, memory: Memory, beta2: float) -> Update:
    """Tieleman and Hinton (2012): s ← β₂s + (1 − β₂)g², θ ← θ − ηg/√s."""
    s = beta2 * memory.s + (1 - beta2) * g * g
    return theta - eta * g / (np.sqrt(s) + 1e-8), Memory(memory.v, s)


def adam(theta: Vector, g: Vector, eta: Rate, memory: Memory, beta1: float, beta2: float) -> Update:
    """Kingma and Ba (2015), algorithm 1: running means of g and g², corrected for their start."""
    t = memory.t + 1
    v = beta1 * memory.v + (1 - beta1) * g
    s = beta2 * memory.s + (1 - beta2) * g * g
    v_hat, s_hat = v / (1 - beta1**t), s / (1 - beta2**t)
    return theta - eta * v_hat / (np.sqrt(s_hat) + 1e-8), Memory(v, s, t)


@dataclass(frozen=True)
class Optimizer:
    """An update rule, with its decay rates."""

    rule: Callable[..., Update]
    betas: dict[str, float] = field(default_factory=dict)
    # On a quadratic whose largest curvature is λ, the rule diverges once ηλ passes this.
    # A rule that divides by the gradient's size has no such edge.
    edge: Callable[..., float] | None = None

    @property
    def is_plain(self) -> bool:
        return self.rule is gd

    def update(self, theta: Vector, g: Vector, eta: Rate, memory: Memory) -> Update:
        return self.rule(theta, g, eta, memory, **self.betas)

    def tuned(self, beta1: float | None, beta2: float | None) -> "Optimizer":
        """The same rule with other decay rates, where it has them."""
        given = {"beta1": beta1, "beta2": beta2}
        chosen = {k: beta for k, beta in given.items() if k in self.betas and beta is not None}
        return replace(self, betas=self.betas | chosen)

    def eta_limit(self, curvature: float) -> float | None:
        if self.edge is None or not 1e-300 < curvature < 1e300:
            return None
        return self.edge(**self.betas) / curvature


OPTIMIZERS = {
    "gd": Optimizer(gd, edge=lambda: 2.0),
    "momentum": Optimizer(momentum, {"beta1": 0.9}, lambda beta1: 2 + 2 * beta1),
    "nesterov": Optimizer(nesterov, {"beta1": 0.9}, lambda beta1: 1 + 1 / (1 + 2 * beta1)),
    "adagrad": Optimizer(adagrad),
    "rmsprop": Optimizer(rmsprop, {"beta2": 0.9}),
    "adam": Optimizer(adam, {"beta1": 0.9, "beta2": 0.999}),
}
