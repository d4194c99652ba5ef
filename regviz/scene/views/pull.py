"""Penalties: each pen(w) beside its derivative, which is how hard it pulls a coefficient towards zero."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.scene.state import Role, State, role_of

REACH = 1.6
_RIGHT = np.concatenate([[1e-12], 2 * REACH * np.linspace(0.01, 1, 90) ** 2])
SAMPLES = np.concatenate([-_RIGHT[::-1], [0.0], _RIGHT])


@dataclass(frozen=True, eq=False)
class Shape:
    """A line is broken at w = 0 if it jumps there."""

    role: Role
    current: bool
    names: tuple[str, str]
    """Of the penalty and of its derivative."""
    value: np.ndarray
    derivative: np.ndarray
    counts: bool


@dataclass(frozen=True, eq=False)
class Pull:
    shapes: tuple[Shape, ...]
    caption: str


def build(state: State) -> Pull:
    shapes = tuple(_shape(penalty, penalty == state.penalty) for penalty in state.penalties)
    return Pull(shapes, _caption(state.penalty, state.scene.symbol))


def _shape(penalty: Penalty, current: bool) -> Shape:
    counts, at_zero = penalty == Penalty(0.0), SAMPLES == 0
    names = {0.0: ("[w ≠ 0]", "0"), 1.0: ("|w|", "sign w"), 2.0: ("w²", "2w")}.get(penalty.p, ("|w|ᵖ", "slope of |w|ᵖ"))
    return Shape(
        role=role_of(penalty),
        current=current,
        names=names if penalty.mix is None else ("elastic net", "elastic net"),
        value=np.column_stack([SAMPLES, np.where(at_zero & counts, np.nan, penalty.value(SAMPLES))]),
        derivative=np.column_stack(
            [SAMPLES, np.where(at_zero & penalty.makes_zeros, np.nan, penalty.derivative(SAMPLES))]
        ),
        counts=counts,
    )


def _caption(penalty: Penalty, symbol: str) -> str:
    if penalty.is_lasso or penalty.is_ridge:
        return f"L1 pulls with {symbol} at any distance from zero. L2 pulls with 2{symbol}|w|, which fades on the way."
    if penalty.mix is not None:
        return f"The elastic net’s pull grows with |w| as L2’s does, but never falls below {symbol}·mix."
    if penalty.p == 0:
        return "The count is flat everywhere except at zero, so its slope gives no hint of which way to go."
    if penalty.convex:
        return "For any p above 1 the pull fades to nothing at zero."
    return "For p below 1 the pull grows without limit near zero, and spares large coefficients."
