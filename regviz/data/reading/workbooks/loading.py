"""A sheet's cells, each with its own type, from fastexcel, which gives one type to a whole column."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import fastexcel
import numpy as np
import polars as pl
import polars.selectors as cs
from numpy.typing import NDArray

from regviz.data.reading.blocks import in_blocks, without_repeats
from regviz.data.reading.workbooks.cutting import TOP_LEFT, Cutter, Piece
from regviz.errors import ignore_progress

_DAY_OF_A_BARE_TIME = "1899-12-31 "
_AS_FASTEXCEL_SPELLS = "%Y-%m-%d %H:%M:%S%.f"
Load = Callable[..., fastexcel.ExcelSheet]

logging.getLogger("fastexcel.types.dtype").setLevel(logging.ERROR)  # It warns of every empty column.


class Block(NamedTuple):
    """Cells as (columns, rows), from the sheet's `top` and `left` on.

    `numbers` is NaN where a cell is no number. `words` has the cells of the `wordy` columns, as indices into `texts`.
    """

    top: int
    left: int
    numbers: NDArray[np.float64]
    wordy: NDArray[np.intp]
    words: NDArray[np.uint32]
    texts: pl.Series

    @property
    def bottom(self) -> int:
        return self.top + self.numbers.shape[1]


def whole_sheet(book: fastexcel.ExcelReader, sheet: str) -> Iterator[Block]:
    numbers, texts, left = _cell_by_cell(partial(book.load_sheet, sheet, header_row=None, skip_rows=0))

    def block(rows: slice) -> Block:
        return _block(rows.start, left, numbers[:, rows], np.arange(texts.width), texts[rows])

    return in_blocks(block, texts.height, max(texts.width, 1), ignore_progress)


def piece_of_sheet(cutter: Cutter, sheet: str, piece: Piece) -> list[Block]:
    book = fastexcel.read_excel(cutter.workbook(sheet, piece))
    if not piece.top:
        return list(whole_sheet(book, sheet))
    load = partial(book.load_sheet, sheet, header_row=0)
    try:
        frame = load(schema_sample_rows=None, dtype_coercion="strict").to_polars()
    except fastexcel.FastExcelError:  # A column has cells of several types.
        numbers, texts, _ = _cell_by_cell(load)
        return [_block(piece.top, 0, numbers, np.arange(texts.width), _in_place(texts))]
    numeric = np.array([kind == pl.Float64 for kind in _in_place(frame).dtypes])
    numbers = np.full(frame.shape[::-1], np.nan)
    numbers[numeric] = frame.select(cs.float()).to_numpy().T.reshape(numeric.sum(), frame.height)
    filled = frame.height * frame.width - sum(frame.null_count().row(0))
    # Words such as NA and None are dropped from a column of numbers or dates.
    if pl.Duration in frame.dtypes or (filled < numbers.size and filled != piece.count_values()):
        return [_block(piece.top, 0, numbers, np.arange(frame.width), load(dtypes="string").to_polars())]
    texts = frame.select(~cs.float()).with_columns(cs.datetime().dt.to_string(_AS_FASTEXCEL_SPELLS)).cast(pl.String)
    return [_block(piece.top, 0, numbers, np.flatnonzero(~numeric), texts)]


def _in_place(frame: pl.DataFrame) -> pl.DataFrame:
    if frame.columns != [TOP_LEFT, *filter(lambda name: name.startswith("__UNNAMED__"), frame.columns)]:
        raise ValueError("The sheet's rows are out of order.")
    return frame


def _cell_by_cell(load: Load) -> tuple[NDArray[np.float64], pl.DataFrame, int]:
    """The numbers, the texts, and how many empty columns stand to their left.

    That takes three loads. As text, numbers come rounded to nine places; as numbers, so do texts that look like them;
    and only cells stored as numbers or truth values have a truth value.
    """
    loaded = load(dtypes="string")
    texts, left = loaded.to_polars(), next((column.absolute_index for column in loaded.available_columns()), 0)
    del loaded
    stored = _flat(load(dtypes="boolean").to_polars()).is_not_null() & ~_flat(texts).is_in(["true", "false"])
    numbers = np.where(stored.fill_null(False).to_numpy(), _flat(load(dtypes="float").to_polars()).to_numpy(), np.nan)
    return numbers.reshape(texts.shape[::-1]), texts, left


def _block(top: int, left: int, numbers: NDArray[np.float64], wordy: NDArray[np.intp], frame: pl.DataFrame) -> Block:
    """`frame` has the texts of the `wordy` columns. Where a cell has a number too, that counts."""
    texts, words = without_repeats(_flat(frame).set(pl.Series(np.isfinite(numbers[wordy]).ravel()), "").fill_null(""))
    texts = texts.str.strip_prefix(_DAY_OF_A_BARE_TIME)
    return Block(top, left, numbers, wordy, words.reshape(len(wordy), numbers.shape[1]), texts)


def _flat(frame: pl.DataFrame) -> pl.Series:
    """Column after column."""
    return pl.concat(frame.get_columns(), rechunk=True) if frame.width else pl.Series(dtype=pl.String)
