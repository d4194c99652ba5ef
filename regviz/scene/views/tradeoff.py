"""Bias and variance: expected test error = noise + bias² + variance, against λ, for two penalties."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.teaching.refitting import Refits
from regviz.errors import InputError
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.resampled import refits
from regviz.scene.simulated import Polynomial, Simulated, Simulation
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import number, penalty_name


@dataclass(frozen=True, eq=False)
class Decomposition:
    """One penalty's curves, against `x` = log₁₀ λ."""

    name: str
    role: Role
    x: np.ndarray
    bias_squared: np.ndarray
    variance: np.ndarray
    error: np.ndarray

    @property
    def best(self) -> np.ndarray:
        """The lowest point of the error."""
        return np.array([self.x[self.error.argmin()], self.error.min()])


@dataclass(frozen=True, eq=False)
class Tradeoff:
    panes: tuple[Decomposition, ...]
    noise: float
    """Its variance."""
    ceiling: float
    caption: str


def build(state: State) -> Tradeoff | str:
    """Until the fits are ready, a sentence to show meanwhile."""
    data = state.scene.data
    if not isinstance(data, Simulated):
        raise InputError(
            f"Bias is measured from the truth, which only “{Simulation.title}” and “{Polynomial.title}” know."
        )
    compared = () if role_of(state.comparison) in state.scene.hidden else (state.comparison,)
    found = {penalty: refits(state, penalty) for penalty in (state.penalty, *compared)}
    panes = tuple(_decomposition(state.model, data, penalty, fits) for penalty, fits in found.items() if fits)
    if len(panes) < len(found):
        return "Fitting the training sets…"
    least = " and ".join(f"{number(pane.best[1])} for {pane.name}" for pane in panes)
    caption = f"Test error = noise + bias² + variance, averaged over fresh training sets. The least is {least}."
    return Tradeoff(panes, data.noise**2, 1.3 * float(state.rows.test_y.var()), caption)


@remembered
def _decomposition(model: Model, data: Simulated, penalty: Penalty, found: Refits) -> Decomposition:
    assert model.rows is not None
    X = model.rows.test_X
    bias_squared, variance = (curve[1:] for curve in found.bias_and_variance(X, data.truth(X)))
    error = data.noise**2 + bias_squared + variance
    x = np.log10(found.lambdas[1:])
    return Decomposition(penalty_name(penalty), role_of(penalty), x, bias_squared, variance, error)
