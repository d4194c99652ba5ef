"""One coefficient: the loss along the selected coefficient, the others held, with each penalty added."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.contours import drawable_curve
from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.engine.problem import Slice
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span, survey
from regviz.scene.sources import Sandbox
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import coefficient_text, number, penalty_name, told_apart

# Dense at the kink, and running well past the range that is shown at first.
_HALF = np.concatenate([[1e-9, 1e-5], np.linspace(0.03, 1, 36) ** 2, np.linspace(1.1, 3, 8)])
SAMPLES = np.concatenate([-_HALF[::-1], [0.0], _HALF])
TERMS = {Penalty(0.0): "[x ≠ 0]", LASSO: "|x|", RIDGE: "x²"}


@dataclass(frozen=True, eq=False)
class Curve:
    """R(x) + λ·pen(x). At p = 0 the line has a hole at x = 0, where the value is `Coefficient.at_zero`."""

    role: Role
    formula: str
    current: bool
    line: np.ndarray
    minimum: np.ndarray
    reading: str
    """Where the minimum is, marked "what if" unless it is a fitted value."""
    hole: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Coefficient:
    name: str
    axis_title: str
    x_range: Span
    y_range: Span
    loss: np.ndarray
    loss_minimum: np.ndarray | None
    at_zero: float
    curves: tuple[Curve, ...]
    kink_role: Role
    slopes: tuple[tuple[float, str], tuple[float, str]]
    """The slope and its label, to the left of zero and to the right."""
    caption: str


def build(state: State) -> Coefficient:
    j, fit = state.selected, state.solution
    loss = state.problem.slice(fit.w, fit.b, (j,))
    x_range, y_range = _ranges(state.model, j)
    alone = len(state.model.names) == 1 and loss.quadratic
    lambdas = {
        penalty: state.fit(penalty).lam if state.scene.compare == "loss" else state.lam for penalty in state.penalties
    }
    minima = {
        penalty: float(fit.w[j]) if penalty == state.penalty else loss.minimise(penalty, lam)
        for penalty, lam in lambdas.items()
    }
    xs = np.unique(np.append(SAMPLES * max(*np.abs(x_range), abs(fit.w[j]) / 2), list(minima.values())))
    values = drawable_curve(loss, xs, y_range[1] - y_range[0])
    origin = np.zeros(1)
    at_zero, slope = float(loss.value(origin)), float(loss.gradient(origin)[0])
    curves = tuple(
        _curve(state, penalty, lambdas[penalty], xs, values, minima[penalty], alone) for penalty in state.penalties
    )
    kinked = state.penalty if state.penalty.mix is not None else LASSO
    pull = lambdas[kinked] * (kinked.mix or 1.0)
    lowest = loss.minimum()
    name = state.model.names[j]
    return Coefficient(
        name=name,
        axis_title=f"x = {name}" + ("" if len(fit.w) == 1 else ", the rest held at the current fit"),
        x_range=x_range,
        y_range=y_range,
        loss=np.column_stack([xs, values]),
        loss_minimum=None if lowest is None else np.array([lowest[0], loss.value(lowest)]),
        at_zero=at_zero,
        curves=curves,
        kink_role=role_of(kinked),
        slopes=(
            (slope - pull, f"R′(0) − {_pull_name(state, kinked)}"),
            (slope + pull, f"R′(0) + {_pull_name(state, kinked)}"),
        ),
        caption=explain(state, loss),
    )


@remembered
def _ranges(model: Model, j: int) -> tuple[Span, Span]:
    problem = model.problem
    if isinstance(model.data, Sandbox) and len(model.names) == 1:
        # Fixed, because the minimum is dragged here.
        reach = max(2.0, 1.2 * abs(model.data.minimum[0]))
        return (-reach, reach), (-0.08 * reach**2, 0.75 * reach**2)
    extent, lasso = survey(model), model.course(LASSO).solver
    freest, empty = lasso.at(model.lambda_range[0]), lasso.at(2 * problem.lambda_top)
    floor, ceiling = problem.value(freest.w, freest.b), problem.value(empty.w, empty.b)
    height = float(ceiling - floor) or 1.0
    typical = lasso.at(model.opening_lambda)
    curvature = float(problem.slice(typical.w, typical.b, (j,)).hessian(typical.w[[j]])[0, 0])
    # Wide enough for the loss to climb a good part of the panel on both sides.
    margin = 0.9 * np.sqrt(height / curvature) if curvature > 0 else 1.0
    x_range = float(min(extent.low[j] - margin / 2, -margin)), float(max(extent.high[j] + margin / 2, margin))
    return x_range, (floor - 0.1 * height, ceiling + 0.2 * height)


def _curve(
    state: State, penalty: Penalty, lam: float, xs: np.ndarray, loss: np.ndarray, minimum: float, alone: bool
) -> Curve:
    line = np.column_stack([xs, loss + lam * penalty.value(xs)])
    lowest = line[np.searchsorted(xs, minimum)].copy()
    hole = None
    if penalty == Penalty(0.0) and lam > 0:
        zero = np.searchsorted(xs, 0.0)
        hole = line[zero] + (0, lam)
        line[zero] = np.nan
    current = penalty == state.penalty
    tiny = state.solution.tiny[state.selected] if current else False
    reading = "tends to 0" if state.is_out_of_reach(penalty) else coefficient_text(minimum, tiny)
    term = TERMS.get(penalty, "|x|ᵖ" if penalty.mix is None else "·pen(x)")
    name = penalty_name(penalty)
    return Curve(
        role=role_of(penalty),
        formula=f"R + {state.scene.symbol}{term}",
        current=current,
        line=line,
        minimum=lowest,
        reading=f"{name}: {reading}" if current or alone else f"what if {name}: {reading}",
        hole=hole,
    )


def _pull_name(state: State, penalty: Penalty) -> str:
    return state.scene.symbol + ("" if penalty.mix is None else "·mix")


def explain(state: State, loss: Slice) -> str:
    """Why the selected coefficient is or isn't zero, by the current penalty's own rule."""
    j, penalty, symbol = state.selected, state.penalty, state.scene.symbol
    name, value, tiny = state.model.names[j], float(state.solution.w[j]), bool(state.solution.tiny[j])
    reading = coefficient_text(value, tiny)
    origin = np.zeros(1)
    pull = abs(float(loss.gradient(origin)[0]))
    zero = value == 0 and not tiny
    if state.problem.constant[j]:
        return f"{name} is the same in every row, so its coefficient is exactly 0."
    if not state.solution.finite:
        return (
            f"No finite fit exists, because the classes are separable: the {reading} shown for {name} is a far point."
        )
    if state.lam == 0:
        return f"{symbol} = 0: nothing is penalised, so {name} sits at the bottom of R, at {reading}."
    if not penalty.makes_zeros:
        if zero:
            return f"R′(0) = 0, the only way for a penalty that is flat at zero to leave {name} exactly 0."
        outcome = f"is {reading}" if tiny else f"is not 0: it is {reading}"
        return f"The penalty is flat at zero and |R′(0)| = {number(pull)}, so {name} {outcome}."
    outcome = f"so {name} is exactly 0." if zero else f"so {name} is not 0: it is {reading}."
    if not penalty.convex and not loss.quadratic:
        return f"{'No' if zero else 'A'} dip in the curve is lower than its value at zero, {outcome}"
    threshold = float(penalty.zero_threshold(state.lam, float(loss.hessian(origin)[0, 0])))
    # At a knot the two are equal but for rounding, which must not contradict the fit.
    held, pulled = told_apart(max(threshold, pull) if zero else threshold, pull)
    if penalty.convex:
        return f"{_pull_name(state, penalty)} = {held} {'≥' if zero else '<'} |R′(0)| = {pulled}, {outcome}"
    return f"|R′(0)| = {pulled} is {'below' if zero else 'past'} the jump threshold {held}, {outcome}"
