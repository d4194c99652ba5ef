"""Rows drawn from a known truth: y = truth(x) + noise. The same fields always give the same rows."""

from typing import Annotated, ClassVar, Literal

import msgspec
import numpy as np

from regviz.scene.choices import Button, Choice, Choices, Dial, Knob, Seed
from regviz.scene.rows import Rows
from regviz.scene.sources import SUBSCRIPTS
from regviz.scene.words import SUPERSCRIPTS

TEST_ROWS = 1000
MAX_DEGREE = 15
MAX_HEIGHT = 10.0

Sample = tuple[np.ndarray, np.ndarray]
Moved = tuple[
    Annotated[int, msgspec.Meta(ge=0, le=199)],
    Annotated[float, msgspec.Meta(ge=-1, le=1)],
    Annotated[float, msgspec.Meta(ge=-MAX_HEIGHT, le=MAX_HEIGHT)],
]

NEW_SAMPLE = Button("data.seed", "New sample", lambda seed: (seed + 1) % 2**32)


class Polynomial(Choices, frozen=True, tag="polynomial"):
    """y = sin(πx) + noise for x in [−1, 1], with the features x, x², …"""

    degree: Annotated[int, msgspec.Meta(ge=1, le=MAX_DEGREE)] = 12
    count: Annotated[int, msgspec.Meta(ge=4, le=200)] = 15
    noise: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.3
    """Its standard deviation."""
    seed: Seed = 0
    moved: Annotated[tuple[Moved, ...], msgspec.Meta(max_length=200)] = ()
    """Training points that were dragged: which one, and its new x and y."""

    title: ClassVar[str] = "Noisy curve"
    views: ClassVar[tuple[str, ...]] = ("curve", "weights", "errors")
    knobs: ClassVar[tuple[Knob, ...]] = (
        Dial("data.degree", "Degree", 1, MAX_DEGREE, 1),
        Dial("data.noise", "Noise", 0, 1),
        Dial("data.count", "Points", 4, 200, 0.02, log=True),
        NEW_SAMPLE,
        Button("data.moved", "Put points back", lambda moved: ()),
    )

    def powers(self, x: np.ndarray) -> np.ndarray:
        return np.vander(x, self.degree + 1, increasing=True)[:, 1:]

    def truth(self, X: np.ndarray) -> np.ndarray:
        return np.sin(np.pi * X[:, 0])

    def sample(self, rng: np.random.Generator, count: int) -> Sample:
        """Evenly spread with a jitter, and out to both ends, so that no test point calls for extrapolation."""
        x = np.linspace(-1, 1, count)
        x[1:-1] += rng.uniform(-0.5, 0.5, count - 2) / (count - 1)
        X = self.powers(x)
        return X, self.truth(X) + self.noise * rng.standard_normal(count)

    def rows(self) -> Rows:
        X, y = self.sample(np.random.default_rng([self.seed, 0]), self.count)
        for index, x, height in self.moved:
            if index < self.count:
                X[index], y[index] = self.powers(np.array([x]))[0], height
        names = ("x", *("x" + str(power).translate(SUPERSCRIPTS) for power in range(2, self.degree + 1)))
        return Rows(names, "y", X, y, *self.sample(np.random.default_rng([self.seed, 1]), TEST_ROWS))

    def moving(self, index: int, x: float, y: float) -> "Polynomial":
        place = index, round(min(max(x, -1.0), 1.0), 3), round(min(max(y, -MAX_HEIGHT), MAX_HEIGHT), 3)
        return self.but(moved=(*(other for other in self.moved if other[0] != index), place))


class Simulation(Choices, frozen=True, tag="simulation"):
    """y = x·w + noise, for normal features of variance 1 with the same correlation between every two."""

    features: Annotated[int, msgspec.Meta(ge=2, le=50)] = 10
    count: Annotated[int, msgspec.Meta(ge=5, le=500)] = 40
    correlation: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.5
    noise: Annotated[float, msgspec.Meta(ge=0, le=5)] = 1.0
    """Its standard deviation."""
    pattern: Literal["sparse", "dense"] = "sparse"
    """Whether the first tenth of the features matter, or all of them."""
    seed: Seed = 0

    title: ClassVar[str] = "Simulated rows"
    views: ClassVar[tuple[str, ...]] = ("cloud", "weights", "errors")
    knobs: ClassVar[tuple[Knob, ...]] = (
        Choice("data.pattern", "Truth", (("sparse", "sparse"), ("dense", "dense"))),
        Dial("data.features", "Features", 2, 50, 1),
        Dial("data.count", "Rows", 5, 500, 0.02, log=True),
        Dial("data.correlation", "Correlation", 0, 1),
        Dial("data.noise", "Noise", 0, 5, 0.05),
        NEW_SAMPLE,
    )

    def weights(self) -> np.ndarray:
        """The true w. Its non-zeros are equal, and Σw² = 2 however many they are."""
        used = self.features if self.pattern == "dense" else -(-self.features // 10)
        return np.where(np.arange(self.features) < used, (2 / used) ** 0.5, 0.0)

    def truth(self, X: np.ndarray) -> np.ndarray:
        return X @ self.weights()

    def sample(self, rng: np.random.Generator, count: int) -> Sample:
        # Drawn row by row, so that asking for more rows keeps the earlier ones.
        normal = rng.standard_normal((count, self.features + 2))
        X = self.correlation**0.5 * normal[:, :1] + (1 - self.correlation) ** 0.5 * normal[:, 2:]
        return X, self.truth(X) + self.noise * normal[:, 1]

    def rows(self) -> Rows:
        names = tuple(f"x{j + 1}".translate(SUBSCRIPTS) for j in range(self.features))
        training, test = (np.random.default_rng([self.seed, stream]) for stream in (0, 1))
        return Rows(names, "y", *self.sample(training, self.count), *self.sample(test, TEST_ROWS))


Simulated = Polynomial | Simulation
