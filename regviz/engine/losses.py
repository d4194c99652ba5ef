"""The loss R(w, b) in the penalised coordinates, and its quickest form, which squared loss on tall data allows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np

from regviz.engine.arrays import Floats, Indices, Mask, is_positive_definite
from regviz.engine.caching import Value, lazy
from regviz.engine.scaling import Scaling
from regviz.engine.slices import QuadraticSlice, Slice

# XᵀX keeps half of a float's digits while its eigenvalues, or its Cholesky pivots, stay within this ratio.
WELL_CONDITIONED = 1e-7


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
        self._remembered: dict[str, Any] = {}

    def remember(self, key: str, compute: Callable[[], Value]) -> Value:
        """Compute only once something that holds for every penalty."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return cast(Value, self._remembered[key])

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
        matrix = self.correlation(features)
        matrix.flat[:: len(features) + 1] -= WELL_CONDITIONED
        return is_positive_definite(matrix)

    def correlation(self, features: Indices) -> Floats:
        """The correlation matrix of some features."""
        unit, matrix = self.unit[features], self.covariance(features, features)
        matrix /= unit
        matrix /= unit[:, None]
        return matrix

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
        values = self.null_value + np.vecdot(w, w @ self.gram - self.pull)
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
        return self.gram[features, others] if isinstance(others, slice) else self.gram[np.ix_(features, others)]

    def restrict(self, features: Indices) -> "GramProblem":
        def root() -> Root:
            return self.root[0][:, features], self.root[1]

        gram = self.covariance(features, features)
        return GramProblem(self.n_rows, self.scaling.among(features), gram, self.c[features], self.null_value, root)

    def with_target_over(self, size: float) -> "GramProblem":
        def root() -> Root:
            return self.root[0], self.root[1] / size

        return GramProblem(self.n_rows, self.scaling, self.gram, self.c / size, self.null_value / size**2, root)

    def _fingerprints(self) -> Floats:
        return np.random.default_rng(0).normal(size=(2, self.n_features)) / self.unit @ self.gram / self.n_features
