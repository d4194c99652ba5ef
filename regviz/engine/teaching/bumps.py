"""A loss with a second valley, for which the slope at zero no longer tells where the lowest point is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine.arrays import Floats
from regviz.engine.penalties import Penalty

SLOPE_AT_ZERO = -0.5
_SEARCHED = np.concatenate([np.geomspace(1e-300, 1e-3, 60), np.linspace(2e-3, 3, 600)])


@dataclass(frozen=True)
class BumpyLoss:
    """R(x) = 3 − x/2 + x²/4 − depth·exp(−6(x − 2)²): a parabola with a pit at x = 2."""

    depth: float

    def _pit(self, x: Floats) -> Floats:
        return self.depth * np.exp(-6 * (x - 2) ** 2)

    def value(self, x: ArrayLike) -> Floats:
        x = np.asarray(x, dtype=float)
        return 3 + SLOPE_AT_ZERO * x + x**2 / 4 - self._pit(x)

    def slope(self, x: Floats) -> Floats:
        return SLOPE_AT_ZERO + x / 2 + 12 * (x - 2) * self._pit(x)

    def minima(self, penalty: Penalty, lam: float) -> Floats:
        """Every local minimum of R + λ·pen, the lowest first. R falls to the right, so none is negative."""

        def rises(x: Floats) -> np.ndarray:
            with np.errstate(over="ignore"):
                return self.slope(x) + lam * penalty.derivative(x) >= 0

        rising = rises(_SEARCHED)
        turns = np.flatnonzero(~rising[:-1] & rising[1:])
        low, high = _SEARCHED[turns], _SEARCHED[turns + 1]
        for _ in range(36):
            middle = np.sqrt(low) * np.sqrt(high)
            past = rises(middle)
            low, high = np.where(past, low, middle), np.where(past, middle, high)
        if rising[0] or (lam > 0 and not penalty.convex):
            high = np.append(0.0 if penalty.makes_zeros else _SEARCHED[0], high)
        return high[np.argsort(self.value(high) + lam * penalty.value(high), kind="stable")]
