"""The lines of a text file as a grid."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from regviz.data.reading.blocks import in_blocks
from regviz.data.reading.cells import EMPTY, classify, trimmed
from regviz.data.reading.grid import Grid, Indices, Scan, reach_of
from regviz.errors import Progress, ignore_progress

KEPT_CELLS = 30_000_000
FEW_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class LineGrid(Grid):
    """Records that `split` turns into lists of fields, a block at a time, or that are such lists already.

    A record is as much work as `weight` cells, if it doesn't have more.
    """

    records: pl.Series
    split: Callable[[pl.Series], pl.Series] | None
    weight: int

    def written(self, index: int) -> str:
        return str(self.records[int(index)]) if self.split else ""

    def row(self, index: int) -> list[str]:
        return trimmed(self._fields(np.array([index]))[0]).to_list()

    def count_fields(self, rows: Indices) -> Indices:
        return self._fields(rows)[1]

    def split_once(self, start: int, width: int, progress: Progress) -> Grid:
        """The fields are kept, unless they are too many.

        Blocks are counted from the row `start`, as those passes count them, so that none has to join two.
        """
        if self.split is None or len(self.records) * width > KEPT_CELLS:
            return self
        split, body = self.split, self.records[start:]
        head = [split(self.records[:start])] if start else []
        blocks = in_blocks(lambda block: split(body[block]), len(body), max(width, self.weight), progress)
        return replace(self, records=pl.concat([*head, *blocks]), split=None)

    def scan(self, rows: Indices, width: int, progress: Progress = ignore_progress) -> Scan:
        scan = Scan.unset(width, len(rows))

        def scan_block(block: slice) -> None:
            texts, counts = self._fields(rows[block])
            cells = classify(texts)
            scan.fields[block] = counts
            filled = cells.styles != EMPTY
            if (counts == width).all():
                scan.reach[block] = reach_of(filled.reshape(-1, width))
                scan.cells.put(np.s_[:, block], cells.by_column(width))
            else:
                starts = np.cumsum(counts) - counts
                position = np.arange(len(texts)) - np.repeat(starts, counts)
                scan.reach[block] = np.maximum.reduceat((position + 1) * filled, starts)
                inside = position < width
                row = np.repeat(np.arange(len(counts)) + block.start, counts)
                scan.cells.erase(np.s_[:, block])
                scan.cells.put((position[inside], row[inside]), cells.at(inside))

        list(in_blocks(scan_block, len(rows), max(width, self.weight), progress))
        return scan

    def texts(self, rows: Indices, columns: Indices, progress: Progress = ignore_progress) -> list[pl.Series]:
        if not (len(rows) and len(columns)):
            return [pl.Series(dtype=pl.String) for _ in columns]

        def pick(block: slice) -> pl.Series:
            """Column after column."""
            texts, counts = self._fields(rows[block])
            index = np.cumsum(counts) - counts + columns[:, None]
            if counts.min() <= columns.max():
                index[columns[:, None] >= counts] = len(texts)
                texts = texts.append(pl.Series([""]))
            return trimmed(texts.gather(index.ravel()))

        width = max(int(self.count_fields(rows[:1])[0]), self.weight)
        blocks = list(in_blocks(pick, len(rows), width, progress))
        heights = np.array([len(block) // len(columns) for block in blocks])
        if len(columns) <= FEW_COLUMNS:
            return [
                pl.concat(block.slice(column * height, height) for block, height in zip(blocks, heights, strict=True))
                for column in range(len(columns))
            ]
        first_column = np.arange(len(rows)) + np.repeat(np.cumsum(heights) - heights, heights) * (len(columns) - 1)
        index = first_column + np.arange(len(columns))[:, None] * np.repeat(heights, heights)
        by_column = pl.concat(blocks, rechunk=True).gather(index.ravel())
        return [by_column.slice(start, len(rows)) for start in range(0, len(by_column), len(rows))]

    def _fields(self, rows: Indices) -> tuple[pl.Series, Indices]:
        records = self.records.slice(int(rows[0]), len(rows))
        lists = self.split(records) if self.split else records
        return lists.explode(), lists.list.len().to_numpy().astype(np.intp)
