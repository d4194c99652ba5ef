"""The cells of a workbook's sheet, as texts."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Literal, NamedTuple

import fastexcel
import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.blocks import in_blocks
from regviz.data.reading.merges import vertical_merges
from regviz.data.table import listed, quoted
from regviz.errors import InputError, ignore_progress

_DAY_OF_A_BARE_TIME = "1899-12-31 "


class SheetPart(NamedTuple):
    """Some rows, as a `Grid` holds them, and what is known of the workbook."""

    records: pl.Series
    stored: NDArray[np.bool_]
    sheet: str
    sheets: tuple[str, ...]
    notes: list[str]


@contextmanager
def damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        # Damage surfaces as any of a dozen errors, from zipfile, zlib and the Rust reader.
        raise InputError(
            f"{name} is an archive, or a workbook that is damaged or has a password; unpack it or save it again."
        ) from error


def sheet_parts(content: bytes, name: str, sheet: str | None) -> Iterator[SheetPart]:
    """fastexcel gives a column one type, so the sheet is loaded as three.

    As text, numbers come rounded to nine places; and only cells stored as numbers have a truth value.
    """
    with damage_reported(name), ThreadPoolExecutor() as pool:
        book = fastexcel.read_excel(content)
        sheets = tuple(book.sheet_names)
        notes: list[str] = []
        truths = None
        if sheet is None:
            sheet, truths = _main_sheet(book, notes) if len(sheets) > 1 else (sheets[0], None)
        elif sheet not in sheets:
            raise InputError(f"{name} has no sheet {quoted(sheet)}. Its sheets are {listed(list(sheets), 12)}.")
        as_texts, as_numbers = pool.submit(_load, content, sheet, "string"), pool.submit(_load, content, sheet, "float")
        merges = pool.submit(vertical_merges, content, sheet)
        truths = _truths(book, sheet).to_polars() if truths is None else truths
        frame, left = as_texts.result()
        if frame.is_empty():
            raise InputError(f"The sheet {quoted(sheet)} of {name} is empty.")
        texts, numbers = _flat(frame), _flat(as_numbers.result()[0])
        has_truth = _flat(pl.concat([truths.clear(frame.height - truths.height), truths])).is_not_null()
        stored = (has_truth & numbers.is_not_null() & ~texts.is_in(["true", "false"])).fill_null(False)

        # A merged cell is seen, and meant, in every row that it spans.
        origin = np.arange(len(texts), dtype=np.uint32).reshape(frame.shape)
        for column, top, bottom in merges.result():
            if 0 <= column - left < frame.width and top < frame.height:
                origin[top : bottom + 1, column - left] = origin[top, column - left]

    def part(block: slice) -> SheetPart:
        cells, shape = origin[block].ravel(), origin[block].shape
        exact = stored.gather(cells)
        written = texts.gather(cells).str.strip_prefix(_DAY_OF_A_BARE_TIME)
        spelled = numbers.gather(cells).cast(pl.String).str.strip_suffix(".0").zip_with(exact, written)
        return SheetPart(spelled.reshape(shape).arr.to_list(), exact.to_numpy().reshape(shape), sheet, sheets, notes)

    yield from in_blocks(part, *frame.shape, ignore_progress)


def _main_sheet(book: fastexcel.ExcelReader, notes: list[str]) -> tuple[str, pl.DataFrame]:
    """The first visible sheet that is not far smaller than the largest, as a page of notes would be, and its truths."""
    areas, truths = {}, {}
    for name in book.sheet_names:
        try:
            sheet = _truths(book, name)
        except fastexcel.FastExcelError:
            continue  # a chart
        areas[name] = sheet.total_height * sheet.width * (sheet.visible == "visible") / (1 if sheet.width > 1 else 10)
        truths[name] = sheet.to_polars()
    chosen = next(name for name, area in areas.items() if area >= max(areas.values()) / 2)
    if others := [name for name, area in areas.items() if area and name != chosen]:
        notes.append(f"Read the sheet {quoted(chosen)}; the workbook also has {listed(others)}.")
    return chosen, truths[chosen]


def _truths(book: fastexcel.ExcelReader, sheet: str) -> fastexcel.ExcelSheet:
    """Without the empty rows at the top."""
    return book.load_sheet(sheet, header_row=None, dtypes="boolean")


def _load(content: bytes, sheet: str, kind: Literal["string", "float"]) -> tuple[pl.DataFrame, int]:
    """The cells, and how many empty columns stand to their left. A reader serves only one thread."""
    loaded = fastexcel.read_excel(content).load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind)
    return loaded.to_polars(), next((column.absolute_index for column in loaded.available_columns()), 0)


def _flat(frame: pl.DataFrame) -> pl.Series:
    return frame.select(pl.concat_list(pl.all())).to_series().explode().rechunk()
