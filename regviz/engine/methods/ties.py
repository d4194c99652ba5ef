"""Where several fits are equally good, the one that leans on the earliest features is chosen."""

import numpy as np

from regviz.engine.arrays import Floats, Indices, Mask, blocks
from regviz.engine.losses import Problem
from regviz.engine.methods.exact import idle_directions
from regviz.engine.methods.screening import check
from regviz.engine.penalties import LASSO, Penalty
from regviz.engine.results import Fits
from regviz.engine.row_losses import RowProblem
from regviz.errors import Progress


def distinct_features(problem: Problem, penalty: Penalty) -> Indices:
    """All features, but only the cheapest of each set of duplicates. For p ≤ 1, sharing among them gains nothing."""
    kept = np.ones(problem.n_features, dtype=bool)
    cheapest: dict[int, int] = {}
    for first, j in problem.duplicates:
        rival = cheapest.get(first, first)
        cheaper = penalty.value(problem.spread[j] / problem.spread[rival]) > 1 + 1e-9
        cheapest[first], kept[rival if cheaper else j] = j if cheaper else rival, False
    return np.flatnonzero(kept)


def settle_lasso_ties(problem: RowProblem, fits: Fits, progress: Progress) -> None:
    """Among the lasso fits with the same scores and Σ|w_j|, move each to the one with least Σ √(j + π)·|w_j|.

    That is a linear programme with one solution, which moves continuously with the scores.
    """
    if not problem.wide and problem.remember("well conditioned", problem.well_conditioned):
        return
    for part in blocks(len(fits), min(25, 1e6 / problem.n_rows)):
        some = fits[part]
        scores, tied = problem.scores(some.w, some.b), some.w != 0
        near = check(problem, LASSO, some.lambdas * (1 - 1e-3), scores, np.empty(0, dtype=np.intp))
        tied[:, near.suspects] |= near.urgencies > 1
        rows = _dependent(problem, tied, np.arange(len(some))) if problem.wide else range(len(some))
        if not rows:
            continue
        # Together these fits seldom use as many features as there are rows, and then one SVD serves them all.
        used = np.flatnonzero(tied.any(axis=0)) if problem.wide else np.arange(problem.n_features)
        few = problem.restrict(used)
        for k in rows:
            progress(1.0)
            features = np.flatnonzero(tied[k])
            w = some.w[k, features]
            signs = np.sign(np.where(w == 0, problem.residuals(scores[k]) @ problem.Z[:, features], w))
            ways = idle_directions(few, used.searchsorted(features)) * signs
            some.w[k, features] = signs * _simplex(np.abs(w), ways, np.sqrt(features + np.pi)) + 0.0


def _dependent(problem: Problem, chosen: Mask, rows: Indices) -> list[int]:
    """The rows whose chosen features are nearly collinear. Neighbours choose alike, so one test clears many."""
    if problem.well_conditioned(np.flatnonzero(chosen[rows].any(axis=0))):
        return []
    if len(rows) == 1:
        return [int(rows[0])]
    return [k for half in np.array_split(rows, 2) for k in _dependent(problem, chosen, half)]


def _simplex(sizes: Floats, ways: Floats, prices: Floats) -> Floats:
    """Move sizes ≥ 0 along the rows of `ways` to lower their sum or, where that stays level, their price."""
    for turn in range(20 * len(ways)):
        ways /= np.abs(ways).max(axis=1, keepdims=True)
        ways[np.abs(ways) < 1e-11] = 0.0
        totals = ways.sum(axis=1)
        slopes = np.where(np.abs(totals) > 1e-9, totals, ways @ prices)
        # The first pass reaches a corner. From there, each way leads along one edge.
        i = turn if turn < len(ways) else int(slopes.argmin())
        if slopes[i] >= 0 and turn >= len(ways):
            break
        way = ways[i] * (-1.0 if slopes[i] > 0 else 1.0)
        falling = np.flatnonzero(way < 0)
        j = falling[(sizes[falling] / -way[falling]).argmin()]
        moved = sizes - way * (sizes[j] / way[j])
        sizes = np.where(moved > 1e-13 * sizes, moved, 0.0)
        ways -= np.outer(ways[:, j], way / way[j])
        ways[i] = -way
    return sizes
