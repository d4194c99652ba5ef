"""Losses that need the rows themselves: squared loss on wide data, and log-loss."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from regviz.engine.arrays import Floats, Indices, Mask, blocks, take_columns
from regviz.engine.caching import lazy
from regviz.engine.kernels.log_loss import mean_losses
from regviz.engine.logistic import sigmoid, weighted_gram
from regviz.engine.losses import GramProblem, Problem
from regviz.engine.scaling import Scaling
from regviz.engine.slices import LogisticSlice, Slice


class RowProblem(Problem):
    """A loss that is evaluated on the rows themselves, through the scores b + Zw."""

    def __init__(self, scaling: Scaling, Z: Floats, y: Floats, spread: Floats, null_value: float) -> None:
        self.Z, self.y = Z, y
        self.n_rows = len(y)
        pull = self.residuals(np.full(len(y), self.null_intercept)) @ Z if null_value else np.zeros(len(spread))
        super().__init__(len(y), scaling, spread, pull, null_value)

    @abstractmethod
    def restrict(self, features: Indices) -> "RowProblem": ...

    @abstractmethod
    def residuals(self, scores: Floats) -> Floats:
        """−∂R/∂score for each row."""

    @abstractmethod
    def nudged(self, scores: Floats, change: Floats) -> Floats:
        """Scores moved by about `change`, in such a way that the residuals move in a straight line."""

    def balance(self, scores: Floats) -> float:
        """The constant that, added to the scores, makes their residuals sum to 0."""
        shift, reach = 0.0, 1.0
        low, high = -np.inf, np.inf
        for _ in range(100):
            excess = self.residuals(scores + shift).sum()
            move = float(excess / max(self.weights(scores + shift).sum(), 1e-300))
            if self.loss == "squared" or not abs(move) > 1e-8:
                return shift + move
            low, high = (shift, high) if move > 0 else (low, shift)
            shift, reach = shift + min(max(move, -reach), reach), 2 * reach
            shift = shift if low < shift < high else (low + high) / 2
        return shift

    @abstractmethod
    def weights(self, scores: Floats) -> Floats:
        """∂²R/∂score² for each row."""

    @abstractmethod
    def mean_loss(self, scores: Floats) -> Floats:
        """R, from scores along the last axis."""

    def scores(self, w: Floats, b: float | Floats) -> Floats:
        """b + Zw, for one fit or a stack of them."""
        used = np.flatnonzero(np.atleast_2d(w).any(axis=0))
        product = w[..., used] @ self.Z[:, used].T if 16 * len(used) < self.n_features else w @ self.Z.T
        product += np.asarray(b)[..., None]
        return product

    def values(self, w: Floats, b: Floats) -> Floats:
        parts = blocks(len(w), max(2e5 / self.n_rows, self.n_features / 8))
        return np.concatenate([self.mean_loss(self.scores(w[part], b[part])) for part in parts])

    def gradient(self, w: Floats, b: float = 0.0) -> Floats:
        return -self.residuals(self.scores(np.asarray(w, dtype=float), b)) @ self.Z

    def hessian(self, w: Floats, b: float, features: Indices) -> Floats:
        columns, weights = self.Z[:, features], self.weights(self.scores(w, b))
        columns -= weights @ columns / weights.sum()
        return weighted_gram(columns, weights)

    def covariance(self, features: Indices, others: Indices | slice) -> Floats:
        total: Floats | float = 0.0
        for part in blocks(self.n_rows, min(4096, max(self.n_rows / 8, 512))):
            columns = self.Z[part, features]
            total += columns.T @ (columns if others is features else self.Z[part, others])
        return np.asarray(total) / self.n_rows

    def _fingerprints(self) -> Floats:
        return np.random.default_rng(0).normal(size=(2, self.n_rows)) @ self.Z / self.n_rows**0.5


class WideProblem(RowProblem):
    """Squared loss with more features than rows, where a features × features matrix would dwarf the data."""

    def __init__(self, scaling: Scaling, Z: Floats, y: Floats, spread: Floats) -> None:
        super().__init__(scaling, Z, y, spread, float(y @ y) / len(y))

    def residuals(self, scores: Floats) -> Floats:
        return (self.y - scores) * (2 / self.n_rows)

    def nudged(self, scores: Floats, change: Floats) -> Floats:
        return scores + change

    def weights(self, scores: Floats) -> Floats:
        return np.full(self.n_rows, 2 / self.n_rows)

    def mean_loss(self, scores: Floats) -> Floats:
        return ((self.y - scores) ** 2).mean(axis=-1)

    def restrict(self, features: Indices) -> "WideProblem":
        return WideProblem(self.scaling.among(features), take_columns(self.Z, features), self.y, self.spread[features])

    def with_target_over(self, size: float) -> "WideProblem":
        return WideProblem(self.scaling, self.Z, self.y / size, self.spread)

    def as_gram(self) -> GramProblem:
        """The same loss in Gram form, for a restriction to few features."""
        gram, size = self.Z.T @ self.Z, self.n_rows**0.5
        gram /= self.n_rows
        c = self.pull / 2
        return GramProblem(self.n_rows, self.scaling, gram, c, self.null_value, lambda: (self.Z / size, self.y / size))


class LogisticProblem(RowProblem):
    """R(w, b) = mean log(1 + exp(−sign·(b + z·w))), with sign = ±1 for the row's class."""

    loss = "logistic"

    def __init__(self, scaling: Scaling, Z: Floats, y: Floats, spread: Floats) -> None:
        self.signs = 2 * y - 1
        share = float(y.mean())
        # With one class the best intercept is infinite. Half a row of the other keeps it finite.
        softened = min(max(share, 0.5 / (len(y) + 1)), 1 - 0.5 / (len(y) + 1))
        self.null_intercept = float(np.log(softened / (1 - softened)))
        self.bend = softened * (1 - softened)
        entropy = -float(share * np.log(share) + (1 - share) * np.log(1 - share)) if 0 < share < 1 else 0.0
        super().__init__(scaling, Z, y, spread, entropy)

    @lazy
    def columns(self) -> Floats:
        """Zᵀ, for the kernels. Tall data is stored that way already."""
        return np.ascontiguousarray(self.Z.T)

    @lazy
    def separating(self) -> Mask:
        """The features that separate the classes on their own, if only in part, as a rare level often does."""
        found, ones = np.zeros(self.n_features, dtype=bool), self.y == 1
        for part in blocks(self.n_features, 2e5 / self.n_rows):
            first, second = self.Z[:, part].T.compress(ones, axis=1), self.Z[:, part].T.compress(~ones, axis=1)
            found[part] = (first.min(axis=1) >= second.max(axis=1)) | (second.min(axis=1) >= first.max(axis=1))
        return found & ~self.constant

    def residuals(self, scores: Floats) -> Floats:
        return self.signs * sigmoid(-self.signs * scores) / self.n_rows

    def nudged(self, scores: Floats, change: Floats) -> Floats:
        # The two classes' probabilities grow by these factors, short of reaching 0.
        up, down = 1 + sigmoid(-scores) * change, 1 - sigmoid(scores) * change
        return scores + np.log(np.maximum(up, 0.05) / np.maximum(down, 0.05))

    def weights(self, scores: Floats) -> Floats:
        doubt = sigmoid(-np.abs(scores))
        return doubt * (1 - doubt) / self.n_rows

    def mean_loss(self, scores: Floats) -> Floats:
        return mean_losses(self.signs, np.ascontiguousarray(np.atleast_2d(scores))).reshape(scores.shape[:-1])

    def restrict(self, features: Indices) -> "LogisticProblem":
        if np.array_equal(features, np.arange(self.n_features)):
            return self
        Z = self.Z.T[features].T  # Column by column, so that `columns` needn't be a second copy.
        return LogisticProblem(self.scaling.among(features), Z, self.y, self.spread[features])

    def slice(self, w: Floats, b: float, features: Sequence[int]) -> Slice:
        chosen, held = list(features), np.array(w, dtype=float)
        origin, held[chosen] = held[chosen], 0.0
        columns = np.multiply(self.Z[:, chosen], self.signs[:, None], order="F")
        return LogisticSlice(self.signs * self.scores(held, b), columns, origin)
