"""How stable the choice of features is."""

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine.arrays import Floats
from regviz.engine.inputs import checked_lambdas
from regviz.engine.penalties import Penalty
from regviz.engine.problem import prepare
from regviz.engine.progress import part_of
from regviz.engine.solver import Solver
from regviz.engine.splits import generator, strata
from regviz.errors import InputError, Progress, ignore_progress


def selection_frequency(
    X: ArrayLike,
    y: ArrayLike,
    loss: str,
    standardize: bool,
    penalty: Penalty,
    lambdas: ArrayLike,
    resamples: int = 100,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> Floats:
    """For each λ and feature, the share of bootstrap resamples whose fit gives it a non-zero coefficient.

    A resample draws as many rows as there are, with replacement and class by class for logistic loss,
    and learns its own scaling and filling.
    """
    if resamples < 1:
        raise InputError(f"There must be at least one resample, not {resamples}.")
    table, target, grid = np.asarray(X, dtype=float), np.asarray(y, dtype=float), checked_lambdas(lambdas)
    rng, classes = generator(seed), strata(target, loss == "logistic")
    pools = [np.flatnonzero(classes == label) for label in np.unique(classes)]
    counts = np.zeros((len(grid), table.shape[1]))
    for turn in range(resamples):
        progress(turn / resamples)
        rows = np.sort(np.concatenate([rng.choice(pool, len(pool)) for pool in pools]))
        problem = prepare(table, target, loss, standardize, rows=rows)
        if penalty.makes_zeros:
            counts += Solver(problem, penalty).fits(grid, part_of(progress, turn, resamples)).w != 0
        elif problem.pull.any():  # A coefficient that underflows is still not zero.
            counts += ~problem.constant
    return counts / resamples
