"""A sheet as a grid. Its numbers stay numbers, so their spelling is never in doubt."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.blocks import in_blocks, weight
from regviz.data.reading.cells import EMPTY, PLAIN, Cells, classify, trimmed
from regviz.data.reading.grid import Grid, Indices, Scan, reach_of
from regviz.data.reading.workbooks.loading import Block, extent
from regviz.data.reading.workbooks.markup import Merge
from regviz.errors import Progress, ignore_progress


@dataclass(frozen=True, eq=False)
class SheetGrid(Grid):
    """Cells are (columns, rows). Where `numbers` is NaN, `words` points into `vocabulary` and its `meanings`."""

    numbers: NDArray[np.float64]
    words: NDArray[np.uint32]
    vocabulary: pl.Series
    meanings: Cells

    @classmethod
    def of(cls, blocks: list[Block], merges: set[Merge], progress: Progress) -> "SheetGrid":
        rows, columns = extent(blocks)
        shape, known = (len(columns), len(rows)), 1
        numbers, words = np.full(shape, np.nan), np.zeros(shape, np.uint32)
        for block in blocks:
            left, down = block.left - columns.start, slice(block.top - rows.start, block.bottom - rows.start)
            numbers[left : left + len(block.numbers), down] = block.numbers
            words[left + block.wordy, down] = block.words + known
            known += len(block.texts)
        # A merged cell is seen, and meant, in every row that it spans.
        for column, top, bottom in sorted(merges):
            if column in columns and top in rows:
                for cells in (numbers, words):
                    span = cells[column - columns.start, top - rows.start : bottom - rows.start + 1]
                    span[:] = span[0]
        texts = pl.concat([pl.Series([""]), *(block.texts for block in blocks)], rechunk=True)
        meanings = Cells.unset(known)
        list(in_blocks(lambda part: meanings.put(part, classify(texts[part])), known, weight(texts), progress))
        return cls(np.arange(rows.start, rows.stop) + 1, "row", numbers, words, trimmed(texts), meanings)

    def row(self, index: int) -> list[str]:
        return self._spelled(self.numbers[:, index], self.words[:, index]).to_list()

    def count_fields(self, rows: Indices) -> Indices:
        return np.full(len(rows), len(self.numbers))

    def scan(self, rows: Indices, width: int, progress: Progress = ignore_progress) -> Scan:
        scan, (numbers, words) = Scan.unset(width, len(rows)), self._in(rows)

        def scan_block(block: slice) -> None:
            values, stored = numbers[:, block], np.isfinite(numbers[:, block])
            cells = Cells(values.copy(), stored * np.uint8(PLAIN), np.zeros(values.shape, np.uint8))
            cells.put(~stored, self.meanings.at(words[:, block][~stored]))
            scan.cells.put(np.s_[:, block], cells.at(np.s_[:width]))
            scan.fields[block], scan.reach[block] = len(numbers), reach_of((cells.styles != EMPTY).T)

        list(in_blocks(scan_block, len(rows), len(numbers), progress))
        return scan

    def texts(self, rows: Indices, columns: Indices, progress: Progress = ignore_progress) -> list[pl.Series]:
        numbers, words = self._in(rows)

        def spell(block: slice) -> list[pl.Series]:
            texts = self._spelled(numbers[columns[block]].ravel(), words[columns[block]].ravel())
            return [texts.slice(index * len(rows), len(rows)) for index in range(len(columns[block]))]

        return [column for block in in_blocks(spell, len(columns), max(len(rows), 1), progress) for column in block]

    def _in(self, rows: Indices) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
        span = np.s_[:, rows[0] : rows[-1] + 1] if len(rows) else np.s_[:, :0]
        return self.numbers[span], self.words[span]

    def _spelled(self, numbers: NDArray[np.float64], words: NDArray[np.uint32]) -> pl.Series:
        texts, stored = self.vocabulary.gather(words), np.isfinite(numbers)
        if stored.any():
            texts = pl.Series(numbers).cast(pl.String).str.strip_suffix(".0").zip_with(pl.Series(stored), texts)
        return texts
