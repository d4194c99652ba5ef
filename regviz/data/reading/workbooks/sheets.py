"""Choosing a workbook's sheet, and reading it whole or in pieces."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

import fastexcel
import polars as pl

from regviz.data.reading.blocks import in_parallel
from regviz.data.reading.workbooks.cutting import Cutter, Piece
from regviz.data.reading.workbooks.loading import Block, extent, piece_of_sheet, shared_strings, whole_sheet
from regviz.data.reading.workbooks.markup import Layout, Merge
from regviz.data.reading.workbooks.parts import XML_CELL_BYTES
from regviz.data.table import counted, listed, quoted
from regviz.engine.progress import portion
from regviz.errors import Cancelled, InputError, Progress, ignore_progress

Result = TypeVar("Result")


class Sheet(NamedTuple):
    """What is known of a sheet beside its cells, and the names of all the workbook's `sheets`."""

    name: str
    merges: set[Merge]
    sheets: tuple[str, ...]
    notes: list[str]


@contextmanager
def damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        # Damage surfaces as any of a dozen errors, from zipfile, zlib and the Rust reader.
        raise InputError(
            f"{name} is an archive, or a workbook that is damaged or has a password; unpack it or save it again."
        ) from error


def read_sheet(
    cutter: Cutter, name: str, sheet: str | None, progress: Progress = ignore_progress
) -> Iterator[Block | Sheet]:
    """The blocks of the sheet, or of the main one, and then the rest."""
    with damage_reported(name):
        book = fastexcel.read_excel(cutter.remainder() if cutter.long else cutter.content)
        sheets, notes = tuple(book.sheet_names), list[str]()
        if sheet is not None and sheet not in sheets:
            raise InputError(f"{name} has no sheet {quoted(sheet)}. Its sheets are {listed(list(sheets), 12)}.")
        candidates, stages = [each for each in sheets if each in cutter.parts] or sheets, _stages(cutter, progress)
        strings = shared_strings(cutter, progress)

        def whole(load: Callable[[fastexcel.ExcelReader, str], Result], sheet: str) -> Result:
            try:
                return load(book, sheet)
            except fastexcel.CalamineError:
                if sheet not in cutter.parts:
                    raise
                return load(fastexcel.read_excel(cutter.mended(sheet)), sheet)

        @cache
        def read(sheet: str) -> tuple[list[Block], Layout]:
            if sheet in cutter.long:
                return _in_pieces(strings, cutter, sheet, next(stages))
            return whole(partial(whole_sheet, strings), sheet), cutter.layout(sheet)

        def measure(sheet: str) -> tuple[int, ...]:
            return tuple(map(len, extent(read(sheet)[0]))) if sheet in cutter.long else whole(_visible_shape, sheet)

        sheet = sheet or (_main_sheet(cutter, candidates, measure, notes) if len(candidates) > 1 else candidates[0])
        blocks, layout = read(sheet)
    if layout.hidden_rows:
        notes.append(f"Also read {counted(layout.hidden_rows, 'row')} that the sheet hides, by a filter or by hand.")
    yield from blocks
    yield Sheet(sheet, layout.merges, sheets, notes)


def _stages(cutter: Cutter, progress: Progress) -> Iterator[Progress]:
    """One for each long sheet that gets read. Most of the bar goes to as many as are likely to be."""
    likely = max(1, sum(math.isinf(each.most_cells) for each in cutter.long.values()))
    marks = list(accumulate((1 if index < likely else 0.01 for index in range(len(cutter.long))), initial=0.0))
    return (portion(progress, start / marks[-1], end / marks[-1]) for start, end in pairwise(marks))


def _in_pieces(strings: pl.Series, cutter: Cutter, sheet: str, progress: Progress) -> tuple[list[Block], Layout]:
    def read(piece: Piece) -> tuple[list[Block], Piece]:
        return piece_of_sheet(strings, cutter, sheet, piece), piece

    blocks, layout, done = list[Block](), Layout(), 0
    for found, piece in in_parallel(read, cutter.pieces(sheet)):
        if blocks and blocks[-1].bottom > piece.top:
            raise ValueError("The sheet's rows are out of order.")
        blocks += found
        layout.add(piece.rows)
        done += len(piece.rows)
        progress(min(done / cutter.parts[sheet].size, 1.0))
    return blocks, layout


def _visible_shape(book: fastexcel.ExcelReader, sheet: str) -> tuple[int, int]:
    loaded = book.load_sheet(sheet, header_row=None, dtypes="boolean")
    return loaded.total_height * (loaded.visible == "visible"), loaded.width


def _main_sheet(
    cutter: Cutter, sheets: Sequence[str], measure: Callable[[str], tuple[int, ...]], notes: list[str]
) -> str:
    """The first visible sheet that is not far smaller than the largest, as a page of notes would be.

    A long sheet is measured only if its stated size leaves the matter open.
    """
    unreadable = []

    @cache
    def area(sheet: str) -> float:
        try:
            height, width = measure(sheet)
        except (fastexcel.FastExcelError, pl.exceptions.PolarsError, ValueError):
            unreadable.append(sheet)
            # Outside xlsx, where charts aren't known beforehand, this is taken for one.
            return cutter.parts[sheet].size / XML_CELL_BYTES if sheet in cutter.parts else 0
        return height * width / (1 if width > 1 else 10)

    def exceeds(sheet: str, cells: float) -> bool:
        return (sheet not in cutter.long or cutter.long[sheet].most_cells > cells) and area(sheet) > cells

    def has_cells(sheet: str) -> bool:
        return (sheet in cutter.long and math.isfinite(cutter.long[sheet].most_cells)) or area(sheet) > 0

    chosen = next(sheet for sheet in sheets if not any(exceeds(other, 2 * area(sheet)) for other in sheets))
    if chosen in unreadable:
        raise InputError(f"The sheet {quoted(chosen)} can't be read; save it as CSV, or choose another sheet.")
    if others := [sheet for sheet in sheets if sheet != chosen and has_cells(sheet)]:
        notes.append(f"Read the sheet {quoted(chosen)}; the workbook also has {listed(others)}.")
    return chosen
