"""The rows of a text file or a sheet, before anything is known of headers or kinds."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.cells import EMPTY, PLAIN, Cells, classify, trimmed
from regviz.errors import Progress, ignore_progress

BLOCK_CELLS = 200_000
MIN_BLOCK_ROWS = 8
"""Enough to fill a cache line of each column, however wide the table."""
KEPT_CELLS = 30_000_000
FEW_COLUMNS = 30
Indices = NDArray[np.intp]
Result = TypeVar("Result")


class Scan(NamedTuple):
    """`cells` are (columns, rows). `fields` counts each row's fields, and `reach` those up to its last filled one."""

    cells: Cells
    fields: Indices
    reach: Indices


@dataclass(frozen=True, eq=False)
class Grid:
    """Records that `split` turns into lists of fields, a block at a time, or that are such lists already.

    Wherever a method takes `rows`, they are consecutive.

    `lines` numbers the records as the user's editor does, and `unit` is what that editor calls one. `stored` marks,
    as (rows, columns), the cells that a workbook holds as numbers, whose spelling is therefore not in doubt.
    """

    records: pl.Series
    lines: Indices
    split: Callable[[pl.Series], pl.Series] | None
    unit: str = "line"
    stored: NDArray[np.bool_] | None = None

    def row(self, index: int) -> list[str]:
        return trimmed(self._fields(np.array([index]))[0]).to_list()

    def count_fields(self, rows: Indices) -> Indices:
        return self._fields(rows)[1]

    def split_once(self, start: int, width: int, progress: Progress) -> "Grid":
        """The same grid with its fields kept for every later pass, unless it is too large for that.

        Blocks are counted from the row `start`, as those passes count them, so that none has to join two.
        """
        if self.split is None or len(self.records) * width > KEPT_CELLS:
            return self
        split, body = self.split, self.records[start:]
        head = [split(self.records[:start])] if start else []
        blocks = _in_blocks(lambda block: split(body[block]), len(body), width, progress)
        return replace(self, records=pl.concat([*head, *blocks]), split=None)

    def scan(self, rows: Indices, width: int, progress: Progress = ignore_progress) -> Scan:
        """Classify the first `width` fields of each of `rows`."""
        scan = Scan(Cells.blank(width, len(rows)), np.zeros(len(rows), np.intp), np.zeros(len(rows), np.intp))

        def scan_block(block: slice) -> None:
            texts, counts = self._fields(rows[block])
            cells = classify(texts)
            if self.stored is not None:
                cells.styles[self.stored[rows[block]].ravel() & (cells.styles > PLAIN)] = PLAIN
            scan.fields[block] = counts
            filled = cells.styles != EMPTY
            if (counts == width).all():
                backwards = filled.reshape(-1, width)[:, ::-1]
                scan.reach[block] = (
                    width if backwards[:, 0].all() else (width - backwards.argmax(axis=1)) * backwards.any(axis=1)
                )
                scan.cells.put(np.s_[:, block], cells.by_column(width))
            else:
                starts = np.cumsum(counts) - counts
                position = np.arange(len(texts)) - np.repeat(starts, counts)
                scan.reach[block] = np.maximum.reduceat((position + 1) * filled, starts)
                inside = position < width
                row = np.repeat(np.arange(len(counts)) + block.start, counts)
                scan.cells.put((position[inside], row[inside]), cells.at(inside))

        list(_in_blocks(scan_block, len(rows), width, progress))
        return scan

    def texts(self, rows: Indices, columns: Indices, progress: Progress = ignore_progress) -> list[pl.Series]:
        """The trimmed texts of some columns."""
        if not (len(rows) and len(columns)):
            return [pl.Series(dtype=pl.String) for _ in columns]

        width = int(self.count_fields(rows[:1])[0])
        if len(columns) <= FEW_COLUMNS:

            def pick_block(block: slice) -> list[pl.Series]:
                lists = self._lists(rows[block])
                return [trimmed(lists.list.get(int(column), null_on_oob=True)) for column in columns]

            blocks = _in_blocks(pick_block, len(rows), width, progress)
            return [pl.concat(parts, rechunk=True) for parts in zip(*blocks, strict=True)]

        def gather_block(block: slice) -> pl.Series:
            texts, counts = self._fields(rows[block])
            index = np.where(columns < counts[:, None], (np.cumsum(counts) - counts)[:, None] + columns, len(texts))
            return trimmed(texts.append(pl.Series([""])).gather(index.ravel()))

        texts = pl.concat(_in_blocks(gather_block, len(rows), width, progress), rechunk=True)
        by_column = texts.gather(np.arange(len(texts)).reshape(len(rows), -1).T.ravel())
        return [by_column.slice(start, len(rows)) for start in range(0, len(texts), len(rows))]

    def _lists(self, rows: Indices) -> pl.Series:
        records = self.records.slice(int(rows[0]), len(rows))
        return self.split(records) if self.split else records

    def _fields(self, rows: Indices) -> tuple[pl.Series, Indices]:
        lists = self._lists(rows)
        return lists.explode(), lists.list.len().to_numpy().astype(np.intp)


def matching(texts: pl.Series, pattern: str) -> pl.Series:
    """`texts.str.contains(pattern)`, on every core."""
    blocks = _in_blocks(lambda block: texts[block].str.contains(pattern), max(len(texts), 1), 1, ignore_progress)
    return pl.concat(blocks)


def _in_blocks(work: Callable[[slice], Result], rows: int, width: int, progress: Progress) -> Iterator[Result]:
    """Run `work` over blocks of rows on a few threads, which is worthwhile because polars releases the GIL."""
    step = max(MIN_BLOCK_ROWS, BLOCK_CELLS // width)
    blocks = [slice(start, start + step) for start in range(0, rows, step)]
    pool = ThreadPoolExecutor(min(4, pl.thread_pool_size()))
    try:
        for done, result in enumerate(pool.map(work, blocks), start=1):
            progress(done / len(blocks))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
