"""The one local minimum that a quadratic in two coefficients, with p < 1, can have inside a quadrant.

Take x, y > 0, J = ax² + 2bxy + cy² − 2ux − 2vy + λ(x^p + y^p) and k = λp/2. At a local minimum y is the larger root
of ψ(y) = cy + k·y^(p − 1) = v − bx, and s(x) = ax + k·x^(p − 1) + by − u rises through 0. The slope s′ is concave,
so s rises on one interval only. Wherever x is, the signs of s′, s″ and s tell on which side that root must lie.
"""

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.kernels.compiling import kernel


@kernel
def _in_quadrant(a: float, b: float, c: float, u: float, v: float, lam: float, p: float) -> tuple[float, float]:
    """The local minimum, or (0, 0) if there is none that could be the global one."""
    k, det = lam * p / 2, a * c - b * b
    if det <= 0.0:
        return 0.0, 0.0
    # No coefficient of a global minimum is smaller than the size at which it would jump to 0.
    low, least_y = max((lam * (1 - p) / a) ** (1 / (2 - p)), 1e-300), (lam * (1 - p) / c) ** (1 / (2 - p))
    high, most_y = (u / a, v / c) if b >= 0.0 else ((c * u - b * v) / det, (a * v - b * u) / det)
    if high < low or most_y <= least_y:
        return 0.0, 0.0
    least_pull = c * least_y + k * least_y ** (p - 1) if least_y > 0.0 else 0.0
    x = high
    for turn in range(100):
        pull, rightwards, newton = v - b * x, b < 0.0, 0.0
        if pull > least_pull:
            y, push_y, rise_y = pull / c, 0.0, c
            for _ in range(50):  # ψ is convex, so Newton's method falls onto the root.
                push_y = k * y ** (p - 1)
                rise_y = c - (1 - p) * push_y / y
                move = (c * y + push_y - pull) / rise_y
                y -= move
                if move <= 1e-8 * y:
                    break
            push = k * x ** (p - 1)
            s, rise = a * x + push + b * y - u, a - (1 - p) * push / x - b * b / rise_y
            if rise <= 0.0:
                rightwards = push / x / x > (b / rise_y) ** 3 * push_y / y / y
            elif abs(s) <= 1e-9 * x * rise + 1e-15 * (a * x + abs(u)):
                return x, y
            else:
                rightwards, newton = s < 0.0, x - s / rise
        low, high = (x, high) if rightwards else (low, x)
        if high <= low * (1 + 1e-10):
            break
        x = newton if low < newton < high and turn < 40 else np.sqrt(low) * np.sqrt(high)
    return 0.0, 0.0


@kernel
def off_axis_minima(G: Floats, c: Floats, lambdas: Floats, p: float, w: Floats) -> None:
    """Write in w[:, k] the minima of wᵀG[k]w − 2c[k]ᵀw + λ[k]·Σ|w_j|^p that have no zero, and 0 in place of the rest.

    They can lie only in the quadrant of c and in that of the unpenalised fit.
    """
    for k in range(len(lambdas)):
        first, second = np.sqrt(G[k, 0, 0]), np.sqrt(G[k, 1, 1])
        # Units that balance the two features keep the products within range, whatever the data's scale.
        unit = first * second
        a, b, d, u, v = first / second, G[k, 0, 1] / unit, second / first, c[k, 0] / unit, c[k, 1] / unit
        for side in range(2):
            across, up = np.sign(d * u - b * v if side else u), np.sign(a * v - b * u if side else v)
            if unit > 0.0 and across * up != 0.0 and not (side and across * u > 0.0 and up * v > 0.0):
                x, y = _in_quadrant(a, across * up * b, d, across * u, up * v, lambdas[k] / unit, p)
                w[side, k, 0], w[side, k, 1] = across * x, up * y
