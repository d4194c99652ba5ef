"""Fold by fold: each fold holds some rows out, fits the whole path on the rest, and scores it at every λ."""

from dataclasses import dataclass

import numpy as np

from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span
from regviz.scene.predicting import error_name
from regviz.scene.state import Role, State, role_of
from regviz.scene.validation import Validation, validated


@dataclass(frozen=True, eq=False)
class FoldsSoFar:
    edges: np.ndarray
    """Where each fold's rows begin and end, with the rows sorted by fold."""
    x: np.ndarray
    errors: np.ndarray
    """A row for each fold that is shown, against `x` = log₁₀ λ."""
    mean: np.ndarray | None
    """Once every fold is shown."""
    y_range: Span
    measure: str
    role: Role
    caption: str


def build(state: State) -> FoldsSoFar | str:
    """Until the folds are scored, a sentence to show meanwhile."""
    found = validated(state, state.penalty)
    if found is None or not found.finished:
        return "Cross-validating…"
    done = min(state.scene.experiment.folds_done, found.count)
    return _so_far(state.model, found, done, role_of(state.penalty), state.scene.symbol)


@remembered
def _so_far(model: Model, found: Validation, done: int, role: Role, symbol: str) -> FoldsSoFar:
    cv, sizes = found.cv, found.cv.fold_sizes
    # The range is that of all the folds, so it holds still as they are added. An overfit's spike is cut off.
    low, high = float(cv.fold_errors.min()), float(min(cv.fold_errors.max(), 1.2 * cv.fold_errors[:, 0].max()))
    room = max(high - low, 1e-6 * high) or 1.0
    held, total = sizes[done - 1], sizes.sum()
    caption = (
        f"Fold {done} of {found.count} fits every {symbol} on {total - held:,} rows, "
        f"and scores each fit on the other {held:,}."
    )
    caption += " The thick line is the mean." if done == found.count else " A dot marks each curve’s lowest point."
    return FoldsSoFar(
        edges=np.append(0, np.cumsum(sizes)),
        x=np.log10(cv.lambdas),
        errors=cv.fold_errors[:done],
        mean=cv.mean if done == found.count else None,
        y_range=(low - 0.06 * room, high + 0.12 * room),
        measure=error_name(model),
        role=role,
        caption=caption,
    )
