"""Validation: the error on the training rows and on held-out folds, against λ."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.validation import CrossValidation
from regviz.errors import InputError, Progress
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span
from regviz.scene.predicting import error_name, held_out_error
from regviz.scene.scene import Folding
from regviz.scene.state import Role, State, role_of
from regviz.scene.validation import TITLE, Validation, folds_of, validated
from regviz.scene.words import number

FLANK_STEP = 0.125
"""Decades between the values of λ that carry the curves from the ends of the grid to the ends of the axis."""
MAX_FLANK = 40
LOG_BEYOND = 5
"""The error's axis is logarithmic where the best fit is this many times better than no fit."""


@dataclass(frozen=True, eq=False)
class Curves:
    """In the plot's coordinates, with `x` (log₁₀ λ) rising. The band is one standard error to each side."""

    x: np.ndarray
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray
    train: np.ndarray
    y_range: Span
    log: bool

    def mean_at(self, x: float) -> float:
        return float(np.interp(x, self.x, self.mean))


@dataclass(frozen=True, eq=False)
class Errors:
    curves: Curves
    role: Role
    measure: str
    choices: dict[str, float]
    bar: float | None
    """The height of the least error plus one standard error."""
    test: float | None
    """The height of the current fit's test error."""
    caption: str


def build(state: State) -> Errors:
    found = validated(state, state.penalty)
    if found is None:
        raise InputError("Cross-validating…")
    flanks = None
    if found.finished:
        grid = float(found.cv.lambdas.min()), float(found.cv.lambdas.max())
        flanks = state.study(TITLE, _flanks, state.penalty, state.scene.folding, grid, state.lambda_range)
    curves = _curves(state.model, found, flanks)
    test = held_out_error(state.model, state.solution)
    return Errors(
        curves=curves,
        role=role_of(state.penalty),
        measure=error_name(state.model),
        choices=found.choices,
        bar=float(_heights(sum(found.least), curves.log)) if found.finished else None,
        test=None if test is None else float(_heights(test, curves.log)),
        caption=_caption(state, found, test),
    )


def _flanks(
    model: Model, penalty: Penalty, folding: Folding, grid: Span, span: Span, progress: Progress, publish: object
) -> CrossValidation | None:
    """Errors between the grid's ends and the axis's. They are drawn, but play no part in choosing λ."""

    def beyond(inner: float, outer: float, outward: int) -> np.ndarray:
        steps = min(int(np.ceil(outward * (np.log10(outer) - np.log10(inner)) / FLANK_STEP)), MAX_FLANK)
        return np.geomspace(inner, outer, max(steps, 0) + 1)[1:]

    lambdas = np.concatenate([beyond(grid[1], span[1], 1)[::-1], beyond(grid[0], span[0], -1)])
    return folds_of(model, folding).validate(penalty, lambdas, progress) if len(lambdas) else None


def _heights(errors: np.ndarray | float, log: bool) -> np.ndarray:
    return np.log10(np.maximum(errors, 1e-300)) if log else np.asarray(errors)


@remembered
def _curves(model: Model, found: Validation, flanks: CrossValidation | None) -> Curves:
    parts = [found.cv] if flanks is None else [found.cv, flanks]
    table = np.hstack([[cv.lambdas, cv.mean, cv.se, cv.train] for cv in parts])
    lambdas, mean, se, train = table[:, np.argsort(table[0])]
    # The range follows the grid alone, so that it holds still when the flanks arrive.
    cv, null = found.cv, model.problem.null_value * model.problem.scaling.y_scale**2
    least = float(cv.mean.min())
    top = max(min(float((cv.mean + cv.se).max()), 1.6 * max(null, least)), null)
    bottom = float(min(cv.train.min(), (cv.mean - cv.se).min()))
    log = 0 < LOG_BEYOND * least < null
    low, high = _heights(np.array([max(bottom, least / 4 if log else 0), top]), log).tolist()
    room = high - low or abs(high) or 1.0
    y_range = (low - 0.08 * room if log else max(low - 0.08 * room, -0.02 * room), high + 0.16 * room)
    heights = (_heights(errors, log) for errors in (mean, mean - se, mean + se, train))
    centre, under, over, trained = (np.clip(each, low - 100 * room, high + 100 * room) for each in heights)
    return Curves(np.log10(lambdas), centre, under, over, trained, y_range, log)


def _caption(state: State, found: Validation, test: float | None) -> str:
    symbol, cv = state.scene.symbol, found.cv
    if not found.finished:
        return f"{len(cv.fold_sizes)} of {found.count} folds are done."
    least, se = found.least
    text = (
        f"The error is least, {number(least)} ± {number(se, 2)}, at {symbol} = {number(cv.lambda_min)}, "
        f"and within one standard error up to {number(cv.lambda_1se)}."
    )
    if test is not None:
        text += f" Test error now: {number(test)}."
    return text if cv.converged else f"{text} Some fits did not converge."
