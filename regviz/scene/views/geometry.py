"""Geometry: the loss's contours over two coefficients, each penalty's ball, and where they touch."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from regviz.engine.contours import GridContours
from regviz.engine.geometry import Ellipses, ball
from regviz.engine.parallel import side_by_side
from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.engine.slices import GRID_ROWS, LogisticSlice
from regviz.engine.solver import Solution, Trace
from regviz.errors import InputError, Progress
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span, survey
from regviz.scene.sources import Sandbox
from regviz.scene.state import Role, State, is_zero, role_of
from regviz.scene.words import number, penalty_name, sentence_case

RINGS = np.arange(1, 10) ** 1.3
SANDBOX_BOX = np.array([[-1.5, -1.6], [3.4, 2.3]])
FAR = 40
"""Unbounded shapes end this many widths of the picture away."""


@dataclass(frozen=True, eq=False)
class Trail:
    """Where a solution goes as λ rises. Rows of NaN break `line` at jumps, which `leaps` joins up in the same way."""

    line: np.ndarray
    leaps: np.ndarray
    lambdas: np.ndarray
    budgets: np.ndarray


@dataclass(frozen=True, eq=False)
class Touch:
    """One penalty's solution, with the ball and the contour that meet there."""

    penalty: Penalty
    role: Role
    name: str
    current: bool
    lam: float
    budget: float
    point: np.ndarray
    readings: tuple[str, ...]
    ball: np.ndarray
    contour: np.ndarray
    trail: Trail | None
    dial: tuple[np.ndarray, np.ndarray] | None
    """Rising budgets, and the slider's λ that gives this ball each; None where the ball can't be dragged."""

    def lambda_through(self, point: np.ndarray) -> float:
        """The λ that brings the ball's edge to `point`, or as near as any λ can."""
        assert self.dial is not None
        budgets, lambdas = self.dial
        budget = float(self.penalty.value(point).sum())
        return 0.0 if budget > budgets[-1] * 1.001 else float(np.interp(budget, budgets, lambdas))


@dataclass(frozen=True, eq=False)
class Landscape:
    rings: list[np.ndarray]
    centre: np.ndarray | None
    valley: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Pane:
    landscape: Landscape
    touches: tuple[Touch, ...]


@dataclass(frozen=True, eq=False)
class Geometry:
    names: tuple[str, str]
    box: np.ndarray
    """The lower left and upper right corners of what is worth showing."""
    panes: tuple[Pane, ...]
    sliced: bool
    caption: str


def build(state: State) -> Geometry:
    if len(state.pair) < 2:
        raise InputError("Geometry needs two features, and this data has one.")
    box = frame_box(state.model, state.pair)
    whole = len(state.model.names) == 2 and state.problem.loss == "squared"
    groups = [state.penalties] if whole else [(state.penalty,), (state.comparison,)]
    reads_many_rows = state.problem.loss == "logistic" and state.problem.n_rows >= GRID_ROWS
    jobs = [partial(_pane, state, penalties, box, whole) for penalties in groups]
    panes = tuple(side_by_side(jobs, reads_many_rows))
    first, second = (state.model.names[j] for j in state.pair)
    return Geometry((first, second), box, panes, not whole, _caption(state, panes[0], whole))


@remembered
def frame_box(model: Model, pair: tuple[int, ...]) -> np.ndarray:
    """Holds the origin and both trails, with room behind the origin for the far side of the balls."""
    if isinstance(model.data, Sandbox) and len(model.names) == 2:
        minimum = np.array(model.data.minimum)
        return np.array([np.minimum(SANDBOX_BOX[0], 1.1 * minimum), np.maximum(SANDBOX_BOX[1], 1.1 * minimum)])
    extent = survey(model)
    low, high = extent.low[list(pair)], extent.high[list(pair)]
    size = float((high - low).max()) or 1.0
    opening = model.course(LASSO).solver.at(model.opening_lambda)
    if (centre := model.problem.slice(opening.w, opening.b, pair).minimum()) is not None:
        # As much of the opening contour as a modest widening allows.
        radius = 0.8 * np.abs(centre - opening.w[list(pair)]).max()
        low, high = np.clip(centre - radius, low - size / 2, low), np.clip(centre + radius, high, high + size / 2)
    return np.array([np.minimum(low - 0.12 * size, -0.62 * size), np.maximum(high + 0.12 * size, 0.62 * size)])


@remembered
def _whole_landscape(model: Model) -> tuple[Ellipses | GridContours, Landscape]:
    # With nothing held fixed, any fit gives the same slice.
    anywhere = model.course(RIDGE).solver.at(model.problem.lambda_top)
    return _landscape(model, RIDGE, anywhere.lam, (0, 1), fit=anywhere)


@remembered
def _landscape(
    model: Model, penalty: Penalty, lam: float, pair: tuple[int, ...], *, fit: Solution
) -> tuple[Ellipses | GridContours, Landscape]:
    """The slice through `fit`, which `penalty` and `lam` name."""
    box = frame_box(model, pair)
    loss = model.problem.slice(fit.w, fit.b, pair)
    width = float(np.ptp(box, axis=0).max())
    contours: Ellipses | GridContours
    if isinstance(loss, LogisticSlice):
        contours, spacing = GridContours(loss, fit.w[list(pair)], 3 * width), 0.03 * width**0.5
    else:
        contours, spacing = Ellipses(loss, FAR * width), width / 19
    return contours, Landscape(contours.rings(spacing * RINGS), contours.centre, contours.valley)


def _pane(state: State, penalties: tuple[Penalty, ...], box: np.ndarray, whole: bool, _: Progress) -> Pane:
    if whole:
        contours, landscape = _whole_landscape(state.model)
    else:
        fit = state.fit(penalties[0])
        contours, landscape = _landscape(state.model, penalties[0], fit.lam, state.pair, fit=fit)
    reach = FAR * float(np.abs(box).max())
    touches = []
    for penalty in penalties:
        fit = state.fit(penalty)
        point = fit.w[list(state.pair)]
        trail = _trail(state.model, penalty, state.trace(penalty), state.pair) if state.has_trace(penalty) else None
        touches.append(
            Touch(
                penalty=penalty,
                role=role_of(penalty),
                name=penalty_name(penalty),
                current=penalty == state.penalty,
                lam=np.inf if state.is_out_of_reach(penalty) else fit.lam,
                budget=float(penalty.value(point).sum()),
                point=point,
                readings=tuple("tiny" if fit.tiny[j] else number(fit.w[j]) for j in state.pair),
                ball=ball(penalty, point, reach),
                contour=contours.through(point),
                trail=trail,
                dial=_dial(state, penalty, trail),
            )
        )
    return Pane(landscape, tuple(touches))


@remembered
def _trail(model: Model, penalty: Penalty, trace: Trace, pair: tuple[int, ...]) -> Trail:
    points = trace.w[:, list(pair)]
    breaks = np.flatnonzero(trace.jumps)
    return Trail(
        line=np.insert(points, breaks + 1, np.nan, axis=0),
        leaps=np.hstack([points[breaks], points[breaks + 1], np.full((len(breaks), 2), np.nan)]).reshape(-1, 2),
        lambdas=trace.lambdas,
        budgets=penalty.value(points).sum(axis=1),
    )


def _dial(state: State, penalty: Penalty, trail: Trail | None) -> tuple[np.ndarray, np.ndarray] | None:
    """Only with two features does the ball shrink steadily with λ, so that its size names one λ."""
    counts = penalty.mix is None and penalty.p == 0
    if trail is None or len(state.model.names) != 2 or counts or not state.has_trace(state.penalty):
        return None
    lambdas = trail.lambdas
    if state.scene.compare == "loss" and penalty != state.penalty:
        current = state.trace(state.penalty)
        lambdas = np.interp(_losses(state.model, state.trace(penalty)), _losses(state.model, current), current.lambdas)
    # Past the first all-zero fit nothing changes, and a tiny ball should mean that λ, not the slider's end.
    end = np.count_nonzero(trail.budgets) + 1
    return trail.budgets[:end][::-1], lambdas[:end][::-1]


@remembered
def _losses(model: Model, trace: Trace) -> np.ndarray:
    return np.array([model.problem.value(w, b) for w, b in zip(trace.w, trace.b, strict=True)])


def skipped_budgets(state: State, trail: Trail) -> Span | None:
    """The budgets that the jump nearest to the current λ leaps over."""
    breaks = np.flatnonzero(state.trace(state.penalty).jumps)
    if not len(breaks):
        return None
    nearest = breaks[np.abs(np.log(trail.lambdas[breaks] / max(state.lam, 1e-300))).argmin()]
    return float(trail.budgets[nearest + 1]), float(trail.budgets[nearest])


def _caption(state: State, pane: Pane, whole: bool) -> str:
    touch, symbol = pane.touches[0], state.scene.symbol
    if not state.solution.finite:
        return "No finite fit exists: the classes are separable, so the loss falls for ever. A far point is drawn."
    if pane.landscape.valley is not None:
        return "These features are collinear: the loss is a valley, and its minimum, the dashed line, is not unique."
    if not whole:
        others = len(state.model.names) - 2
        held = {0: "the intercept stays", 1: "the other coefficient stays"}.get(others, f"the other {others:,} stay")
        return (
            f"A slice through each fit: {held} as fitted, so the centre moves with {symbol}. "
            "t is this pair’s share of the budget."
        )
    if state.lam == 0:
        return f"At {symbol} = 0 nothing is penalised, and every solution sits at the minimum of the loss."
    zeros = [name for name, zero in zip(state.model.names, is_zero(state.solution), strict=True) if zero]
    if state.penalty == Penalty(0.0):
        shape = ("the whole plane", "the two axes", "the origin")[len(zeros)]
        return f"p = 0 counts non-zeros, so there is no ball: a budget of {2 - len(zeros)} allows {shape}."
    shape = {"lasso": "the diamond", "ridge": "the circle", "other": f"the {touch.name} ball"}[touch.role]
    if len(zeros) == 2:
        text = f"{shape} has shrunk to a point: both coefficients are exactly 0."
    elif zeros and state.penalty.makes_zeros:
        text = f"the contour first touches {shape} at a corner, so {zeros[0]} is exactly 0."
    elif zeros:
        text = f"the contour touches {shape} on an axis, only because the loss doesn’t pull {zeros[0]} either way."
    elif state.penalty.makes_zeros:
        text = f"the contour touches {shape} on a side, so neither coefficient is 0."
    else:
        text = f"{shape} has no corners, so the contour touches it off the axes and neither coefficient is 0."
    if touch.trail is not None and (skipped := skipped_budgets(state, touch.trail)):
        text += f" No {symbol} gives a budget between {number(skipped[0])} and {number(skipped[1])}."
    return sentence_case(text)
