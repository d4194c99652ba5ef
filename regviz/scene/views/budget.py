"""Budget: the t = Σ pen(ŵ_j) that each λ amounts to."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.engine.solver import Trace
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import number

MOST_GAPS = 12


@dataclass(frozen=True, eq=False)
class Spending:
    """A path's budgets, with λ ascending."""

    trace: Trace
    budgets: np.ndarray
    jumps: np.ndarray
    """The sample before each jump."""

    def line(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """One point for each sample, broken at the jumps."""
        return np.insert(np.column_stack([x, y]), self.jumps + 1, np.nan, axis=0)

    @property
    def skipped(self) -> list[Span]:
        """The widest ranges of budget that no λ gives, from low to high."""
        gaps = [(float(self.budgets[k + 1]), float(self.budgets[k])) for k in self.jumps]
        return sorted(sorted((gap for gap in gaps if gap[0] < gap[1]), key=lambda gap: gap[0] - gap[1])[:MOST_GAPS])


@dataclass(frozen=True, eq=False)
class Budget:
    role: Role
    spending: Spending
    line: np.ndarray
    """Against log₁₀ λ."""
    most: float
    budget: float
    caption: str


@remembered
def _spending(model: Model, penalty: Penalty, trace: Trace) -> Spending:
    used = trace.compact
    return Spending(trace, penalty.value(used).sum(axis=1), np.flatnonzero(trace.jumps))


def spending_of(state: State, penalty: Penalty) -> Spending:
    return _spending(state.model, penalty, state.trace(penalty))


def drawable(length: float) -> float:
    """An axis's length, or 1 where there is next to nothing to show."""
    return float(length) if length > 1e-100 else 1.0


def largest_budget(state: State) -> float:
    """The end of an axis for t. It serves the lasso and ridge too, so that it seldom moves with p."""
    return drawable(max(spending_of(state, each).budgets.max() for each in (state.penalty, LASSO, RIDGE)))


def build(state: State) -> Budget:
    spending, symbol = spending_of(state, state.penalty), state.scene.symbol
    budget = float(state.penalty.value(state.solution.w).sum())
    caption = f"{symbol} = {number(state.lam)} gives the same fit as the budget t = {number(budget)}."
    if state.solution.local:
        caption = f"At {symbol} = {number(state.lam)}, the local minimum that was found spends t = {number(budget)}."
    if spending.skipped:
        caption += f" No {symbol} gives a budget in a shaded band."
    line = spending.line(np.log10(spending.trace.lambdas), spending.budgets)
    return Budget(role_of(state.penalty), spending, line, largest_budget(state), budget, caption)
