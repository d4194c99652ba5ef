"""Path: every coefficient against λ, or against another measure of how free the fit is."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.engine.penalties import LASSO, Penalty
from regviz.engine.solver import Trace
from regviz.errors import InputError, Progress, ignore_progress
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span, survey
from regviz.scene.state import State, is_zero
from regviz.scene.words import penalty_name, sentence_case

MAX_LINES = 60
STRAIGHT = 3e-4
"""How far a drawn line may stray from its samples, as a share of its height: well under a pixel."""
COMPARED_UP_TO = 5
COUNTING = "Counting degrees of freedom"


@dataclass(frozen=True, eq=False)
class Lines:
    """`w` has a column for each of `features`. Rows of NaN in `x` and `w` break the lines at jumps."""

    features: np.ndarray
    x: np.ndarray
    w: np.ndarray
    lambdas: np.ndarray
    """With `positions` and `counts`: the path's samples, without the breaks."""
    positions: np.ndarray
    counts: np.ndarray
    omitted: int
    points: tuple[np.ndarray, ...]
    """Each line as it is drawn, without the samples that lie on a straight stretch."""


@dataclass(frozen=True, eq=False)
class Path:
    axis: str
    x_range: Span
    y_range: Span
    lines: Lines
    comparison: Lines | None
    ranks: dict[int, int]
    """Each drawn feature's place among the data's largest, which picks its colour whatever the penalty."""
    position: float
    fitted: np.ndarray
    zero: np.ndarray
    """With `fitted`: the current fit, for each of the lines' features."""
    caption: str

    def lambda_at(self, position: float) -> float:
        """The λ at a place on an axis other than λ's own; those all fall as λ rises."""
        rising = np.maximum.accumulate(self.lines.positions[::-1])
        return float(np.interp(position, rising, self.lines.lambdas[::-1]))


def build(state: State) -> Path:
    model, scene, axis = state.model, state.scene, state.scene.path_axis
    trace = state.trace(state.penalty)
    selected = state.selected if len(model.names) > MAX_LINES else 0
    lines = _lines(model, state.penalty, trace, axis, selected, positions=_along(state, state.penalty))
    compared = len(model.names) <= COMPARED_UP_TO if scene.path_comparison is None else scene.path_comparison
    comparison = None
    if compared:
        other, features = state.comparison, tuple(lines.features)
        comparison = _lines(model, other, state.trace(other), axis, 0, features, positions=_along(state, other))
    if axis == "lambda":
        low, high = np.log10(state.lambda_range)
        x_range, position = (low, high), float(np.log10(state.lam)) if state.lam else -np.inf
    else:
        x_range = (0.0, _widest(model, axis))
        fit = state.solution
        now = replace(trace, lambdas=np.array([fit.lam]), w=fit.w[None], b=np.array([fit.b]))
        position = float(_positions(model, state.penalty, now, axis)[0])
    extent = survey(model)
    low, high = float(extent.low.min()), float(extent.high.max())
    margin = 0.08 * (high - low) or 1.0
    return Path(
        axis=axis,
        x_range=x_range,
        y_range=(low - margin, high + margin),
        lines=lines,
        comparison=comparison,
        ranks=_ranks(model, lines),
        position=position,
        fitted=state.solution.w[lines.features],
        zero=is_zero(state.solution)[lines.features],
        caption=_caption(state, trace, lines, compared),
    )


@remembered
def _lines(
    model: Model,
    penalty: Penalty,
    trace: Trace,
    axis: str,
    selected: int,
    features: tuple[int, ...] = (),
    *,
    positions: np.ndarray,
) -> Lines:
    drawn, omitted = survey(model).prominent, 0
    if features:
        drawn = np.array(features)
    elif len(drawn) > MAX_LINES:
        sizes = np.zeros(len(drawn))
        sizes[trace.used] = np.abs(trace.compact).sum(axis=0)
        keep = np.union1d(np.argsort(-sizes, kind="stable")[:MAX_LINES], [selected])
        drawn, omitted = drawn[np.isin(drawn, keep)], int(np.count_nonzero(sizes) - np.count_nonzero(sizes[keep]))
    breaks = np.flatnonzero(trace.jumps) + 1
    # Without a threshold no coefficient is ever 0, even where it has underflowed.
    counts = (
        np.count_nonzero(trace.compact, axis=1) if penalty.makes_zeros else np.full(len(positions), len(trace.used))
    )
    x, w = np.insert(positions, breaks, np.nan), np.insert(trace.w[:, drawn], breaks, np.nan, axis=0)
    bends, points = _bends(x, w).T, np.stack(np.broadcast_arrays(x, w.T), axis=2)
    return Lines(
        features=drawn,
        points=tuple(line[bent] for line, bent in zip(points, bends, strict=True)),
        x=x,
        w=w,
        lambdas=trace.lambdas,
        positions=positions,
        counts=counts,
        omitted=omitted,
    )


def _bends(x: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Which samples to keep. Every other one goes if it is on its neighbours' chord, then every other one left."""
    keep, tolerance = np.ones(w.shape, dtype=bool), STRAIGHT * np.nanmax(np.abs(w), axis=0)
    straight = np.ones((len(x) - 1, w.shape[1]), dtype=bool)
    for step in (1, 2, 4, 8, 16, 32):
        middle = np.arange(step, len(x) - step, 2 * step)
        before, here, after = w[middle - step], w[middle], w[middle + step]
        with np.errstate(invalid="ignore", divide="ignore"):
            share = (x[middle] - x[middle - step]) / (x[middle + step] - x[middle - step])
            on_chord = np.abs(before + share[:, None] * (after - before) - here) <= tolerance
        at_knot = (here == 0) & ((before != 0) | (after != 0))
        straight = on_chord & ~at_knot & straight[::2][: len(middle)] & straight[1::2][: len(middle)]
        keep[middle] = ~straight
    return keep


@remembered
def _ranks(model: Model, lines: Lines) -> dict[int, int]:
    rank = np.argsort(survey(model).prominent)
    return {int(j): int(rank[j]) for j in lines.features}


def _along(state: State, penalty: Penalty) -> np.ndarray:
    """Where each sample of a penalty's path lies on the axis."""
    arguments = penalty, state.trace(penalty), state.scene.path_axis
    # Each sample's degrees of freedom take a matrix inverse.
    if arguments[2] != "freedom" or not penalty.convex or penalty.is_lasso or len(state.model.names) <= MAX_LINES:
        return _known_positions(state.model, *arguments)
    if (positions := state.study(COUNTING, _positions, *arguments)) is None:
        raise InputError(f"{COUNTING}…")
    return positions


def _positions(
    model: Model,
    penalty: Penalty,
    trace: Trace,
    axis: str,
    progress: Progress = ignore_progress,
    publish: object = None,
) -> np.ndarray:
    if axis == "lambda":
        return np.log10(trace.lambdas)
    if axis == "freedom":
        return np.asarray(model.course(penalty).solver.degrees_of_freedom(trace, progress), dtype=float)
    return np.abs(trace.compact).sum(axis=1) / _unpenalised_norm(model)


_known_positions = remembered(_positions)


@remembered
def _unpenalised_norm(model: Model) -> float:
    solver = model.course(LASSO).solver
    free = solver.at(0.0)
    anchor = free if free.finite else solver.at(model.lambda_range[0])
    return float(np.abs(anchor.w).sum()) or 1.0


def _widest(model: Model, axis: str) -> float:
    most = min(len(model.names), model.problem.n_rows or len(model.names))
    return 1.02 * (most if axis == "freedom" else 1)


def _caption(state: State, trace: Trace, lines: Lines, compared: bool) -> str:
    penalty, name = state.penalty, penalty_name(state.penalty)
    if not penalty.makes_zeros:
        text = f"{name}: coefficients shrink, but never stay at zero"
    elif penalty.convex:
        text = f"{name}: coefficients reach exactly zero, one by one"
    else:
        text = f"{name}: coefficients jump to zero, where the lines break"
    if np.any(trace.local):
        text += " (local minima)"
    text += "." if np.all(trace.converged) else ". Some fits did not converge."
    if compared:
        contrast = ", which reaches zero" if state.comparison.makes_zeros else ", which only approaches it"
        differs = state.comparison.makes_zeros != penalty.makes_zeros
        text += f" Dashed: {penalty_name(state.comparison)}{contrast if differs else ''}."
    if lines.omitted:
        text += f" {lines.omitted:,} smaller lines are not drawn."
    return sentence_case(text)
