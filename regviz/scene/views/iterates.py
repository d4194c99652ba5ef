"""Descent, step by step: each coefficient against the step, and the latest update written out."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.teaching.descent import Walk, descend
from regviz.scene.catalog.demonstrations import STEPS
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span, survey
from regviz.scene.state import State, is_zero
from regviz.scene.views.budget import drawable
from regviz.scene.views.geometry import frame_box
from regviz.scene.views.regions import feature_ranks
from regviz.scene.words import number

SETTLED = 2e-3
"""A share of the plot's height."""


@dataclass(frozen=True, eq=False)
class Iterates:
    names: tuple[str, ...]
    ranks: tuple[int, ...]
    y_range: Span
    w: np.ndarray
    """The start, and the point after each step taken so far."""
    fitted: np.ndarray
    rule: str
    updates: tuple[str, ...]
    """For each coefficient, `rule` in the numbers of the latest step."""
    diverges: bool
    caption: str


def build(state: State) -> Iterates:
    pair, demo, extent = list(state.pair), state.scene.demo, survey(state.model)
    start = _start(state)
    walk = _walk(state.model, state.penalty, state.lam, state.pair, start, demo.rate, demo.method, state=state)
    low, high = min(*start, *extent.low[pair]), max(*start, *extent.high[pair])
    margin = 0.2 * drawable(high - low)
    y_range = low - margin, high + margin / 2
    if len(pair) == 2:
        box = frame_box(state.model, state.pair)
        y_range = min(box.min(), low - margin / 4), max(box.max(), high + margin / 4)
    w, names = walk.w[: demo.step + 1], tuple(state.model.names[j] for j in pair)
    return Iterates(
        names=names,
        ranks=feature_ranks(state),
        y_range=y_range,
        w=w,
        fitted=state.solution.w[pair],
        rule=_rule(state),
        updates=tuple(_update(state, walk, len(w) - 1, j) for j in range(len(pair))),
        diverges=walk.diverges,
        caption=_caption(state, walk, w, names, SETTLED * 5 * margin),
    )


def _start(state: State) -> tuple[float, ...]:
    if state.scene.demo.start is not None:
        return state.scene.demo.start[: len(state.pair)]
    if len(state.pair) == 1:
        extent = survey(state.model)
        return (1.5 * float(extent.low[0] + extent.high[0]) or 1.0,)
    box = frame_box(state.model, state.pair)
    return tuple(float(f"{value:.2g}") for value in box[0] + (0.14, 0.8) * (box[1] - box[0]))


@remembered
def _walk(
    model: Model,
    penalty: Penalty,
    lam: float,
    pair: tuple[int, ...],
    start: tuple[float, ...],
    rate: float,
    method: str,
    *,
    state: State,
) -> Walk:
    loss = model.problem.slice(state.solution.w, state.solution.b, pair)
    return descend(loss, penalty, lam, np.array(start, dtype=float), rate, method == "proximal", STEPS)


def _rule(state: State) -> str:
    penalty, symbol = state.penalty, state.scene.symbol
    if state.lam == 0:
        return "w − η R′"
    if state.scene.demo.method == "proximal":
        if penalty.is_lasso:
            return f"w − η R′, moved η{symbol} towards 0 but not past it"
        return f"(w − η R′) / (1 + 2η{symbol})" if penalty.is_ridge else "prox(w − η R′)"
    if penalty.is_ridge:
        return f"(1 − 2η{symbol}) w − η R′"
    return f"w − η (R′ + {symbol} {'sign w' if penalty.is_lasso else 'pen′(w)'})"


def _bracketed(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _update(state: State, walk: Walk, step: int, j: int) -> str:
    """The arithmetic of the step that led to row `step` of the walk."""
    if step == 0:
        return f"{number(walk.w[0, j])} at the start"
    penalty, lam, rate = state.penalty, state.lam, state.scene.demo.rate
    before, slope, after = walk.w[step - 1, j], walk.slopes[step - 1, j], number(walk.w[step, j])
    downhill = f"{number(before)} − {rate:.3g} × {_bracketed(slope)}"
    if lam == 0:
        return f"{downhill} = {after}"
    if state.scene.demo.method == "proximal":
        return f"{downhill} = {number(before - rate * slope)}, then {after}"
    if penalty.is_ridge:
        return f"{number(1 - 2 * rate * lam)} × {_bracketed(before)} − {rate:.3g} × {_bracketed(slope)} = {after}"
    pull = lam * float(penalty.derivative(before))
    return f"{number(before)} − {rate:.3g} × ({number(slope)} {'−' if pull < 0 else '+'} {number(abs(pull))}) = {after}"


def _caption(state: State, walk: Walk, w: np.ndarray, names: tuple[str, ...], near: float) -> str:
    rate, step, pair = state.scene.demo.rate, len(w) - 1, list(state.pair)
    if walk.diverges:
        limit = walk.rate_limit
        advice = f"Keep η below {number(limit)}." if limit is not None and rate > limit else "Lower η."
        return f"η = {rate:.3g} diverges: the overshoot keeps growing. {advice}"
    if step == 0:
        return "No step has been taken yet."
    zero, gap = is_zero(state.solution)[pair], float(np.abs(w[-1] - state.solution.w[pair]).max())
    crossings = (np.diff(np.sign(w[-16:]), axis=0) != 0).sum(axis=0)
    strides = np.diff(w[-3:], axis=0)
    for j, name in enumerate(names):
        if zero[j] and state.lam > 0 and state.scene.demo.method == "gradient" and crossings[j] > 1:
            return f"Step {step}: {name} chatters. It should be 0, but keeps stepping across."
        if zero[j] and w[-1, j] == 0 and not walk.w[step:, j].any():
            landed = np.flatnonzero(np.append(1, w[:, j]))[-1]
            return f"Step {step}: {name} has been exactly 0 since step {landed}, and stays there."
    if gap <= near:
        return f"Step {step}: settled on the fit."
    if not state.penalty.convex and np.abs(strides[-1]).max() < 1e-3 * near:
        return f"Step {step}: all but stopped, {number(gap, 2)} from the fit. For p below 1, descent can get stuck."
    overshoots = len(strides) == 2 and strides[0] @ strides[1] < 0
    return f"Step {step}: {'overshooting, and ' if overshoots else ''}still {number(gap, 2)} from the fit."
