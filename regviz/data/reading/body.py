"""A table's data rows on their way from a file to columns, and the words for pointing at them."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.cells import Cells
from regviz.data.table import Kind, shortened


@dataclass(eq=False)
class Body:
    """`cells` are (columns, rows). `texts` has the columns that hold more than numbers, by index.

    `names` are as written, blank or repeated ones included, and `declared` the kinds that the file itself states.
    """

    names: list[str]
    cells: Cells
    lines: NDArray[np.intp]
    unit: str
    texts: dict[int, pl.Series] = field(default_factory=dict)
    declared: dict[int, Kind] = field(default_factory=dict)
    spellings: dict[int, pl.Series] = field(default_factory=dict)
    """The texts of number columns that are labels. They are fetched once the rows are final."""
    units: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def place(self, rows: NDArray[np.intp] | int) -> str:
        return place(self.unit, self.lines[rows])

    def keep(self, kept: NDArray[np.bool_]) -> None:
        """Drop the other rows in place, since a copy of a large table would double the memory."""
        if kept.all():
            return
        rows = np.flatnonzero(kept)
        for array in self.cells:
            for column in array:
                column[: len(rows)] = column[rows]
        self.cells = self.cells.at(np.s_[:, : len(rows)])
        self.lines = self.lines[rows]
        mask = pl.Series(kept)
        self.texts = {index: texts.filter(mask) for index, texts in self.texts.items()}


def place(unit: str, lines: NDArray[np.intp]) -> str:
    """Such as "line 7", or "lines 7, 9"."""
    lines = np.atleast_1d(lines)
    return f"{unit}{'s' if len(lines) > 1 else ''} {shortened([str(line) for line in lines[:8]], len(lines))}"
