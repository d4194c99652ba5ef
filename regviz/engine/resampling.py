"""Bootstrap resamples, and how stable the choice of features is among them."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine.arrays import Floats, blocks
from regviz.engine.inputs import checked_lambdas, labels
from regviz.engine.penalties import Penalty
from regviz.engine.problem import Problem, from_moments, prepare, suits_moments
from regviz.engine.progress import held_at, part_of
from regviz.engine.scaling import Moments
from regviz.engine.solver import Solver
from regviz.engine.splits import generator, strata
from regviz.errors import InputError, Progress, ignore_progress


def bootstrap(
    X: Floats,
    y: Floats,
    loss: str,
    standardize: bool,
    count: int,
    rng: np.random.Generator,
    progress: Progress = ignore_progress,
    groups: ArrayLike | None = None,
) -> Iterator[Problem]:
    """The loss on each of `count` resamples, which learns its own scaling and filling.

    A resample draws as many rows as there are, with replacement, or as many whole `groups`. For logistic loss it
    draws class by class, and groups with both classes apart, so that none lacks a class.
    """
    n, d = X.shape
    units = np.arange(n) if groups is None else labels(groups, "groups")[1]
    share = np.bincount(units, strata(y, loss == "logistic")) / np.bincount(units)
    pools = [pool for kind in (share == 0, share == 1, share % 1 > 0) if len(pool := np.flatnonzero(kind))]
    frame = Moments.frame(X, y) if suits_moments(n, d, loss) else None

    def rows(times: np.ndarray) -> tuple[Floats, Floats]:
        return X.repeat(times, axis=0), y.repeat(times)

    # Several resamples share a pass over X, while their sums stay small beside it.
    for batch in blocks(count, min(10, 2e6 / n, max(n / d, 1e6 / d**2))):
        draws = np.zeros((batch.stop - batch.start, len(share)), dtype=np.uint8)
        for times in draws:
            for pool in pools:
                times[pool] = np.bincount(rng.integers(len(pool), size=len(pool)), minlength=len(pool))
        repeats = draws if groups is None else draws[:, units]
        sums = Moments.repeated(X, y, *frame, repeats, held_at(progress, batch.start / count)) if frame else []
        for k, times in enumerate(repeats):
            if sums and sums[k].stands_out_of(sums[k]):
                yield from_moments(sums[k], standardize, partial(rows, times))
            else:
                yield prepare(X, y, loss, standardize, rows=np.arange(n).repeat(times))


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
    groups: ArrayLike | None = None,
) -> Floats:
    """For each λ and feature, the share of bootstrap resamples whose fit gives it a non-zero coefficient."""
    if resamples < 1:
        raise InputError(f"There must be at least one resample, not {resamples}.")
    table, target, grid = np.asarray(X, dtype=float), np.asarray(y, dtype=float), checked_lambdas(lambdas)
    counts = np.zeros((len(grid), table.shape[1]))
    problems = bootstrap(table, target, loss, standardize, resamples, generator(seed), progress, groups)
    for turn, problem in enumerate(problems):
        progress(turn / resamples)
        if penalty.makes_zeros:
            w = Solver(problem, penalty).fits(grid, part_of(progress, turn, resamples)).w
            used = np.flatnonzero(w.any(axis=0))
            counts[:, used] += w[:, used] != 0
        elif problem.pull.any():  # A coefficient that underflows is still not zero.
            counts += ~problem.constant
    return np.divide(counts, resamples, out=counts)
