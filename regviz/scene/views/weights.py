"""Weights: a bar for each coefficient, over the bar that it has with no penalty."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import RIDGE
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span, survey
from regviz.scene.simulated import Polynomial, Simulation
from regviz.scene.state import Role, State, is_zero, role_of
from regviz.scene.words import number, power_of_ten

MAX_BARS = 30


@dataclass(frozen=True, eq=False)
class Backdrop:
    """What λ doesn't change. `free` and `truth` are places on the axis, one for each of `features`."""

    features: np.ndarray
    units: np.ndarray
    """What each coefficient is multiplied by before it is drawn."""
    free: np.ndarray | None
    unique: bool
    """Whether `free` is the only unpenalised fit."""
    truth: np.ndarray | None
    logarithmic: bool
    x_range: Span
    title: str
    ticks: tuple[tuple[float, str], ...] | None


@dataclass(frozen=True, eq=False)
class Weights:
    backdrop: Backdrop
    values: np.ndarray
    lengths: np.ndarray
    zero: np.ndarray
    readings: tuple[str, ...]
    role: Role
    caption: str


def build(state: State) -> Weights:
    backdrop, fit = _backdrop(state.model, state.scene.experiment.per_sd), state.solution
    values, tiny = fit.w[backdrop.features] * backdrop.units, fit.tiny[backdrop.features]
    return Weights(
        backdrop=backdrop,
        values=values,
        lengths=_place(values, backdrop.logarithmic),
        zero=is_zero(fit)[backdrop.features],
        readings=tuple("tiny" if small else number(value) for value, small in zip(values, tiny, strict=True)),
        role=role_of(state.penalty),
        caption=_caption(state, backdrop),
    )


def _place(values: np.ndarray, logarithmic: bool) -> np.ndarray:
    """asinh is straight near 0, and a logarithm of either sign further out."""
    return np.arcsinh(2 * values) if logarithmic else values


@remembered
def _backdrop(model: Model, per_sd: bool) -> Backdrop:
    problem, extent, data = model.problem, survey(model), model.data
    scaling, features = problem.scaling, np.sort(extent.prominent[:MAX_BARS])
    per_sd = per_sd and model.rows is not None
    units = (problem.spread * scaling.y_scale)[features] if per_sd else np.ones(len(features))
    logarithmic = isinstance(data, Polynomial)

    def placed(w: np.ndarray) -> np.ndarray:
        return _place(w[features] * units, logarithmic)

    free, unique, truth = None, True, None
    if problem.loss == "squared" and len(model.names) <= 10 * MAX_BARS:
        fit = model.course(RIDGE).solver.at(0.0)
        free, unique = placed(fit.w), fit.unique
    if isinstance(data, Simulation):
        truth = placed(data.weights() * scaling.x_scale / scaling.y_scale)
    ends = np.array([each for each in (placed(extent.low), placed(extent.high), free, truth) if each is not None])
    margin = 0.05 * float(np.ptp(ends)) or 1.0
    title, ticks = "weight", None
    if per_sd and model.rows is not None:
        title = f"change in {'log-odds' if problem.loss == 'logistic' else model.rows.target} per sd of the feature"
    if logarithmic:
        title, ticks = f"{title}, on a log scale", _decades(float(np.sinh(np.abs(ends).max())))
    x_range = float(ends.min()) - margin, float(ends.max()) + margin
    return Backdrop(features, units, free, unique, truth, logarithmic, x_range, title, ticks)


def _decades(largest: float) -> tuple[tuple[float, str], ...]:
    top = int(np.log10(max(largest, 1.0)))
    decades = range(top + 1) if top < 3 else range(1, top + 1, (top + 2) // 3)
    sizes = [(10.0**k, str(10**k) if k < 4 else power_of_ten(k)) for k in decades]
    marked = sorted([(0.0, "0"), *sizes, *((-size, f"−{text}") for size, text in sizes)])
    return tuple((float(_place(np.array(size), True)), text) for size, text in marked)


def _caption(state: State, backdrop: Backdrop) -> str:
    parts = []
    if backdrop.free is not None:
        which = "the weights" if backdrop.unique else "one of many fits"
        parts.append(f"Grey bars are {which} with no penalty." if state.lam else "These weights have no penalty.")
    if backdrop.truth is not None:
        parts.append("Upright strokes mark the truth.")
    if (total := len(state.model.names)) > MAX_BARS:
        parts.append(f"These are the largest {MAX_BARS} of {total:,}.")
    return " ".join(parts) or "A ring marks a weight that is exactly 0."
