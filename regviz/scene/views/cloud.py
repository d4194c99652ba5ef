"""Cloud of estimates: two coefficients, as fitted on each of many training sets."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.teaching.refitting import Refits
from regviz.errors import InputError
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.resampled import kept_features, refits
from regviz.scene.simulated import Simulated, Simulation
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import number

FURTHEST = 3.0
"""How far from a known truth the axes may reach, in original units."""


@dataclass(frozen=True, eq=False)
class Backdrop:
    """What λ doesn't change."""

    refits: Refits
    """Of the pair alone, in the coordinates that the current model penalises."""
    free: np.ndarray | None
    """The cloud with no penalty; None for two classes, which may have no finite fit."""
    truth: np.ndarray | None
    box: np.ndarray


@dataclass(frozen=True, eq=False)
class Estimates:
    backdrop: Backdrop
    names: tuple[str, ...]
    role: Role
    points: np.ndarray
    mean: np.ndarray
    spread: float
    """The points' root mean square distance from their mean."""
    bias: float | None
    """The mean's distance from the truth."""
    caption: str


def build(state: State) -> Estimates | str:
    """Until the fits are ready, a sentence to show meanwhile."""
    if len(state.pair) < 2:
        raise InputError("The cloud needs two features, and this data has one.")
    found = refits(state, state.penalty)
    if found is None:
        return "Fitting the training sets…"
    backdrop = _backdrop(state.model, found, kept_features(state), state.pair)
    lambdas, lam, symbol = found.lambdas, state.lam, state.scene.symbol
    kind = "fresh training sets" if isinstance(state.scene.data, Simulated) else "bootstrap resamples of the rows"
    caption = f"A dot for each of {found.coef.shape[1]} {kind}."
    if lam and backdrop.free is not None:
        caption += f" Grey is {symbol} = 0."
    elif not lam and backdrop.free is None:
        caption += f" Those with separable classes have no finite fit, and are drawn at a small {symbol}."
    if state.penalty.convex and lambdas[1] <= lam <= lambdas[-1]:
        points = backdrop.refits.between(lam)
    else:
        nearest = 1 + int(np.abs(np.log(lambdas[1:]) - np.log(lam)).argmin()) if lam else 0
        points = backdrop.refits.coef[nearest]
        caption += f" Drawn at {symbol} = {number(lambdas[nearest])}, the nearest that was fitted." if lam else ""
    mean = points.mean(axis=0)
    return Estimates(
        backdrop=backdrop,
        names=tuple(state.model.names[j] for j in state.pair),
        role=role_of(state.penalty),
        points=points,
        mean=mean,
        spread=float(points.var(axis=0).sum() ** 0.5),
        bias=None if backdrop.truth is None else float(np.hypot(*(mean - backdrop.truth))),
        caption=caption,
    )


@remembered
def _backdrop(model: Model, found: Refits, kept: tuple[int, ...], pair: tuple[int, ...]) -> Backdrop:
    scaling = model.problem.scaling
    units = scaling.x_scale[list(pair)] / scaling.y_scale
    coef = found.coef[:, :, [kept.index(j) for j in pair]] * units
    truth = model.data.weights()[list(pair)] * units if isinstance(model.data, Simulation) else None
    # A few wild fits are left outside, so that they don't shrink the rest to a speck.
    free = coef[0] if model.problem.loss == "squared" else None
    held = np.quantile(coef[1] if free is None else free, [0.01, 0.99], axis=0)
    if truth is not None:
        reach = FURTHEST * np.abs(units).max()
        held = np.vstack([np.clip(held, truth - reach, truth + reach), truth])
    held = np.vstack([held, np.zeros(2)])
    margin = 0.08 * float(np.ptp(held, axis=0).max()) or 1.0
    box = np.array([held.min(axis=0) - margin, held.max(axis=0) + margin])
    return Backdrop(Refits(found.lambdas, coef, found.intercept), free, truth, box)
