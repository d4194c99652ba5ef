"""A sheet of a workbook as a grid."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import fastexcel
import numpy as np
import polars as pl

from regviz.data.limits import MAX_CELLS, MAX_UNPACKED_WORKBOOK_BYTES
from regviz.data.reading.grid import Grid
from regviz.data.reading.merges import Merge, column_number, vertical_merges
from regviz.data.table import listed, quoted
from regviz.errors import InputError

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def sheet_names(content: bytes, name: str) -> tuple[str, ...]:
    with _opened(content, name) as book:
        return tuple(book.sheet_names)


def sheet_grid(content: bytes, name: str, sheet: str | None) -> tuple[Grid, str, tuple[str, ...], list[str]]:
    """The grid, the sheet that it came from, the names of all sheets, and notes."""
    with _opened(content, name) as book:
        sheets = tuple(book.sheet_names)
        notes: list[str] = []
        if sheet is None:
            sheet = _main_sheet(book, notes)
        elif sheet not in sheets:
            raise InputError(f"{name} has no sheet {quoted(sheet)}. Its sheets are {listed(list(sheets), 12)}.")
        merges = vertical_merges(content, sheet) if content.startswith(ZIP) else []
        return _grid(book, sheet, name, merges), sheet, sheets, notes


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[fastexcel.ExcelReader]:
    try:
        if content.startswith(ZIP):
            _check_size(content, name)
        yield fastexcel.read_excel(content)
    except InputError:
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        # Damage surfaces as any of a dozen errors, from zipfile, zlib and the Rust reader.
        raise InputError(
            f"{name} is an archive, or a workbook that is damaged or has a password; unpack it or save it again."
        ) from error


def _check_size(content: bytes, name: str) -> None:
    """A sheet is loaded as one dense block, however small its file."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_WORKBOOK_BYTES:
            limit = MAX_UNPACKED_WORKBOOK_BYTES / 1e9
            raise InputError(f"{name} unpacks to more than the limit of {limit:g} GB; save the sheet as CSV.")
        for part in archive.namelist():
            if part.startswith("xl/worksheets/") and part.endswith(".xml"):
                with archive.open(part) as stream:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', stream.read(4096))
                if corner and column_number(corner[1]) * int(corner[2]) > MAX_CELLS:
                    cell = (corner[1] + corner[2]).decode()
                    raise InputError(f"A sheet of {name} reaches cell {cell}, past the limit of {MAX_CELLS:,} cells.")


def _main_sheet(book: fastexcel.ExcelReader, notes: list[str]) -> str:
    """The first visible sheet that is not far smaller than the largest, as a page of notes would be."""
    if len(book.sheet_names) == 1:
        return book.sheet_names[0]
    areas = {}
    for name in book.sheet_names:
        try:
            sheet = book.load_sheet(name, header_row=None, n_rows=1, dtypes="string")
        except fastexcel.FastExcelError:
            continue  # a chart
        areas[name] = sheet.total_height * sheet.width * (sheet.visible == "visible") / (1 if sheet.width > 1 else 10)
    chosen = next(name for name, area in areas.items() if area >= max(areas.values()) / 2)
    if others := [name for name, area in areas.items() if area and name != chosen]:
        notes.append(f"Read the sheet {quoted(chosen)}; the workbook also has {listed(others)}.")
    return chosen


def _grid(book: fastexcel.ExcelReader, sheet: str, name: str, merges: list[Merge]) -> Grid:
    def load(kind: Literal["string", "float", "boolean"]) -> fastexcel.ExcelSheet:
        return book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind)

    def flat(frame: pl.DataFrame) -> pl.Series:
        return frame.select(pl.concat_list(pl.all())).to_series().explode()

    loaded = load("string")
    frame = loaded.to_polars()
    if frame.is_empty():
        raise InputError(f"The sheet {quoted(sheet)} of {name} is empty.")
    # As text, numbers come rounded to nine places; and only cells stored as numbers have a truth value.
    texts, numbers = flat(frame), flat(load("float").to_polars())
    stored = flat(load("boolean").to_polars()).is_not_null() & numbers.is_not_null() & ~texts.is_in(["true", "false"])
    stored = stored.fill_null(False)
    texts = numbers.cast(pl.String).str.strip_suffix(".0").zip_with(stored, texts)
    if merges:
        # A merged cell is seen, and meant, in every row that it spans.
        origin = np.arange(len(texts)).reshape(frame.shape)
        left = loaded.available_columns()[0].absolute_index
        for column, top, bottom in merges:
            if 0 <= column - left < frame.width and top < frame.height:
                origin[top : bottom + 1, column - left] = origin[top, column - left]
        texts, stored = texts.gather(origin.ravel()), stored.gather(origin.ravel())
    records = texts.reshape(frame.shape).arr.to_list()
    lines = np.arange(1, frame.height + 1)
    return Grid(records, lines, None, "row", stored.to_numpy().reshape(frame.shape))
