"""Training error beside test error, for the views that show overfitting."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.logistic import log_loss
from regviz.errors import InputError
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span
from regviz.scene.predicting import error_name
from regviz.scene.rows import Rows
from regviz.scene.state import State

MAX_SCORED = 5000
NO_ERROR = -300
"""The height that stands for an error of 0."""


@dataclass(frozen=True, eq=False)
class ErrorCurves:
    """The two errors at each `x`, as log₁₀."""

    x: np.ndarray
    train: np.ndarray
    test: np.ndarray
    y_range: Span
    measure: str


def rows_with_test_set(state: State) -> Rows:
    if not len(state.rows.test_y):
        raise InputError("This view needs test rows. Hold some out of the table, or choose the noisy curve.")
    return state.rows


@remembered
def scored_rows(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """The test rows, thinned evenly if they are many, in the coordinates that are penalised."""
    assert model.rows is not None
    scaling, every = model.problem.scaling, -(-len(model.rows.test_y) // MAX_SCORED)
    Z = np.nan_to_num((model.rows.test_X[::every] - scaling.x_mean) / scaling.x_scale)
    return Z, (model.rows.test_y[::every] - scaling.y_mean) / scaling.y_scale


def both_errors(model: Model, w: np.ndarray, b: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """Training and test error of one fit or a stack: mean squared error in the target's units, or log-loss."""
    problem, (Z, y), w, b = model.problem, scored_rows(model), np.atleast_2d(w), np.atleast_1d(b)
    scores = w @ Z.T + b[:, None]
    losses = log_loss((2 * y - 1) * scores) if problem.loss == "logistic" else (y - scores) ** 2
    unit = problem.scaling.y_scale**2
    return unit * problem.values(w, b), unit * losses.mean(axis=1)


def null_error(model: Model) -> float:
    """The training error of predicting the mean, or 1 if that has none."""
    return model.problem.null_value * model.problem.scaling.y_scale**2 or 1.0


def height_of(error: np.ndarray | float) -> np.ndarray:
    return np.log10(np.maximum(error, 10.0**NO_ERROR))


def error_curves(model: Model, x: np.ndarray, train: np.ndarray, test: np.ndarray) -> ErrorCurves:
    """The range leaves out errors that are far from the mean's, which would flatten the rest."""
    heights, null = height_of(np.array([train, test])), float(height_of(null_error(model)))
    low, high = np.clip([heights.min(), heights.max()], null - 3, null + 2).tolist()
    room = max(high - low, 0.1)
    return ErrorCurves(x, heights[0], heights[1], (low - 0.08 * room, high + 0.1 * room), error_name(model))
