"""A sheet's cells, each with its own type, from fastexcel, which gives one type to a whole column."""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import fastexcel
import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.blocks import in_blocks, in_parallel, without_repeats
from regviz.data.reading.workbooks.cutting import TOP_LEFT, Cutter, Piece
from regviz.data.reading.workbooks.markup import has_written_dates, most_values
from regviz.data.reading.workbooks.strings import LAST, without_marks
from regviz.errors import Progress, ignore_progress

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


def extent(blocks: list[Block]) -> tuple[range, range]:
    """The rows and the columns that they cover together."""
    if not blocks:
        return range(0), range(0)
    right = max(block.left + len(block.numbers) for block in blocks)
    return range(blocks[0].top, blocks[-1].bottom), range(min(block.left for block in blocks), right)


def shared_strings(cutter: Cutter, progress: Progress) -> pl.Series:
    """Those that are read apart from the sheets, if any are."""

    def load(listing: tuple[bytes, str]) -> pl.Series:
        workbook, sheet = listing
        loaded = fastexcel.read_excel(workbook).load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
        strings = loaded.to_polars().to_series()
        if strings[-1] != LAST:
            raise ValueError("The shared strings were miscounted.")
        return strings[:-1]

    found = []
    for strings in in_parallel(load, cutter.string_lists()):
        progress(0.0)
        found.append(strings)
    return _flat(found)


def whole_sheet(strings: pl.Series, book: fastexcel.ExcelReader, sheet: str) -> list[Block]:
    numbers, texts, left = _cell_by_cell(partial(book.load_sheet, sheet, header_row=None, skip_rows=0))

    def block(rows: slice) -> Block:
        return _block(rows.start, left, numbers[:, rows], np.arange(texts.width), _flat(texts[rows]), strings)

    return [each for each in in_blocks(block, texts.height, max(texts.width, 1), ignore_progress) if each.numbers.size]


def piece_of_sheet(strings: pl.Series, cutter: Cutter, sheet: str, piece: Piece) -> list[Block]:
    book = fastexcel.read_excel(cutter.workbook(sheet, piece))
    if not piece.top:
        return whole_sheet(strings, book, sheet)
    load = partial(book.load_sheet, sheet, header_row=0)
    try:
        frame = load(schema_sample_rows=None, dtype_coercion="strict").to_polars()
    except fastexcel.FastExcelError:  # A column has cells of several types.
        numbers, frame, _ = _cell_by_cell(load)
        wordy, texts = np.arange(frame.width), _flat(frame)
    else:
        columns, numbers = frame.get_columns(), np.full(frame.shape[::-1], np.nan)
        numeric = np.array([column.dtype == pl.Float64 for column in columns])
        for index in np.flatnonzero(numeric).tolist():
            numbers[index] = columns[index].to_numpy()
        wordy = np.flatnonzero(~numeric)
        others = [columns[index] for index in wordy.tolist()]
        if _tells_all(numbers, others, piece):
            texts = _flat(map(_spelled, others))
        else:
            wordy = np.flatnonzero(~np.isfinite(numbers).all(axis=1))
            wanted = set(wordy.tolist())  # Spelling a number takes over half as long as loading it.
            texts = _flat(load(dtypes="string", use_columns=lambda column: column.index in wanted).to_polars())
    if frame.columns[0] != TOP_LEFT or not all(name.startswith("__UNNAMED__") for name in frame.columns[1:]):
        raise ValueError("The sheet's rows are out of order.")
    block = _block(piece.top, 0, numbers, wordy, texts, strings)
    return [block] if block.numbers.size else []


def _tells_all(numbers: NDArray[np.float64], others: list[pl.Series], piece: Piece) -> bool:
    """Whether typed columns give every cell's text. They drop words such as NA, and respell some kinds of time."""
    kinds = {column.dtype for column in others}
    if kinds - {pl.String(), pl.Boolean()} and (pl.Duration("ms") in kinds or has_written_dates(piece.rows)):
        return False
    filled = np.count_nonzero(np.isfinite(numbers)) + sum(len(column) - column.null_count() for column in others)
    return filled == numbers.size or filled == most_values(piece.rows)


def _spelled(column: pl.Series) -> pl.Series:
    return column.dt.to_string(_AS_FASTEXCEL_SPELLS) if column.dtype == pl.Datetime else column.cast(pl.String)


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


def _block(
    top: int, left: int, numbers: NDArray[np.float64], wordy: NDArray[np.intp], texts: pl.Series, strings: pl.Series
) -> Block:
    """Without empty edges. `texts` are those of the `wordy` columns; where a cell has a number too, that counts."""
    filled, words = np.isfinite(numbers), np.zeros((len(wordy), numbers.shape[1]), np.uint32)
    if words.size:
        if filled[wordy].any():
            texts = texts.set(pl.Series(filled[wordy].ravel()), "")
        texts, index = without_repeats(texts.fill_null("") if texts.has_nulls() else texts)
        texts, words = without_marks(texts, strings), index.reshape(words.shape)
        filled[wordy] |= (texts != "").to_numpy()[words]
    columns, rows = _span(np.flatnonzero(filled.any(axis=1))), _span(np.flatnonzero(filled.any(axis=0)))
    kept = (columns.start <= wordy) & (wordy < columns.stop)
    return Block(
        top + rows.start,
        left + columns.start,
        numbers[columns, rows],
        wordy[kept] - columns.start,
        words[kept, rows],
        texts,
    )


def _span(places: NDArray[np.intp]) -> slice:
    return slice(int(places[0]), int(places[-1]) + 1) if len(places) else slice(0, 0)


def _flat(columns: Iterable[pl.Series]) -> pl.Series:
    """Column after column."""
    every = list(columns)
    return pl.concat(every, rechunk=True) if every else pl.Series(dtype=pl.String)
