"""Plain batch descent on a squared loss, without the loop.

Along each axis of the bowl, a step multiplies the residual by the same factor 1 − ηλ. So step t
is a power of that factor, and any step can be computed without those before it.
"""

import numpy as np

from ..arrays import Indices, Matrix, Vector
from ..descent import Path
from ..problem import Bowl
from ..trajectory import Block, Rows


def closed_form_path(bowl: Bowl, weight: float, start: Vector, eta: float) -> Path:
    u, values = bowl.axes
    curvature = 2 * weight * values
    residual = u.T @ (bowl.r @ start - bowl.c)
    pull = 2 * weight * u.T @ bowl.r  # the gradient of a unit residual along each axis
    with np.errstate(all="ignore"):
        shrink = np.where(residual == 0, 0.0, eta * curvature)
        # log|1 − ηλ|, keeping the digits of a tiny ηλ; a factor of 0 becomes a negligible one.
        log_factor = np.where(shrink < 1, np.log1p(-shrink), np.log(shrink - 1)).clip(-700, 700)

    def squared_powers(t: Indices) -> Matrix:
        # Flushed to 0 well before the subnormal numbers, which are slow.
        exponent = 2 * t[:, None] * log_factor
        return np.exp(exponent, out=np.zeros_like(exponent), where=exponent > -150)

    def rows(steps: Indices) -> Rows:
        exponent = steps[:, None] * log_factor
        grown = np.expm1(exponent)
        flipped = (shrink > 1) & (steps[:, None] % 2 == 1)
        left = np.where(flipped, -1.0, 1.0) * np.exp(exponent) * residual
        # 1 + f + f² + … over t terms, which is (1 − fᵗ)/(1 − f).
        terms = np.where(shrink > 0, np.where(flipped, 2 + grown, -grown) / shrink, steps[:, None])
        theta = start - (eta * terms * residual) @ pull
        theta[steps == 0] = start
        none = np.zeros_like(theta)
        return Rows(steps, theta, weight * (left * left).sum(axis=1), left @ pull, none, none)

    def take(first: int, size: int) -> Block:
        # f²⁽ᵃ⁺ᵇ⁾ = f²ᵃ·f²ᵇ turns the sum over the axes into one small matrix product.
        side = int(np.sqrt(size)) if size > 64 else 1
        coarse = weight * residual**2 * squared_powers(np.arange(first, first + size, side))
        fine = squared_powers(np.arange(side)).T
        loss = (coarse @ fine).ravel()[:size]
        slope = np.sqrt(((2 * curvature * coarse) @ fine).ravel()[:size])
        loss[np.isnan(loss)] = np.inf  # a polynomial has no edge to its domain
        return Block(first, first + size - 1, np.arange(first, first + size), loss, slope, rows)

    return take
