"""Lines of text to a grid of fields."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from regviz.data.options import SPACES
from regviz.data.reading.aligned import as_displayed, join_wrapped, split_at_gutters
from regviz.data.reading.blocks import holds, matching, weight
from regviz.data.reading.cells import PLAIN
from regviz.data.reading.dialect import SAMPLE_LINES, find_dialect
from regviz.data.reading.grid import Grid
from regviz.data.reading.line_grid import LineGrid
from regviz.data.reading.quotes import join_quoted_lines, split_at_separator, split_at_spaces
from regviz.engine.progress import portion
from regviz.errors import InputError, Progress, ignore_progress

_DECORATION = r"^[\s\x00\x1a]*$|^\s*```|^[ |+:=-]*(?:---|===)[ |+:=-]*$"
_PADDED_DASH = " -   "


def text_grid(lines: pl.Series, name: str, separator: str | None, progress: Progress) -> tuple[Grid, str]:
    """The grid, without blank lines and ruled lines, and its separator."""
    kept = ~matching(lines, _DECORATION, portion(progress, 0.0, 0.3))
    if declared := re.fullmatch(r'"?sep=([^"])"?[,; \t]*', lines[0][:1000]):
        kept[0] = False
        separator = separator or declared[1]
    numbers = np.flatnonzero(kept)
    if not numbers.size:
        raise InputError(f"{name} is empty.")
    records = lines.head(len(numbers)) if kept[: len(numbers)].all() else lines.filter(pl.Series(kept))
    dialect = find_dialect(records, separator)
    for padding in {",", ";"} - {dialect.separator}:
        if records[0].endswith(padding * 2):  # a spreadsheet saved the file again, with empty columns of its own
            records = records.str.strip_chars_end(padding)
    if dialect.backslash_escapes:
        records = records.str.replace_many(["\\\\", '\\"'], ["\\\\", '""'])
    if dialect.separator == "\t":
        records = _without_aligning_tabs(records)
    if dialect.separator in ("\t", ",", ";"):
        records = _with_zeros_for_dashes(records, dialect.separator)
    if dialect.separator == SPACES:
        records = join_wrapped(as_displayed(records))
        numbers = numbers[: len(records)]
        by_words = partial(split_at_spaces, quote=dialect.quote)
        split = split_at_gutters(records, by_words) or by_words
    else:
        records, numbers = join_quoted_lines(records, numbers, dialect, portion(progress, 0.3, 1.0))
        split = partial(split_at_separator, dialect=dialect)
    return LineGrid(numbers + 1, "line", records, split, weight(records)), dialect.separator


def _without_aligning_tabs(records: pl.Series) -> pl.Series:
    """People type several tabs to line columns up. Their lines are equally long only if a run of tabs counts once."""
    for lines in (records.head(SAMPLE_LINES), records):
        if lines.str.count_matches("\t").n_unique() == 1:
            return records
        single = lines.str.strip_chars("\t ").str.replace_all("\t[\t ]*", "\t")
        if single.str.count_matches("\t").n_unique() > 1:
            return records
    return single


def _with_zeros_for_dashes(records: pl.Series, separator: str) -> pl.Series:
    """Excel's Comma Style shows 0 as a dash. Its padding tells it from a typed one, unless every field is padded."""
    if not holds(records, _PADDED_DASH).any():
        return records
    last_fields = records.tail(SAMPLE_LINES).str.find(f"{separator}[^{separator}]*$")
    if separator == "\t" or last_fields.n_unique() > 1:
        for _ in range(2):  # Neighbours share a separator, so one pass takes every other one.
            records = records.str.replace_all(f"(^|{separator}){_PADDED_DASH}({separator}|$)", "${1}0${2}")
    return records


def unwrapped(grid: Grid, name: str) -> tuple[Grid, str] | None:
    """The table inside the first column, where a spreadsheet has opened a CSV file with the wrong separator."""
    rows = np.arange(len(grid.lines))
    first = grid.row(0)[0]
    marks = [mark for mark in ";\t," if mark in first and ", " not in first]
    if len(rows) < 3 or not marks or any(grid.scan(part, 1).reach.max() > 1 for part in (rows[:12], rows)):
        return None
    texts = grid.texts(rows, np.array([0]))[0]
    alike = texts.str.count_matches(marks[0], literal=True).to_numpy() >= first.count(marks[0])
    if alike.mean() < 0.8 or (grid.scan(rows[:1], 1).cells.styles >= PLAIN).any():
        return None
    inner, separator = text_grid(texts, name, marks[0], ignore_progress)
    return replace(inner, lines=grid.lines[inner.lines - 1], unit=grid.unit), separator
