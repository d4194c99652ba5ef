"""Reading a source into a table: bytes → grid → header and rows → columns."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from regviz.data.options import KINDS, ReadOptions
from regviz.data.reading.columns import make_columns
from regviz.data.reading.delimited import text_grid, unwrapped
from regviz.data.reading.durations import read_durations
from regviz.data.reading.frames import parquet_body
from regviz.data.reading.header import find_header, unique_names
from regviz.data.reading.rows import read_body
from regviz.data.reading.signatures import is_parquet, is_workbook
from regviz.data.reading.spellings import keep_spellings
from regviz.data.reading.text import read_lines
from regviz.data.source import Source
from regviz.data.table import Column, Table, quoted
from regviz.engine.progress import portion
from regviz.errors import InputError, Progress, ignore_progress

GUESS_EVERYTHING = ReadOptions()


@np.errstate(over="ignore", invalid="ignore")  # a file may hold 1e308
def read_table(
    source: Source,
    options: ReadOptions = GUESS_EVERYTHING,
    progress: Progress = ignore_progress,
    like: Table | None = None,
) -> Table:
    """Raises `Question` where the file is ambiguous, and `InputError` where it holds no table.

    A column that holds words in the table `like` is a category here.
    """
    stage = partial(portion, progress)
    _check(options)
    progress(0.0)
    name, start = source.name, source.start()
    if not start:
        raise InputError(f"{name} is empty.")
    reading = options
    sheets: tuple[str, ...] = ()
    notes: list[str] = []
    separator, gridded = None, 0.25
    if is_parquet(start):
        body = parquet_body(source.read(), name, stage(0.05, 0.85))
        known = _categories(body.names, like)
    else:
        if is_workbook(start):
            from regviz.data.reading.workbooks.opening import sheet_grid  # fastexcel is large, and few files need it.

            grid, sheet = sheet_grid(source.read(), name, options.sheet, stage(0.0, 0.75))
            reading, sheets, notes, gridded = replace(reading, sheet=sheet.name), sheet.sheets, sheet.notes, 0.75
        else:
            lines, encoding = read_lines(source, options.encoding, stage(0.05, 0.15))
            grid, separator = text_grid(lines, name, options.separator, stage(0.15, 0.25))
            del lines
            reading = replace(reading, encoding=encoding, separator=separator)
        grid, separator = unwrapped(grid, name) or (grid, separator)
        header = find_header(grid, name, options.header_row, expected=like is not None)
        reading = replace(reading, header_row=0 if header.row is None else int(grid.lines[header.row]))
        body = read_body(grid, header, name, options, separator, like is not None, stage(gridded, 0.85))
        known = _categories(body.names, like)
        if len(body.lines):
            keep_spellings(body, grid, known)
        del grid  # a large file's text goes before its columns are made
    if not len(body.lines):
        raise InputError(f"{name} has no rows of data.")
    read_durations(body, options, like)
    columns, decimal, marks = make_columns(body, name, options, separator, known, stage(0.85, 1.0))
    if not columns:
        raise InputError(f"{name} is empty.")
    progress(1.0)
    reading = replace(reading, decimal=decimal)
    return Table(name, len(body.lines), columns, (*notes, *body.notes), reading, sheets, body.lines, marks)


def _categories(names: list[str], like: Table | None) -> dict[int, Column]:
    columns = enumerate(map(like.find, unique_names(names))) if like else ()
    return {index: column for index, column in columns if column and column.kind not in ("number", "empty")}


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be “.” or “,”, not {quoted(str(options.decimal))}.")
    if options.header_row is not None and not 0 <= options.header_row < 2**31:
        raise InputError("The header row must be a line number counted from 1, or 0 if there is no header.")
    for _, kind in options.kinds:
        if kind not in KINDS:
            raise InputError(f"{quoted(kind)} is not a kind of column; choose from {', '.join(KINDS)}.")
