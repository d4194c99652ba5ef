"""A fit's predictions for any rows, scaled and filled with the training rows' statistics."""

import numpy as np

from regviz.engine.arrays import blocks
from regviz.engine.logistic import log_loss, sigmoid
from regviz.engine.scaling import BLOCK_CELLS
from regviz.engine.solver import Solution
from regviz.scene.model import Model


def scores(model: Model, fit: Solution, X: np.ndarray) -> np.ndarray:
    """b + x·w in the target's units, or as log-odds for two classes."""
    scaling, used = model.problem.scaling, np.flatnonzero(fit.w)
    coef, mean = fit.w[used] * (scaling.y_scale / scaling.x_scale[used]), scaling.x_mean[used]
    result = np.full(len(X), scaling.y_mean + scaling.y_scale * fit.b)
    for part in blocks(len(X), BLOCK_CELLS / max(len(used), 1)):
        centred = X[part][:, used] - mean
        centred[np.isnan(centred)] = 0.0
        result[part] += centred @ coef
    return result


def predictions(model: Model, fit: Solution, X: np.ndarray) -> np.ndarray:
    """The target, or the probability of class 1."""
    found = scores(model, fit, X)
    return sigmoid(found) if model.problem.loss == "logistic" else found


def error_name(model: Model) -> str:
    return "log-loss" if model.problem.loss == "logistic" else "mean squared error"


def held_out_error(model: Model, fit: Solution) -> float | None:
    """The error on the test set, if there is one."""
    if model.rows is None or not len(model.rows.test_y):
        return None
    found, y = scores(model, fit, model.rows.test_X), model.rows.test_y
    return float(np.mean(log_loss((2 * y - 1) * found) if model.problem.loss == "logistic" else (y - found) ** 2))
