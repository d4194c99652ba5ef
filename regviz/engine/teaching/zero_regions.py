"""Where the minimum m of R(w) = (w − m)ᵀG(w − m) must lie for the penalised fit to have a zero.

In terms of c = Gm, J(w) = wᵀGw − 2c·w + λ Σ pen(w_j) plus a constant. If w₂ = 0, then c₁ alone fixes w₁, and the
c₂ for which that point beats all others form one interval. Sweeping c₁ sweeps out the region.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.penalties import Penalty

_OUTWARD = np.sinh(np.linspace(0, 3.5, 61)) / np.sinh(3.5)


@dataclass(frozen=True, eq=False)
class ZeroRegion:
    """The values of m between the lines `low` and `high`. They coincide if the penalty has no corner."""

    low: Floats
    high: Floats
    closed: np.ndarray
    """Where the region is pinched off, which only p < 1 does."""

    @property
    def outline(self) -> Floats:
        return np.vstack([self.low, self.high[::-1]])

    @property
    def edges(self) -> Floats:
        """Both lines, broken by rows of NaN, with no needless points along a straight stretch."""
        hidden = self.closed & np.roll(self.closed, 1) & np.roll(self.closed, -1)
        low, high = (np.where(hidden[:, None], np.nan, line) for line in (self.low, self.high))
        points = np.vstack([low, [np.nan, np.nan], high])
        headings = np.arctan2(*np.diff(points, axis=0).T)
        return points[np.concatenate([[True], ~(np.abs(np.diff(headings)) < 1e-7), [True]])]


def zero_region(G: Floats, penalty: Penalty, lam: float, j: int, reach: float) -> ZeroRegion:
    """The region in which w_j is exactly 0, as far as |m| ≤ reach. G must be invertible."""
    order = [1 - j, j]
    G = G[np.ix_(order, order)]
    limits = 1.1 * reach * np.abs(G).sum(axis=1)
    # The edges bend where the other coefficient leaves zero.
    bend = min(penalty.zero_threshold(lam, 2 * G[0, 0]) / 2, limits[0])
    half = np.unique(np.concatenate([limits[0] * _OUTWARD, np.minimum(bend * np.linspace(0, 2, 25), limits[0])]))
    c1 = np.concatenate([-half[:0:-1], half])
    high = largest_c2(G, penalty, lam, c1)
    low = -high[::-1]  # J is unchanged when c and w both change sign.
    closed = low > high + 1e-9 * limits[1]
    low, high = (np.clip(np.where(closed, (low + high) / 2, edge), -limits[1], limits[1]) for edge in (low, high))
    low, high = (np.linalg.solve(G, np.array([c1, edge]))[order].T for edge in (low, high))
    return ZeroRegion(low, high, closed)


def largest_c2(G: Floats, penalty: Penalty, lam: float, c1: Floats) -> Floats:
    """For each c₁, the largest c₂ at which no w with w₂ > 0 beats the best w with w₂ = 0.

    A convex penalty is decided by the slope at w₂ = 0. Otherwise it is the least of (F(w₂) − F(0)) / 2w₂, where
    F(w₂) is J without its c₂ term, minimised over w₁.
    """
    step = lam / (2 * G[0, 0])
    if penalty.convex or lam == 0:
        return G[0, 1] * penalty.prox(c1 / G[0, 0], step) + lam * penalty.form[0] / 2

    def cost(w1: Floats | float, w2: Floats) -> Floats:
        quadratic = w1 * (G[0, 0] * w1 + 2 * G[0, 1] * w2 - 2 * c1[:, None]) + G[1, 1] * w2**2
        return quadratic + lam * (penalty.value(w1) + penalty.value(w2))

    def best_w1(w2: Floats) -> Floats:
        return penalty.prox((c1[:, None] - G[0, 1] * w2) / G[0, 0], step)

    def replacing(w2: Floats) -> Floats:
        return (cost(0.0, w2) - at_zero) / (2 * w2)

    def joining(w2: Floats) -> Floats:
        w1 = best_w1(w2)
        return np.where(w1 == 0, np.inf, (cost(w1, w2) - at_zero) / (2 * w2))

    at_zero = cost(best_w1(np.zeros(1)), np.zeros(1))
    # A rival's w₂ is no smaller than its jump from zero. Either it takes w₁'s place or it joins w₁.
    p, unexplained = penalty.p, 1 - G[0, 1] ** 2 / (G[0, 0] * G[1, 1])
    jump = max((lam * (1 - p) / G[1, 1]) ** (1 / (2 - p)), 1e-100)
    farthest = 2 * jump / unexplained ** (1 / (2 - p)) + 2 * np.abs(c1) / np.sqrt(G[0, 0] * G[1, 1])
    return np.minimum(_least(replacing, 0.9 * jump, farthest), _least(joining, 0.9 * jump, farthest))


def _least(function: Callable[[Floats], Floats], low: float, high: Floats) -> Floats:
    """Each row's least value between `low` and its own `high`, from ever finer geometric grids."""
    spacing, rows = np.log(high / low)[:, None] / 15, np.arange(len(high))
    tries = low * np.exp(spacing * np.arange(16))
    for _ in range(3):
        spacing = spacing / 3
        tries = tries[rows, function(tries).argmin(axis=1), None] * np.exp(spacing * np.arange(-2, 3))
    return function(tries).min(axis=1)
