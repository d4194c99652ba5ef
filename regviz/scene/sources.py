"""What a Scene fits: a sandbox's hand-made loss, or a table."""

from typing import Annotated, ClassVar

import msgspec
import numpy as np

from regviz.data.examples import example_for
from regviz.data.options import ReadOptions, Selection
from regviz.data.source import Source
from regviz.scene.choices import Choices, Coordinate, Dial, Knob, Seed

MAIN_VIEWS = ("geometry", "coefficient", "path")
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Sandbox(Choices, frozen=True, tag="sandbox"):
    """The loss R(w) = (w − minimum)ᵀ G (w − minimum), with no rows behind it."""

    minimum: Annotated[tuple[Coordinate, ...], msgspec.Meta(min_length=1, max_length=9)] = (1.9, 0.4)
    correlation: Annotated[float, msgspec.Meta(ge=-1, le=1)] = 0.4
    scale_ratio: Annotated[float, msgspec.Meta(ge=0.01, le=100)] = 1.0
    """The second feature's standard deviation; the first has 1."""
    gram: tuple[tuple[Coordinate, ...], ...] | None = None
    """G itself, which then replaces the correlation and the ratio of scales."""

    def __post_init__(self) -> None:
        size = len(self.minimum)
        if self.gram is None:
            return
        if [len(row) for row in self.gram] != [size] * size:
            raise ValueError("gram needs a row and a column for each coefficient")
        gram = np.array(self.gram)
        if (gram != gram.T).any() or np.linalg.eigvalsh(gram)[0] < -1e-12 or gram.diagonal().min() < 1e-6:
            raise ValueError("gram must be symmetric and positive semi-definite, with a positive diagonal")

    @property
    def names(self) -> tuple[str, ...]:
        if len(self.minimum) == 1:
            return ("w",)
        return tuple(f"w{j + 1}".translate(SUBSCRIPTS) for j in range(len(self.minimum)))

    @property
    def title(self) -> str:
        return {1: "One-feature sandbox", 2: "Two-feature sandbox"}.get(len(self.minimum), "Sandbox")

    @property
    def views(self) -> tuple[str, ...]:
        """The views that it opens with."""
        return MAIN_VIEWS[1:] if len(self.minimum) == 1 else MAIN_VIEWS

    @property
    def knobs(self) -> tuple[Knob, ...]:
        if self.gram is not None or len(self.minimum) != 2:
            return ()
        return (
            Dial("data.correlation", "Correlation", -1, 1),
            Dial("data.scale_ratio", "Ratio of scales", 0.25, 4, log=True),
        )

    def matrix(self) -> np.ndarray:
        if self.gram is not None:
            return np.array(self.gram, dtype=float)
        gram = np.eye(len(self.minimum))
        if len(gram) > 1:
            gram[0, 1] = gram[1, 0] = self.correlation * self.scale_ratio
            gram[1, 1] = self.scale_ratio**2
        return gram


class Split(Choices, frozen=True):
    """The test rows, and the column that groups rows into folds. Neither column is ever a feature."""

    test_share: Annotated[float, msgspec.Meta(ge=0, le=0.9)] = 0.0
    seed: Seed = 0
    test_column: str | None = None
    test_value: str = ""
    """Rows with this value in `test_column` are the test set, in place of a random share."""
    group_column: str | None = None


class TableData(Choices, frozen=True, tag="table"):
    source: Source
    reading: ReadOptions = ReadOptions()
    selection: Selection = Selection()
    split: Split = Split()
    only: tuple[str, ...] = ()
    """Refit on just these columns of the design matrix."""
    rescaled: str | None = None
    """A feature whose values are multiplied by `factor`, as a change of its units would."""
    factor: Annotated[float, msgspec.Meta(ge=1e-9, le=1e9)] = 1.0

    views: ClassVar[tuple[str, ...]] = MAIN_VIEWS

    @property
    def title(self) -> str:
        example = example_for(self.source)
        return example.title if example else self.source.name

    @property
    def knobs(self) -> tuple[Knob, ...]:
        return () if self.rescaled is None else (Dial("data.factor", f"{self.rescaled} ×", 0.001, 1000, 0.05, True),)
