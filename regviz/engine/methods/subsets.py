"""p = 0 with squared loss and few features: the exact best subset."""

import numpy as np

from regviz.engine.arrays import Floats, triangle
from regviz.engine.kernels.subsets import search_subsets
from regviz.engine.losses import GramProblem, Problem
from regviz.engine.methods.exact import unpenalised
from regviz.engine.results import Fits
from regviz.errors import Progress

MAX_EXACT_FEATURES = 20


def has_few_features(problem: Problem) -> bool:
    """Whether the search is quick enough to be made."""
    return isinstance(problem, GramProblem) and int(np.count_nonzero(problem.spread)) <= MAX_EXACT_FEATURES


def best_subsets(problem: Problem) -> "BestSubsets":
    assert isinstance(problem, GramProblem)
    return problem.remember("subsets", lambda: BestSubsets(problem))


class BestSubsets:
    """The least-squares fit on the best subset of each size. A given λ picks the size with least R + λ·size."""

    def __init__(self, problem: GramProblem) -> None:
        varying = np.flatnonzero(~problem.constant)
        d, unit = len(varying), problem.unit[varying]
        A, t = problem.root[0][:, varying] / unit, problem.root[1]
        # A trace of ridge stops the rounding noise between collinear features from passing for signal.
        table = np.block([[A, t[:, None]], [1e-11 * np.eye(d + 1)]])
        table[-1, -1] = 0.0
        # The bounds prune most when the features that matter most come first.
        R = triangle(table)
        inverse = np.linalg.inv(R[:d, :d])
        order = np.argsort(-np.abs(inverse @ R[:d, d]) / np.linalg.norm(inverse, axis=1), kind="stable")
        roots, members = np.zeros((d + 1, d + 1, d + 1)), np.zeros((d + 1, d), dtype=np.intp)
        roots[0], members[0] = triangle(table[:, [*order, d]]), order
        self.losses, subsets = np.full(d + 1, np.inf), np.zeros(d + 1, dtype=np.intp)
        self.losses[0] = t @ t
        search_subsets(roots, members, self.losses, subsets)
        self.w = np.zeros((d + 1, problem.n_features))
        for size in range(1, d + 1):
            fit = unpenalised(problem, varying[(subsets[size] >> np.arange(d)) & 1 == 1])
            assert fit is not None
            self.w[size] = fit[0]

    def solve(self, lambdas: Floats, progress: Progress) -> Fits:
        costs = self.losses + lambdas[:, None] * np.arange(len(self.losses))
        return Fits.exact(lambdas, self.w[costs.argmin(axis=1)])
