"""Gradient descent on J = R + λ·pen, with a learning rate η.

gradient step    w ← w − η (R′(w) + λ·pen′(w))
proximal step    w ← prox(w − η R′(w)), where prox(z) minimises ½(x − z)² + ηλ·pen(x)
"""

import math
from dataclasses import dataclass

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.penalties import Penalty
from regviz.engine.slices import Slice

RUNAWAY = 1e30


@dataclass(frozen=True, eq=False)
class Walk:
    """Row k of `w` is the point after k steps, and row k of `slopes` is R′ there. A runaway walk is cut short."""

    w: Floats
    slopes: Floats
    diverges: bool
    rate_limit: float | None
    """The rate above which steps far from the minimum overshoot by more each time, where there is such a constant."""


def descend(loss: Slice, penalty: Penalty, lam: float, start: Floats, rate: float, proximal: bool, steps: int) -> Walk:
    points, slopes = [start], [loss.gradient(start)]
    for _ in range(steps):
        w = points[-1] - rate * slopes[-1]
        with np.errstate(over="ignore", invalid="ignore"):
            w = penalty.prox(w, rate * lam) if proximal else w - rate * lam * penalty.derivative(points[-1])
        if not np.abs(w).max() < RUNAWAY:
            break
        points.append(w)
        slopes.append(loss.gradient(w))
    limit = rate_limit(loss, penalty, lam, proximal)
    diverges = len(points) <= steps
    if not diverges and limit is not None and rate > limit * (1 + 1e-12):
        # Past the limit, a corner of the penalty can still catch and hold a walk that starts near it.
        strides = np.abs(np.diff(points[-4:], axis=0)).max(axis=1)
        diverges = bool(strides[2] > strides[0] > 0 or penalty.is_ridge or lam == 0) and bool(strides[2] > 0)
    return Walk(np.array(points), np.array(slopes), diverges, limit)


def rate_limit(loss: Slice, penalty: Penalty, lam: float, proximal: bool) -> float | None:
    """2 / L, for the largest curvature L. A w² term adds its 2λ to L in a gradient step, and damps a proximal one."""
    kink, power = penalty.form
    if power > 2 and lam > 0:
        return None
    steepest = float(np.linalg.eigvalsh(loss.hessian(0.0))[-1]) if loss.quadratic else 0.0
    if power == 2:
        steepest += 2 * lam * (1 - kink) * (-1 if proximal else 1)
    return 2 / steepest if steepest > 0 and math.isfinite(2 / steepest) else None
