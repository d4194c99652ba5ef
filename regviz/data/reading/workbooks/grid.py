"""A sheet as a grid. Its numbers stay numbers, so their spelling is never in doubt."""

from dataclasses import dataclass
from itertools import accumulate, groupby

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.blocks import in_blocks, weight
from regviz.data.reading.cells import EMPTY, PLAIN, Cells, classify, trimmed
from regviz.data.reading.grid import Grid, Indices, Scan, reach_of
from regviz.data.reading.workbooks.loading import Block, extent
from regviz.data.reading.workbooks.markup import Merge
from regviz.errors import Progress, ignore_progress

_DAY_OF_A_BARE_TIME = "1899-12-31 "
Numbers = NDArray[np.float64]
Words = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class SheetGrid(Grid):
    """The cells stay in their `blocks`, whose words point into one `vocabulary` and its `meanings`.

    `columns` are the sheet's own, and a later block covers an earlier one.
    """

    columns: range
    blocks: list[Block]
    vocabulary: pl.Series
    meanings: Cells

    @classmethod
    def of(cls, blocks: list[Block], merges: set[Merge], progress: Progress) -> "SheetGrid":
        rows, columns = extent(blocks)
        texts = pl.concat([pl.Series([""]), *(block.texts for block in blocks)], rechunk=True)
        texts = texts.str.strip_prefix(_DAY_OF_A_BARE_TIME)
        for block, known in zip(blocks, accumulate((len(block.texts) for block in blocks), initial=1), strict=False):
            block.words[:] += known
        meanings = Cells.unset(len(texts))
        list(in_blocks(lambda part: meanings.put(part, classify(texts[part])), len(texts), weight(texts), progress))
        inside = sorted(merge for merge in merges if merge.column in columns and merge.top in rows)
        merged = [_merged(blocks, rows, list(each)) for _, each in groupby(inside, lambda merge: merge.column)]
        return cls(np.arange(rows.start, rows.stop) + 1, "row", columns, blocks + merged, trimmed(texts), meanings)

    def row(self, index: int) -> list[str]:
        return self._spelled(*self._cells(np.array([index]), np.arange(len(self.columns)))).to_list()

    def count_fields(self, rows: Indices) -> Indices:
        return np.full(len(rows), len(self.columns))

    def scan(self, rows: Indices, width: int, progress: Progress = ignore_progress) -> Scan:
        scan = Scan.unset(width, len(rows))

        def scan_block(block: slice) -> None:
            values, words = self._cells(rows[block], np.arange(len(self.columns)))
            stored = np.isfinite(values)
            cells = Cells(values, stored * np.uint8(PLAIN), np.zeros(values.shape, np.uint8))
            cells.put(~stored, self.meanings.at(words[~stored]))
            scan.cells.put(np.s_[:, block], cells.at(np.s_[:width]))
            scan.fields[block], scan.reach[block] = len(self.columns), reach_of((cells.styles != EMPTY).T)

        list(in_blocks(scan_block, len(rows), len(self.columns), progress))
        return scan

    def texts(self, rows: Indices, columns: Indices, progress: Progress = ignore_progress) -> list[pl.Series]:
        def spell(block: slice) -> list[pl.Series]:
            texts = self._spelled(*self._cells(rows, columns[block]))
            return [texts.slice(index * len(rows), len(rows)) for index in range(len(columns[block]))]

        return [column for block in in_blocks(spell, len(columns), max(len(rows), 1), progress) for column in block]

    def _cells(self, rows: Indices, columns: Indices) -> tuple[Numbers, Words]:
        top = int(self.lines[rows[0]]) - 1 if len(rows) else 0
        return _gathered(self.blocks, range(top, top + len(rows)), self.columns.start + columns)

    def _spelled(self, numbers: Numbers, words: Words) -> pl.Series:
        texts, stored = self.vocabulary.gather(words.ravel()), np.isfinite(numbers).ravel()
        if stored.any():
            texts = pl.Series(numbers.ravel()).cast(pl.String).str.strip_suffix(".0").zip_with(pl.Series(stored), texts)
        return texts


def _gathered(blocks: list[Block], rows: range, columns: Indices) -> tuple[Numbers, Words]:
    """These cells of the sheet, as (columns, rows). Where a number is NaN, the word counts."""
    numbers, words = np.full((len(columns), len(rows)), np.nan), np.zeros((len(columns), len(rows)), np.uint32)
    for block in blocks:
        if block.top < rows.stop and rows.start < block.bottom:
            top, bottom = max(rows.start, block.top), min(rows.stop, block.bottom)
            here, there = slice(top - rows.start, bottom - rows.start), slice(top - block.top, bottom - block.top)
            for cells, held, places in (
                (numbers, block.numbers, np.arange(len(block.numbers))),
                (words, block.words, block.wordy),
            ):
                found, beyond = (places.searchsorted(columns - block.left, side) for side in ("left", "right"))
                cells[found < beyond, here] = held[found[found < beyond], there]
    return numbers, words


def _merged(blocks: list[Block], rows: range, merges: list[Merge]) -> Block:
    """The column of these merges. A merged cell is seen, and meant, in every row that it spans."""
    numbers, words = _gathered(blocks, rows, np.array([merges[0].column]))
    for _, top, bottom in merges:
        for cells in (numbers, words):
            span = cells[0, top - rows.start : bottom - rows.start + 1]
            span[:] = span[0]
    return Block(rows.start, merges[0].column, numbers, np.zeros(1, np.intp), words, pl.Series(dtype=pl.String))
