"""Compiles or loads every kernel ahead of its first real use."""

import numpy as np

from regviz.engine.kernels.tall import subtract_from_rows
from regviz.engine.logistic import maximum_likelihood
from regviz.engine.penalties import LASSO, Penalty
from regviz.engine.problem import prepare
from regviz.engine.solver import Solver
from regviz.errors import Progress, ignore_progress


def warm_up(progress: Progress = ignore_progress) -> None:
    """Solve a few tiny problems, in the order in which a user is likely to need their kernels."""
    X, y = np.array([[0.0, 1.0], [1.0, 3.0], [2.0, 1.0], [4.0, 2.0]]), np.array([0.0, 1.0, 0.0, 1.0])
    squared, logistic = prepare(X, y), prepare(X, y, "logistic")
    steps = [
        lambda: Solver(squared, LASSO).at(0.1),
        lambda: Penalty(0.5).prox(1.0, 0.1),
        lambda: Solver(squared, Penalty(1.5)).at(0.1),
        lambda: Solver(squared, Penalty(0.5)).at(0.1),
        lambda: Solver(squared, Penalty(0.0)).at(0.1),
        lambda: Solver(logistic, LASSO).at(0.1),
        lambda: logistic.value(np.zeros(2)),
        lambda: subtract_from_rows(X, X[0], X.copy()),
        lambda: Solver(prepare(np.tile(X, 20), y), LASSO).at(0.1),
        lambda: logistic.slice(np.zeros(2), 0.0, (0, 1)).grid([0.0], [0.0]),
        lambda: logistic.slice(np.zeros(2), 0.0, (0, 1)).value([0.0, 0.0]),
        lambda: maximum_likelihood(np.asfortranarray(X), y, np.zeros(2)),
    ]
    for done, step in enumerate(steps):
        progress(done / len(steps))
        step()
    progress(1.0)
