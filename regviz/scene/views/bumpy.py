"""A bumpy loss: a made-up R with two valleys, where zero can be a minimum without being the lowest."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.teaching.bumps import SLOPE_AT_ZERO, BumpyLoss
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import number, told_apart

X_RANGE, Y_RANGE = (-1.0, 3.2), (-0.3, 6.0)
SAMPLES = np.unique(np.concatenate([np.arange(-75, 201) / 50, np.outer([-1, 1], [1e-9, 1e-3, 5e-3]).ravel()]))


@dataclass(frozen=True, eq=False)
class Bumpy:
    role: Role
    loss: np.ndarray
    objective: np.ndarray
    minima: np.ndarray
    """Points on `objective`, the lowest first."""
    caption: str


def build(state: State) -> Bumpy:
    loss, penalty, lam = BumpyLoss(state.scene.demo.pit), state.penalty, state.lam

    def on_objective(x: np.ndarray) -> np.ndarray:
        return np.column_stack([x, loss.value(x) + lam * penalty.value(x)])

    minima, objective = loss.minima(penalty, lam), on_objective(SAMPLES)
    if penalty == Penalty(0.0) and lam > 0:
        objective[SAMPLES == 0] = np.nan
    line = np.column_stack([SAMPLES, loss.value(SAMPLES)])
    return Bumpy(role_of(penalty), line, objective, on_objective(minima), _caption(state, minima))


def _caption(state: State, minima: np.ndarray) -> str:
    lowest = "a tiny x" if minima[0] < 1e-200 else f"x = {number(minima[0])}"
    if minima[0] == 0:
        text = "zero is a minimum, and no other is lower."
    elif 0 in minima:
        text = f"zero is a minimum, but only a local one: the lowest point is at {lowest}."
    else:
        text = f"zero is not a minimum. The lowest point is at {lowest}."
    if not state.penalty.is_lasso:
        return f"On this made-up loss, {text}"
    held, pull = told_apart(state.lam, -SLOPE_AT_ZERO)
    return f"On this made-up loss, {state.scene.symbol} = {held} {'≥' if 0 in minima else '<'} |R′(0)| = {pull}: {text}"
