"""Lines of text to a grid of fields."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from regviz.data.options import SPACES
from regviz.data.reading.aligned import split_at_gutters
from regviz.data.reading.cells import PLAIN
from regviz.data.reading.dialect import Dialect, find_dialect
from regviz.data.reading.grid import Grid, Indices, matching
from regviz.errors import InputError

MAX_LINES_IN_FIELD = 200
_FIELD_END, _RECORD_END = "\x1f", "\x1e"
_DECORATION = r"^[\s\x00\x1a]*$|^\s*```|^[ |+:=-]*(?:---|===)[ |+:=-]*$"


def text_grid(lines: pl.Series, name: str, separator: str | None) -> tuple[Grid, str]:
    """The grid, without blank lines and ruled lines, and its separator."""
    kept = ~lines.str.contains(_DECORATION).to_numpy()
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
    if dialect.separator == SPACES:
        split = partial(_split_at_spaces, quote=dialect.quote)
        return Grid(records, numbers + 1, split_at_gutters(records, split) or split), SPACES
    records, numbers = _join_quoted_lines(records, numbers, dialect)
    return Grid(records, numbers + 1, partial(_split, dialect=dialect)), dialect.separator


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
    inner, separator = text_grid(texts, name, marks[0])
    return replace(inner, lines=grid.lines[inner.lines - 1], unit=grid.unit), separator


def _escaped(character: str) -> str:
    """A spelling that Python's and polars' regular expressions share."""
    return f"\\U{ord(character):08x}"


def _quoted_field(quote: str) -> str:
    return f"{quote}(?:[^{quote}]|{quote}{quote})*{quote}"


def _join_quoted_lines(records: pl.Series, numbers: Indices, dialect: Dialect) -> tuple[pl.Series, Indices]:
    """Join the lines of fields with line breaks. A quote that never closes properly is text, and swallows no rows."""
    edge, quote = _escaped(dialect.separator), dialect.quote
    field = f"(?: *{_quoted_field(quote)} *| *(?:[^{quote}{edge} ][^{edge}]*)?)"
    inside = f"(?:[^{quote}]|{quote}{quote})*"
    opens = f"(?:{field}{edge})* *{quote}{inside}$"
    quoting = records.str.contains(quote, literal=True).arg_true()
    starts = quoting.filter(matching(records.gather(quoting), f"^{opens}")).to_list()
    if not starts:
        return records, numbers
    stays_open = records.str.contains(f"^{inside}$|^{inside}{quote} *{edge}{opens}").to_numpy()
    closes = records.str.contains(f"^{inside}{quote} *(?:{edge}{field})*$").to_numpy()
    marks = records.str.count_matches(dialect.separator, literal=True).to_numpy()
    whole_row = (marks == np.median(marks)) & (marks > 1)
    begins_record = np.ones(len(records), bool)
    for start in starts:
        if not begins_record[start]:
            continue
        end = start + 1
        while end < min(len(records), start + MAX_LINES_IN_FIELD) and stays_open[end]:
            end += 1
        if end < len(records) and closes[end] and not whole_row[start : end + 1].all():
            begins_record[start + 1 : end + 1] = False
    frame = pl.DataFrame({"record": np.cumsum(begins_record), "line": records})
    joined = frame.group_by("record", maintain_order=True).agg(pl.col("line").str.join("\n"))["line"]
    return joined, numbers[begins_record]


def _split(records: pl.Series, dialect: Dialect) -> pl.Series:
    separator, edge, quote = dialect.separator, _escaped(dialect.separator), dialect.quote
    if not records.str.contains(quote, literal=True).any():
        return records.str.split(separator)
    field = f"(?: *{_quoted_field(quote)} *|[^{quote}{edge}]*)"
    regular = separator.isascii() and not records.str.contains_any([_FIELD_END, _RECORD_END]).any()
    if regular and records.str.contains(f"^{field}(?:{edge}{field})*$").all():
        return _split_regular(records, dialect)
    fields = (records + separator).str.extract_all(f" *{_quoted_field(quote)} *{edge}|[^{edge}]*{edge}")
    return fields.list.eval(_unquoted(pl.element().str.strip_suffix(separator).str.strip_chars(" "), quote))


def _split_regular(records: pl.Series, dialect: Dialect) -> pl.Series:
    """Where quotes only wrap fields, every other stretch between them is outside: far faster than a pattern."""
    stretches = records.str.join(_RECORD_END).str.split(dialect.quote).explode()
    position = pl.int_range(pl.len())
    doubled_quote = (pl.first() == "") & position.is_between(1, pl.len() - 2)
    outside = pl.first().str.replace_all(dialect.separator, _FIELD_END, literal=True)
    parts = (
        pl.when(position % 2 == 1).then(pl.first()).when(doubled_quote).then(pl.lit(dialect.quote)).otherwise(outside)
    )
    text = stretches.to_frame().select(parts.str.join("")).to_series()
    return text.str.split(_RECORD_END).explode().str.split(_FIELD_END)


def _split_at_spaces(records: pl.Series, quote: str) -> pl.Series:
    # NumPy comments its header out, and the mark is no column.
    fields = records.str.replace(r"^# +(\S)", "${1}").str.extract_all(rf"{_quoted_field(quote)}\B|[^ \t]+")
    return fields.list.eval(_unquoted(pl.element(), quote)) if records.str.contains(quote).any() else fields


def _unquoted(field: pl.Expr, quote: str) -> pl.Expr:
    inner = field.str.strip_prefix(quote).str.strip_suffix(quote).str.replace_all(quote * 2, quote, literal=True)
    return pl.when(field.str.starts_with(quote) & field.str.ends_with(quote)).then(inner).otherwise(field)
