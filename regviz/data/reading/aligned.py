"""Aligned text whose cells can't be found by counting words, because some are blank or hold spaces."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from regviz.data.reading.grid import Indices
from regviz.data.reading.header import COLOUR_CODE, UNITS_CELL
from regviz.data.reading.remarks import NO_ANSWER
from regviz.data.reading.strips import (
    NUMBER,
    SAMPLE_LINES,
    Mask,
    Page,
    are_numbers,
    cells_in,
    edges_of,
    ink_of,
    inked,
    spans_of,
)

MAX_CHARACTERS = 300_000_000
MAX_WRAPPED_LINES = 100_000
TITLE_LINES = 30
MANY_COLUMNS = 60
Splitter = Callable[[pl.Series], pl.Series]
_GAP = "[-?.]|NaN|nan|<?NA>?|None|null|NULL|n/a|N/A|-?[Ii]nf"


class _Layout(NamedTuple):
    """Where to cut, and the lines that are no part of the table. `named` says that it has a header in line with it."""

    cuts: list[int]
    outside: Indices
    named: bool


def split_at_gutters(records: pl.Series, by_words: Splitter) -> Splitter | None:
    """Cut at the strips that are blank in every line; None if words do as well, or if the lines are not aligned."""
    width = int(records.str.len_chars().to_numpy().max())
    if len(records) < 3 or width * len(records) > MAX_CHARACTERS or records.str.contains('[\t"]').any():
        return None
    head = records.head(max(3, min(SAMPLE_LINES, 1_000_000 // width)))
    if not (layout := _find_layout(head, width, sure=False)):
        return None
    # The first lines tell whether words would do, provided that the others have as many.
    words = by_words(records).list.len().to_numpy()
    regular = bool((words == words[0]).all())
    if regular and not _differs_from_words(head, layout, by_words):
        return None
    layout = _find_layout(records, width, sure=regular)
    return _splitter(records, layout, by_words) if layout else None


def as_displayed(records: pl.Series) -> pl.Series:
    """Without a terminal's colour codes, and with spaces where a web page pads with no-break ones."""
    head = records.head(SAMPLE_LINES)
    if head.str.contains(COLOUR_CODE).any():
        records = records.str.replace_all(COLOUR_CODE, "")
    if head.str.contains("[ \u00a0]\u00a0|\u00a0 ").any():
        thousands_kept = records.str.replace_all("(\\d)\u00a0(\\d{3})\\b", "${1}\u202f${2}")
        records = thousands_kept.str.replace_all("\u00a0", " ", literal=True)
    return records


def join_wrapped(records: pl.Series) -> pl.Series:
    """R and pandas print a wide table in parts, one below another, each with the names of the rows."""
    if len(records) > MAX_WRAPPED_LINES:
        return records
    headers = np.flatnonzero(records.str.starts_with(" ").to_numpy())
    height = int(headers[1]) if len(headers) > 1 else 0
    if height < 3 or headers.tolist() != list(range(0, len(records), height)) or len(records) % height:
        return records
    parts = [records[start : start + height].str.strip_suffix("\\").to_list() for start in headers.tolist()]
    # The names of the rows end before any part's first column begins.
    for width in range(len(parts[0][0]) - len(parts[0][0].lstrip(" ")), 0, -1):
        labels = [[line[:width] for line in part] for part in parts]
        if all(each == labels[0] for each in labels) and all(label[-1:] == " " for label in labels[0]):
            if len({part[0].strip() for part in parts}) < len(parts):
                break  # one table, with its header on every page
            ends = [max(map(len, part)) for part in parts]
            pieces = [
                [line[width - 1 :].ljust(end - width + 2) for line in part]
                for part, end in zip(parts, ends, strict=True)
            ]
            return pl.Series(["".join(line) for line in zip(labels[0], *pieces, strict=True)])
    return records


def _differs_from_words(lines: pl.Series, layout: _Layout, by_words: Splitter) -> bool:
    fields = _splitter(lines, layout, by_words)(lines).explode().str.strip_chars(" ")
    return layout.named and not fields.equals(by_words(lines).explode())


def _splitter(records: pl.Series, layout: _Layout, by_words: Splitter) -> Splitter:
    spans = list(pairwise([0, *layout.cuts, 2**31]))
    outside = records.gather(layout.outside).implode()

    def split(lines: pl.Series) -> pl.Series:
        fields = pl.concat_list(pl.first().str.slice(start, end - start) for start, end in spans)
        if layout.outside.size:
            # Without names in line with the columns, a line above them may be a header that was typed in.
            whole = pl.concat_list(pl.first()) if layout.named else pl.lit(by_words(lines))
            fields = pl.when(pl.first().is_in(outside)).then(whole).otherwise(fields)
        return lines.to_frame().select(fields).to_series()

    return split


def _find_layout(lines: pl.Series, width: int, sure: bool) -> _Layout | None:
    """With `sure`, only a layout that the header bears out in every column."""
    ink = ink_of(lines, width)
    rows = _rows_in_line(lines, ink)
    if len(rows) < max(2, len(lines) / 3):
        return None
    header = _header_line(lines, ink, rows)
    named, header = header < rows[0], min(header, rows[0])
    rows = rows[rows > header]
    page = Page(ink[header], ink[rows], lines.gather(rows[:: 1 + len(rows) // SAMPLE_LINES]))
    columns = page.columns()
    if len(columns) < 2 or any(page.holds_several_numbers(column) for column in columns):
        return None
    words = np.median(page.sample.str.count_matches(r"[^ ]+").to_numpy())
    padded = lines.gather([header, *rows[:SAMPLE_LINES]]).str.contains(r"^ |  \S").to_numpy()
    borne_out = padded.any() and all(page.is_flush(column) for column in columns[not page.is_named(columns[0]) :])
    if not borne_out and (sure or len(columns) < words / 2 or (len(columns) < words and padded.mean() <= 0.5)):
        return None
    cuts = [end + int(ink[:, end:start].sum(axis=0).argmin()) for (_, end), (start, _) in pairwise(columns)]
    outside = inked(ink[:, cuts].T)
    outside[:header] = True
    for (_, end), (start, _) in pairwise(columns):  # a footer may miss the cuts by chance, but not whole gutters
        outside[rows[-1] + 1 :] |= ink[rows[-1] + 1 :, end:start].any(axis=1) & (start - end <= 2)
    return _Layout(cuts, np.flatnonzero(outside), bool(named))


def _rows_in_line(lines: pl.Series, ink: Mask) -> Indices:
    """Lines whose words begin and end where most lines' do, less those at the ends with words for numbers."""
    sample = ink[:: 1 + len(ink) // SAMPLE_LINES]
    shares = edges_of(sample).mean(axis=0)[1:]
    anchors = np.flatnonzero(shares > max(0.5, 0.8 * shares.max())) + 1
    at, before = ink[:, anchors], ink[:, anchors - 1]
    starts = sample[:, anchors].mean(axis=0) > 0.5
    # Prose meets an edge here and there by chance, but also runs across others.
    met, crossed = ((at != before) & (at == starts)).sum(axis=1), (at & before).sum(axis=1)
    rows = np.flatnonzero((met >= len(anchors) / 2) & (met >= 2 * crossed))
    if not rows.size:
        return rows
    core = rows[len(rows) // 3 : len(rows) - len(rows) // 3][:SAMPLE_LINES]
    ends = np.union1d(rows[:TITLE_LINES], rows[-TITLE_LINES:])
    wordy = ends[_has_words_for_numbers(lines.gather(ends), lines.gather(core), inked(ink[core]))]
    return np.delete(rows, np.searchsorted(rows, wordy))


def _has_words_for_numbers(lines: pl.Series, rows: pl.Series, body: Mask) -> Mask:
    """Which of `lines` have mostly words where `rows`, whose ink is `body`, have numbers."""
    words, filled = np.zeros((2, len(lines)))
    for span in spans_of(body)[:MANY_COLUMNS]:
        if are_numbers(rows, span):
            cells = cells_in(lines, (max(0, span[0] - 1), span[1] + 1))
            words += ~cells.str.contains(f"^(?:{NUMBER}|{_GAP})?$").to_numpy()
            filled += (cells != "").to_numpy()
    return np.asarray((words > 0) & (words >= filled / 2))


def _header_line(lines: pl.Series, ink: Mask, rows: Indices) -> int:
    """The line above `rows` that best fits their columns, or else the first of them."""
    first = int(rows[0])
    body = inked(ink[rows[: 10 * SAMPLE_LINES]])
    spans, sample = spans_of(body), lines.gather(rows[:SAMPLE_LINES])
    # Text may have a gap of its own below a name, but no name runs from one column of numbers into the next.
    numeric = [are_numbers(sample, span) for span in spans[:MANY_COLUMNS]]
    gutters = [(spans[at - 1][1], spans[at][0]) for at in range(1, len(numeric)) if numeric[at - 1] and numeric[at]]
    above = np.arange(max(0, first - TITLE_LINES), first)
    wordy = _has_words_for_numbers(lines.gather(above), sample, body)
    best, most = first, 0.0
    for line in (above[wordy] if wordy.any() else above).tolist():
        names = spans_of(ink[line])
        if len(names) < 2 or lines[line].startswith("# ") or any(ink[line, slice(*each)].all() for each in gutters):
            continue
        covered = sum(ink[line, start:end].any() for start, end in spans)
        reaches = names[-1][1] > spans[-1][0] or covered > len(spans) / 2
        merit = covered + 2 * (edges_of(ink[line]) & edges_of(body)).sum()
        # Of two lines that fit, the upper one is a title, unless the lower one has units or excuses for numbers.
        if reaches and merit > 0.7 * most and (best == first or not _is_no_header(lines[line])):
            best, most = line, merit
    return best


def _is_no_header(line: str) -> bool:
    words = line.split()
    return sum(bool(UNITS_CELL.fullmatch(word) or re.match(NO_ANSWER, word)) for word in words) >= len(words) / 2
