"""Splitting records whose fields may be quoted, and joining the lines of fields that hold line breaks."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.blocks import holds, matching
from regviz.data.reading.dialect import Dialect
from regviz.data.reading.grid import Indices
from regviz.engine.progress import portion
from regviz.errors import Progress

LONG_FIELD_LINES = 200
_FIELD_END, _RECORD_END = "\x1f", "\x1e"


def join_quoted_lines(
    records: pl.Series, numbers: Indices, dialect: Dialect, progress: Progress
) -> tuple[pl.Series, Indices]:
    """Join the lines of fields with line breaks. A quote that never closes properly is text, and swallows no rows."""
    edge, quote = _escaped(dialect.separator), dialect.quote
    field = f"(?: *{_quoted_field(quote)} *| *(?:[^{quote}{edge} ][^{edge}]*)?)"
    inside = f"(?:[^{quote}]|{quote}{quote})*"
    opens = f"(?:{field}{edge})* *{quote}{inside}$"
    quoting = matching(records, quote, portion(progress, 0.0, 0.1))
    quoted = records.filter(pl.Series(quoting))
    lines = np.flatnonzero(quoting)
    starts = lines[matching(quoted, f"^{opens}", portion(progress, 0.1, 0.4))]
    if not starts.size:
        return records, numbers
    stays_open = f"^{inside}$|^{inside}{quote} *{edge}{opens}"
    stops = np.append(lines[~matching(quoted, stays_open, portion(progress, 0.4, 0.7))], len(records))
    ends = stops[np.searchsorted(stops, starts, side="right")]
    starts, ends = starts[ends < len(records)], ends[ends < len(records)]
    closing = f"^{inside}{quote} *(?:{edge}{field})*$"
    closes = matching(records.gather(ends), closing, portion(progress, 0.7, 1.0))
    marks = records.str.count_matches(dialect.separator, literal=True).to_numpy()
    part_rows = np.append(0, np.cumsum((marks != np.median(marks)) | (marks <= 1)))
    # Stray quotes and ditto marks enclose whole rows, numbers and all. Prose may have as many commas by chance.
    has_numbers = rf"^(?:{field}{edge})* *{quote}(?:{inside}{edge} *-?[\d.,]+)?{edge}"
    spans = closes & (part_rows[ends + 1] > part_rows[starts])
    doubtful = np.flatnonzero(closes & ~spans)
    enclosed = records.gather(starts[doubtful]) + dialect.separator + records.gather(ends[doubtful])
    spans[doubtful] = ~enclosed.str.contains(has_numbers).to_numpy()
    if (long := closes & (ends - starts > LONG_FIELD_LINES)).any():
        # Among so many rows one may well be broken, so most of the lines must differ from those outside.
        usual = np.median(marks[_outside(starts[closes], ends[closes], len(records))])
        whole_rows = np.cumsum((marks == usual) & (marks > 0))
        spans[long] = (whole_rows[ends] - whole_rows[starts] < (ends - starts) / 2)[long]
    begins_record = _outside(starts[spans], ends[spans], len(records))
    frame = pl.DataFrame({"record": np.cumsum(begins_record), "line": records}).set_sorted("record")
    joined = frame.group_by("record", maintain_order=True).agg("line")["line"].list.join("\n")
    return joined, numbers[begins_record]


def _outside(starts: Indices, ends: Indices, lines: int) -> NDArray[np.bool_]:
    """Which lines continue no span. A span that starts within an earlier one doesn't count."""
    counts, reach = np.ones(len(starts), bool), 0
    for before in np.flatnonzero(starts[1:] <= ends[:-1]):
        reach = ends[before] if counts[before] else reach
        counts[before + 1] = starts[before + 1] > reach
    depth = np.zeros(lines + 1, np.int8)
    depth[starts[counts] + 1], depth[ends[counts] + 1] = 1, -1
    return np.cumsum(depth[:-1]) == 0


def split_at_separator(records: pl.Series, dialect: Dialect) -> pl.Series:
    separator, edge, quote = dialect.separator, _escaped(dialect.separator), dialect.quote
    if not holds(records, quote).any():
        return records.str.split(separator)
    if separator.isascii() and (fields := _split_regular(records, dialect)) is not None:
        return fields
    fields = (records + separator).str.extract_all(f" *{_quoted_field(quote)} *{edge}|[^{edge}]*{edge}")
    return fields.list.eval(_unquoted(pl.element().str.strip_suffix(separator).str.strip_chars(" "), quote))


def _split_regular(records: pl.Series, dialect: Dialect) -> pl.Series | None:
    """Where quotes only wrap fields, every other stretch between them is outside: far faster than a pattern."""
    end = pl.Series([""])
    joined = pl.concat([end, records, end]).str.join(_RECORD_END)
    text = np.frombuffer(joined.cast(pl.Binary)[0], np.uint8)
    quote, separator = ord(dialect.quote), ord(dialect.separator)
    kept = text != quote
    quotes, record_ends = np.flatnonzero(~kept), np.flatnonzero(text == ord(_RECORD_END))
    if len(record_ends) > len(records) + 1 or (text == ord(_FIELD_END)).any():
        return None
    if (np.searchsorted(quotes, record_ends) % 2).any():
        return None
    doubled = np.flatnonzero(quotes[2::2] - quotes[1:-1:2] == 1)
    if not (_wrap_fields(text, quotes, doubled, separator) or _wrap_spaced_fields(text, quote, doubled, separator)):
        return None
    kept[quotes[2 * doubled + 1]] = True
    outside = np.repeat(np.arange(len(quotes) + 1) & 1 == 0, np.diff(quotes, prepend=0, append=len(text)))
    step = np.uint8((ord(_FIELD_END) - separator) % 256)
    text = (text + ((text == separator) & outside) * step)[kept]
    return pl.Series([text[1:-1].tobytes()]).cast(pl.String).str.split(_RECORD_END).explode().str.split(_FIELD_END)


def _wrap_fields(text: NDArray[np.uint8], quotes: Indices, doubled: Indices, separator: int) -> bool:
    """Whether each pair of quotes begins and ends a field, except where the pairs `doubled` touch the next."""
    before, after = text.take(quotes[::2] - 1), text.take(quotes[1::2] + 1)
    before[doubled + 1] = after[doubled] = separator
    return all(((beside == separator) | (beside == ord(_RECORD_END))).all() for beside in (before, after))


def _wrap_spaced_fields(text: NDArray[np.uint8], quote: int, doubled: Indices, separator: int) -> bool:
    text = text[text != ord(" ")]
    return _wrap_fields(text, np.flatnonzero(text == quote), doubled, separator)


def split_at_spaces(records: pl.Series, quote: str) -> pl.Series:
    # NumPy comments its header out, and the mark is no column.
    fields = records.str.replace(r"^# +(\S)", "${1}").str.extract_all(rf"{_quoted_field(quote)}\B|[^ \t]+")
    return fields.list.eval(_unquoted(pl.element(), quote)) if records.str.contains(quote).any() else fields


def _escaped(character: str) -> str:
    """A spelling that Python's and polars' regular expressions share."""
    return f"\\U{ord(character):08x}"


def _quoted_field(quote: str) -> str:
    return f"{quote}(?:[^{quote}]|{quote}{quote})*{quote}"


def _unquoted(field: pl.Expr, quote: str) -> pl.Expr:
    inner = field.str.strip_prefix(quote).str.strip_suffix(quote).str.replace_all(quote * 2, quote, literal=True)
    return pl.when(field.str.starts_with(quote) & field.str.ends_with(quote)).then(inner).otherwise(field)
