"""Columns of numbers that are really labels keep their text: 007 is not 7, and a float can't hold 19 digits."""

from collections.abc import Container

import numpy as np
import polars as pl

from regviz.data.reading.body import Body
from regviz.data.reading.grid import Grid
from regviz.data.reading.header import tidy
from regviz.data.roles import names_rows

SAMPLE_CELLS = 200_000
NAMED_COLUMNS = 1000
EXACT_BELOW = 2.0**53
_RESPELLED = r"^0\d|^\d{16,}$|^\d+[eE]\d+$"


def keep_spellings(body: Body, grid: Grid, categories: Container[int]) -> None:
    """Fetch the texts of `categories`, and of the IDs that don't survive as numbers, going by the first rows."""
    rows = np.searchsorted(grid.lines, body.lines)

    def texts(columns: list[int], count: int) -> list[pl.Series]:
        found = grid.texts(np.arange(rows[0], rows[count - 1] + 1), np.array(columns, np.intp))
        return [column.gather(rows[:count] - rows[0]) for column in found] if columns else []

    count = min(len(rows), max(SAMPLE_CELLS // len(body.names), 8))
    huge = np.fmax.reduce(body.cells.values[:, :count], axis=1) >= EXACT_BELOW
    named = [index for index, name in enumerate(body.names[:NAMED_COLUMNS]) if names_rows(tidy(name))]
    suspects = sorted({*named, *np.flatnonzero(huge).tolist()})
    sample = zip(suspects, texts(suspects, count), strict=True)
    labels = [index for index, column in sample if column.str.contains(_RESPELLED).any()]
    wanted = [index for index in range(len(body.names)) if index in categories and index not in body.texts]
    body.texts.update(zip(wanted, texts(wanted, len(rows)), strict=True))
    body.spellings.update(zip(labels, texts(labels, len(rows)), strict=True))
