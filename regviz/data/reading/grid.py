"""The rows of a text file or a sheet, before anything is known of headers or kinds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.cells import Cells
from regviz.errors import Progress, ignore_progress

Indices = NDArray[np.intp]


class Scan(NamedTuple):
    """`cells` are (columns, rows). `fields` counts each row's fields, and `reach` those up to its last filled one."""

    cells: Cells
    fields: Indices
    reach: Indices

    @classmethod
    def unset(cls, width: int, rows: int) -> "Scan":
        return cls(Cells.unset(width, rows), np.zeros(rows, np.intp), np.zeros(rows, np.intp))


def reach_of(filled: NDArray[np.bool_]) -> Indices | int:
    """`Scan.reach`, from which cells are filled, as (rows, columns)."""
    backwards, width = filled[:, ::-1], filled.shape[1]
    return width if backwards[:, 0].all() else (width - backwards.argmax(axis=1)) * backwards.any(axis=1)


@dataclass(frozen=True, eq=False)
class Grid(ABC):
    """`lines` numbers the rows as the user's editor does, and `unit` is what that editor calls one.

    Wherever a method takes `rows`, they are consecutive.
    """

    lines: Indices
    unit: str

    @abstractmethod
    def row(self, index: int) -> list[str]: ...

    @abstractmethod
    def count_fields(self, rows: Indices) -> Indices: ...

    @abstractmethod
    def scan(self, rows: Indices, width: int, progress: Progress = ignore_progress) -> Scan:
        """Classify the first `width` fields of each of `rows`."""

    @abstractmethod
    def texts(self, rows: Indices, columns: Indices, progress: Progress = ignore_progress) -> list[pl.Series]:
        """The trimmed texts of some columns."""

    def written(self, index: int) -> str:
        """A row with its separators and quotes, if it has any."""
        return ""

    def split_once(self, start: int, width: int, progress: Progress) -> "Grid":
        """The same grid, made ready for several passes over the rows from `start` on."""
        return self
