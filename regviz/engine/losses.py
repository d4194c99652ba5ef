"""The loss R(w, b) in the penalised coordinates, in the form that suits the data's shape."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from regviz.engine.arrays import Floats, Indices, Mask, blocks
from regviz.engine.logistic import log_loss, sigmoid, weighted_gram
from regviz.engine.scaling import Scaling
from regviz.engine.slices import LogisticSlice, QuadraticSlice, Slice

Value = TypeVar("Value")
# XᵀX keeps half of a float's digits while its eigenvalues, or its Cholesky pivots, stay within this ratio.
WELL_CONDITIONED = 1e-7


class lazy(Generic[Value]):
    """`functools.cached_property` without the lock that, in Python 3.11, makes all instances wait for one."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        return instance.__dict__.setdefault(self.compute.__name__, self.compute(instance))


class Problem(ABC):
    """A loss over centred features. It never changes, so threads may share it."""

    loss = "squared"
    null_intercept = 0.0
    """The best intercept when w = 0."""
    bend = 2.0
    """R″ along a feature with sd 1, at w = 0."""

    def __init__(self, n_rows: int, scaling: Scaling, spread: Floats, pull: Floats, null_value: float) -> None:
        self.n_rows, self.n_features, self.scaling = n_rows, len(spread), scaling
        self.spread = spread
        """Each feature's sd in these coordinates."""
        self.constant: Mask = spread == 0
        self.pull = pull
        """−∇R at w = 0."""
        self.null_value = null_value
        """R at w = 0."""
        self.constant_target = n_rows > 0 and null_value == 0
        self.lambda_top = float(np.abs(pull).max(initial=0.0)) or 1.0
        self.shared: dict[str, Any] = {}
        """What solvers learn that holds for every penalty."""

    @lazy
    def unit(self) -> Floats:
        """`spread`, with 1 for constant features: safe to divide by."""
        return np.where(self.constant, 1.0, self.spread)

    @lazy
    def scaled_top(self) -> float:
        """λ_top if every feature had sd 1. Tolerances are shares of it."""
        return max(float(np.abs(self.pull / self.unit).max()), 1e-6 * self.null_value**0.5) or 1.0

    @property
    def wide(self) -> bool:
        return 0 < self.n_rows <= self.n_features

    def value(self, w: Floats, b: float = 0.0) -> float:
        return float(self.values(np.asarray(w, dtype=float)[None], np.array([b]))[0])

    @abstractmethod
    def values(self, w: Floats, b: Floats) -> Floats:
        """R for each of a stack of fits."""

    @abstractmethod
    def gradient(self, w: Floats, b: float = 0.0) -> Floats:
        """∇R with respect to w."""

    @abstractmethod
    def hessian(self, w: Floats, b: float, features: Indices) -> Floats:
        """R″ among some features, with the intercept free to follow them."""

    @abstractmethod
    def covariance(self, features: Indices, others: Indices | slice) -> Floats:
        """The covariances of some features with others."""

    @abstractmethod
    def restrict(self, features: Indices) -> "Problem":
        """The same loss with every other coefficient held at 0."""

    @abstractmethod
    def _fingerprints(self) -> Floats:
        """Each feature's product with two fixed random vectors of about unit length, of shape (2, d)."""

    def correlations(self, j: int) -> Floats:
        """Feature j's correlation with every feature, and 0 with constant ones."""
        return np.clip(self.covariance(np.array([j]), slice(None))[0] / (self.unit * self.unit[j]), -1.0, 1.0)

    def well_conditioned(self, features: Indices | None = None) -> bool:
        """Whether these features, or all that vary, are far from collinear."""
        features = np.flatnonzero(self.spread) if features is None else features
        if 0 < self.n_rows <= len(features):
            return False
        try:
            np.linalg.cholesky(self.correlation(features) - WELL_CONDITIONED * np.eye(len(features)))
        except np.linalg.LinAlgError:
            return False
        return True

    def correlation(self, features: Indices) -> Floats:
        """The correlation matrix of some features."""
        unit = self.unit[features]
        return self.covariance(features, features) / (unit[:, None] * unit)

    @lazy
    def duplicates(self) -> tuple[tuple[int, int], ...]:
        """(i, j) for each feature j that is a multiple of an earlier feature i, the first such."""
        varying = np.flatnonzero(~self.constant)
        prints = np.abs(self._fingerprints()[:, varying] / self.spread[varying])
        order = np.argsort(prints[0])
        runs = np.flatnonzero(np.diff(np.concatenate([[0], np.diff(prints[0, order]) < 1e-9, [0]]))).reshape(-1, 2)
        pairs: list[tuple[int, int]] = []
        for start, stop in runs:
            group = np.sort(order[start : stop + 1])
            while len(group) > 1:
                first, group = group[0], group[1:]
                i, others = varying[first], varying[group]
                same = np.abs(prints[1, group] - prints[1, first]) < 1e-9
                alike = np.abs(self.covariance(np.array([i]), others)[0]) / (self.spread[i] * self.spread[others])
                same &= alike > 1 - 1e-12
                pairs += [(int(i), int(j)) for j in others[same]]
                group = group[~same]
        return tuple(sorted(pairs))

    def slice(self, w: Floats, b: float, features: Sequence[int]) -> Slice:
        """R as a function of one or two coefficients, with the others and b held."""
        chosen, w = np.array(features), np.asarray(w, dtype=float)
        return QuadraticSlice(w[chosen], self.value(w, b), self.gradient(w, b)[chosen], self.hessian(w, b, chosen))


Root = tuple[Floats, Floats]
"""(A, t) with R(w) = ‖Aw − t‖² + a constant. It keeps the digits that forming AᵀA loses."""


class GramProblem(Problem):
    """Squared loss from its sufficient statistics: R(w) = R(0) − 2cᵀw + wᵀGw. The rows aren't needed again."""

    def __init__(
        self, n_rows: int, scaling: Scaling, gram: Floats, c: Floats, null_value: float, root: Callable[[], Root]
    ) -> None:
        super().__init__(n_rows, scaling, np.sqrt(gram.diagonal()), 2 * c, null_value)
        self.gram, self.c, self._root = gram, c, root

    @lazy
    def root(self) -> Root:
        if not self.well_conditioned():
            return self._root()
        varying = np.flatnonzero(self.spread)
        lower = np.linalg.cholesky(self.correlation(varying))
        A = np.zeros((len(varying), self.n_features))
        A[:, varying] = lower.T * self.spread[varying]
        return A, np.linalg.solve(lower, self.c[varying] / self.spread[varying])

    def values(self, w: Floats, b: Floats) -> Floats:
        values = self.null_value + np.einsum("kj,kj->k", w, w @ self.gram - self.pull)
        if (np.abs(w) @ self.spread).max(initial=0.0) ** 2 > 1e5 * self.null_value > 0:
            # Huge coefficients that cancel each other take the Gram form's digits with them.
            A, t = self.root
            values = ((w @ A.T - t) ** 2).sum(axis=1) + (self.null_value - t @ t)
        return np.maximum(values, 0.0) + b**2

    def gradient(self, w: Floats, b: float = 0.0) -> Floats:
        return 2 * (self.gram @ w) - self.pull

    def hessian(self, w: Floats, b: float, features: Indices) -> Floats:
        return 2 * self.covariance(features, features)

    def covariance(self, features: Indices, others: Indices | slice) -> Floats:
        return np.ascontiguousarray(self.gram[features][:, others])

    def restrict(self, features: Indices) -> "GramProblem":
        def root() -> Root:
            return self.root[0][:, features], self.root[1]

        gram = self.covariance(features, features)
        return GramProblem(self.n_rows, self.scaling, gram, self.c[features], self.null_value, root)

    def _fingerprints(self) -> Floats:
        return np.random.default_rng(0).normal(size=(2, self.n_features)) / self.unit @ self.gram / self.n_features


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
        return product + np.asarray(b)[..., None]

    def values(self, w: Floats, b: Floats) -> Floats:
        parts = blocks(len(w), 1e6 / self.n_rows)
        return np.concatenate([self.mean_loss(self.scores(w[part], b[part])) for part in parts])

    def gradient(self, w: Floats, b: float = 0.0) -> Floats:
        return -self.residuals(self.scores(np.asarray(w, dtype=float), b)) @ self.Z

    def hessian(self, w: Floats, b: float, features: Indices) -> Floats:
        columns, weights = self.Z[:, features], self.weights(self.scores(w, b))
        columns -= weights @ columns / weights.sum()
        return weighted_gram(columns, weights)

    def covariance(self, features: Indices, others: Indices | slice) -> Floats:
        columns = self.Z[:, features]
        return columns.T @ (columns if others is features else self.Z[:, others]) / self.n_rows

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
        return WideProblem(self.scaling, self.Z.take(features, axis=1), self.y, self.spread[features])

    def as_gram(self) -> GramProblem:
        """The same loss in Gram form, for a restriction to few features."""
        A, t = self.Z / self.n_rows**0.5, self.y / self.n_rows**0.5
        return GramProblem(self.n_rows, self.scaling, A.T @ A, self.pull / 2, self.null_value, lambda: (A, t))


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
        return log_loss(self.signs * scores).mean(axis=-1)

    def restrict(self, features: Indices) -> "LogisticProblem":
        return LogisticProblem(self.scaling, self.Z.take(features, axis=1), self.y, self.spread[features])

    def slice(self, w: Floats, b: float, features: Sequence[int]) -> Slice:
        held = np.array(w, dtype=float)
        held[list(features)] = 0.0
        return LogisticSlice(self.signs * self.scores(held, b), self.Z[:, list(features)] * self.signs[:, None])
