"""Choosing a workbook's sheet, and reading it whole or in pieces."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import fastexcel
import polars as pl

from regviz.data.reading.blocks import in_parallel
from regviz.data.reading.workbooks.cutting import Cutter, Piece
from regviz.data.reading.workbooks.loading import Block, piece_of_sheet, whole_sheet
from regviz.data.reading.workbooks.parts import Merge, merges_in, merges_of
from regviz.data.table import listed, quoted
from regviz.engine.progress import part_of
from regviz.errors import Cancelled, InputError, Progress, ignore_progress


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
        long = {
            each: _in_pieces(cutter, each, part_of(progress, index, len(cutter.long)))
            for index, each in enumerate(cutter.long)
        }
        if sheet is None and len(sheets) > 1:
            shapes = {each: _extent(long[each][0]) if each in long else _visible_shape(book, each) for each in sheets}
            sheet = _main_sheet(shapes, notes)
        sheet = sheet or sheets[0]
        if sheet in long:
            blocks, merges = long[sheet]
        else:
            blocks, merges = list(whole_sheet(book, sheet)), merges_of(cutter.content, sheet)
    yield from blocks
    yield Sheet(sheet, merges, sheets, notes)


def _in_pieces(cutter: Cutter, sheet: str, progress: Progress) -> tuple[list[Block], set[Merge]]:
    def read(piece: Piece) -> tuple[list[Block], Piece]:
        return piece_of_sheet(cutter, sheet, piece), piece

    blocks, done = list[Block](), 0
    for found, piece in in_parallel(read, cutter.pieces(sheet)):
        if blocks and blocks[-1].bottom > piece.top:
            raise ValueError("The sheet's rows are out of order.")
        blocks += [block for block in found if block.numbers.size]
        done += len(piece.rows)
        progress(done / cutter.long[sheet].part.size)
    return blocks, merges_in(piece.rows)


def _extent(blocks: list[Block]) -> tuple[int, int]:
    return sum(block.bottom - block.top for block in blocks), max((len(block.numbers) for block in blocks), default=0)


def _visible_shape(book: fastexcel.ExcelReader, sheet: str) -> tuple[int, int] | None:
    try:
        loaded = book.load_sheet(sheet, header_row=None, dtypes="boolean")
    except fastexcel.FastExcelError:
        return None  # a chart
    return (loaded.total_height, loaded.width) if loaded.visible == "visible" else (0, 0)


def _main_sheet(shapes: dict[str, tuple[int, int] | None], notes: list[str]) -> str:
    """The first visible sheet that is not far smaller than the largest, as a page of notes would be."""
    areas = {name: shape[0] * shape[1] / (1 if shape[1] > 1 else 10) for name, shape in shapes.items() if shape}
    chosen = next(name for name, area in areas.items() if area >= max(areas.values()) / 2)
    if others := [name for name, area in areas.items() if area and name != chosen]:
        notes.append(f"Read the sheet {quoted(chosen)}; the workbook also has {listed(others)}.")
    return chosen
