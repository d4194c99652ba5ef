"""Z·diag(weights)·Zᵀ, the rows × rows matrix that stands in for a Hessian on wide data."""

import numpy as np

from regviz.engine.arrays import Floats, Indices, add_gram, blocks, take_columns

NEGLIGIBLE = 1e-200


def _among(Z: Floats, features: Indices, weights: Floats) -> Floats:
    total = np.zeros((len(Z), len(Z)))
    for part in blocks(len(features), min(1024, max(Z.shape[1] / 8, 128))):
        block = Z[:, part].copy() if len(features) == Z.shape[1] else take_columns(Z, features[part])
        block *= np.sqrt(weights[features[part]])
        add_gram(total, block.T)
    return total


def row_gram(Z: Floats, weights: Floats) -> Floats:
    """For weights ≥ 0."""
    return _among(Z, np.flatnonzero(weights > NEGLIGIBLE), weights)


class DriftingGram:
    """The matrix for weights that change little from call to call, apart from a common factor."""

    def __init__(self, Z: Floats, spread: Floats) -> None:
        self._Z, self._sizes = Z, spread**2
        self.weights = np.zeros(len(spread))
        self.matrix = np.zeros((len(Z), len(Z)))
        self._churn = 0.0
        """The trace of all that was ever added or taken away, whose rounding is still in the matrix."""

    def follow(self, weights: Floats, slack: float, allowance: float = 0.0) -> None:
        """Bring each weight within a share `slack` of the new one, or its part of the trace within `allowance`."""
        shared = (self.weights > NEGLIGIBLE) & (weights > NEGLIGIBLE)
        factor = float(np.median(weights[shared] / self.weights[shared])) if shared.any() else 0.0
        old = factor * self.weights
        change = weights - old
        stale = np.abs(change) > slack * np.minimum(weights, old) + NEGLIGIBLE
        stale &= np.abs(change) * self._sizes > allowance
        self._churn = factor * self._churn + float(np.abs(change[stale]) @ self._sizes[stale])
        if 2 * stale.sum() > np.count_nonzero(weights) or not self._churn < 1e4 * (weights @ self._sizes):
            self.weights, self.matrix, self._churn = weights, row_gram(self._Z, weights), float(weights @ self._sizes)
            return
        self.weights = np.where(stale, weights, old)
        self.matrix *= factor
        for sign in (1, -1):
            self.matrix += sign * _among(self._Z, np.flatnonzero(stale & (sign * change > 0)), np.abs(change))
