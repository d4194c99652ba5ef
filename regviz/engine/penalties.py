"""The penalty in J(w, b) = R(w, b) + λ Σ pen(w_j)."""

from dataclasses import dataclass
from numbers import Real
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine.arrays import Floats
from regviz.errors import InputError

MAX_P = 4.0
Amount = TypeVar("Amount", float, Floats)


def soft_threshold(z: ArrayLike, amount: ArrayLike) -> Floats:
    """sign(z) · max(|z| − amount, 0): move towards zero by `amount`, and stop there."""
    return np.sign(z) * np.maximum(np.abs(z) - np.asarray(amount), 0.0) + 0.0  # Adding 0 turns −0 into 0.


@dataclass(frozen=True)
class Penalty:
    """pen(w) = |w|^p, or the elastic net mix·|w| + (1 − mix)·w² when `mix` is given.

    p = 1 is the lasso, p = 2 is ridge, and p = 0 counts non-zeros.
    """

    p: float = 1.0
    mix: float | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.p, Real) and 0 <= self.p <= MAX_P):
            raise InputError(f"p must be a number from 0 to {MAX_P:g}, not {self.p!r}.")
        if self.mix is not None and not (isinstance(self.mix, Real) and 0 <= self.mix <= 1):
            raise InputError(f"mix must be a number from 0 to 1, not {self.mix!r}.")

    @property
    def form(self) -> tuple[float, float]:
        """(kink, power) in pen(w) = kink·|w| + (1 − kink)·|w|^power, which covers every penalty."""
        if self.mix is not None:
            return float(self.mix), 2.0
        return (1.0, 2.0) if self.p == 1 else (0.0, float(self.p))

    @property
    def is_lasso(self) -> bool:
        return self.form[0] == 1

    @property
    def is_ridge(self) -> bool:
        return self.form == (0, 2)

    @property
    def convex(self) -> bool:
        return self.form[1] > 1

    @property
    def makes_zeros(self) -> bool:
        """Whether the penalty has a corner at 0, which holds coefficients at exactly 0."""
        return self.form[0] > 0 or not self.convex

    def value(self, w: ArrayLike) -> Floats:
        """pen(w), elementwise."""
        size = np.abs(np.asarray(w, dtype=float))
        if self.mix is not None:
            return self.mix * size + (1 - self.mix) * size**2
        return np.sign(size) if self.p == 0 else size**self.p

    def derivative(self, w: ArrayLike) -> Floats:
        """pen′(w) = sign(w) · p|w|^(p − 1), elementwise, and 0 at w = 0."""
        w = np.asarray(w, dtype=float)
        kink, power = self.form
        size = np.where(w == 0, 1.0, np.abs(w))
        return np.sign(w) * (kink + (1 - kink) * power * size ** (power - 1))

    def curvature(self, w: ArrayLike) -> Floats:
        """pen″(w) = p(p − 1)|w|^(p − 2), elementwise, for w ≠ 0."""
        kink, power = self.form
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            return (1 - kink) * power * (power - 1) * np.abs(np.asarray(w, dtype=float)) ** (power - 2)

    def prox(self, z: ArrayLike, step: ArrayLike) -> Floats:
        """The x that minimises ½(x − z)² + step·pen(x), elementwise. The global minimiser, for p < 1 too."""
        kink, power = self.form
        z, step = np.asarray(z, dtype=float), np.asarray(step, dtype=float)
        if power == 2:
            return soft_threshold(z, step * kink) / (1 + 2 * step * (1 - kink))
        # Other powers have no closed form, and numba is slow to import.
        from regviz.engine.kernels.coordinate import prox_each

        z, step = np.broadcast_arrays(z, step)
        return prox_each(z.flatten(), step.flatten(), power).reshape(z.shape)[()]

    def zero_threshold(self, lam: Amount, curvature: Amount | float) -> Amount:
        """The largest |R′(0)| at which 0 minimises R(x) + λ·pen(x), for a parabola R with R″ = `curvature`.

        It is λ for the lasso, λ·mix for the elastic net and 0 for p > 1. For p < 1 the minimum jumps
        from 0 to x = (2λ(1 − p) / R″)^(1 / (2 − p)) when |R′(0)| reaches R″·x·(2 − p) / (2 − 2p).
        """
        kink, p = self.form
        if self.convex:
            return lam * kink
        return (2 - p) / (2 - 2 * p) * (2 * lam * (1 - p)) ** (1 / (2 - p)) * curvature ** ((1 - p) / (2 - p))


LASSO = Penalty(1.0)
RIDGE = Penalty(2.0)
