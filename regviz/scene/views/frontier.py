"""Loss against budget: the least R that each t allows. A penalty finds the point where a line of slope −λ rests."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.teaching.objective import least_loss_on_ball
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span
from regviz.scene.state import Role, State, role_of
from regviz.scene.views.budget import Spending, drawable, largest_budget, spending_of


@dataclass(frozen=True, eq=False)
class Curves:
    reached: np.ndarray
    ends: np.ndarray
    """The points on the two sides of each jump."""
    unreached: list[np.ndarray]
    """The constrained optimum across the skipped budgets. It is only known for squared loss on two features."""


@dataclass(frozen=True, eq=False)
class Frontier:
    role: Role
    x_range: Span
    y_range: Span
    curves: Curves
    point: np.ndarray
    tangent: np.ndarray
    caption: str


def build(state: State) -> Frontier:
    spending, symbol = spending_of(state, state.penalty), state.scene.symbol
    curves = _curves(state.model, state.penalty, spending)
    most, top = largest_budget(state), drawable(state.problem.null_value)
    point = np.array([float(state.penalty.value(state.solution.w).sum()), state.loss])
    run = 1.2 / np.hypot(1 / most, state.lam / top)
    caption = f"The fit is where a line of slope −{symbol} touches the curve from below."
    if state.solution.local:
        caption = f"These fits are local minima, so the true curve may lie lower. The line has slope −{symbol}."
    elif curves.unreached:
        caption = f"A budget can pick a point on the dashed humps. No line of slope −{symbol} can rest there."
    return Frontier(
        role=role_of(state.penalty),
        x_range=(-0.04 * most, 1.04 * most),
        y_range=(-0.06 * top, 1.12 * top),
        curves=curves,
        point=point,
        tangent=point + np.outer(np.linspace(-run, run, 49), [1, -state.lam]),
        caption=caption,
    )


@remembered
def _curves(model: Model, penalty: Penalty, spending: Spending) -> Curves:
    problem, trace = model.problem, spending.trace
    losses = problem.values(trace.w, trace.b)
    unreached = []
    if len(model.names) == 2 and problem.loss == "squared" and penalty.p > 0:
        loss = problem.slice(np.zeros(2), 0.0, (0, 1))
        for gap in spending.skipped:
            budgets = np.linspace(*gap, 25)
            # A budget need not be spent in full.
            least = np.minimum.accumulate([least_loss_on_ball(loss, penalty, budget) for budget in budgets])
            unreached.append(np.column_stack([budgets, least]))
    ends = np.column_stack([spending.budgets, losses])[np.concatenate([spending.jumps, spending.jumps + 1])]
    return Curves(spending.line(spending.budgets, losses), ends, unreached)
