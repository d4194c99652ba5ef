"""Lengths of time, such as 26:10:00, which are written like times of day but are numbers."""

import re

import numpy as np
import polars as pl

from regviz.data.options import ReadOptions
from regviz.data.reading.blocks import matching
from regviz.data.reading.body import Body
from regviz.data.reading.cells import DATE, DURATION, PLAIN, WORD
from regviz.data.reading.header import tidy, unique_names
from regviz.data.table import Table, format_number, quoted

THREE_PARTS, TWO_PARTS = "h:mm:ss", "h:mm or m:ss"
_IN_WORKBOOK = r"^1900-01-(\d\d) "  # where a duration's whole days show as a date
_TIME_OF_DAY = r"^(?:[01]?\d|2[0-3]):\d\d(?::|$)|^24:00(?::00)?$"
_NAME = re.compile(
    r"(?i)duration|elapsed|dauer|(?<![a-z])(?:length|pace|(?:lap|run|race|chip|wait(?:ing)?|travel)[ ._]?time)(?![a-z])"
)


def read_durations(body: Body, options: ReadOptions, like: Table | None) -> None:
    """Make numbers of the columns that can't be times of day, or that hold durations in the table `like`."""
    chosen = {tidy(name): kind for name, kind in options.kinds}
    names = unique_names(body.names) if body.texts else []
    for index, column in body.texts.items():
        name, styles = names[index], body.cells.styles[index]
        rows = np.flatnonzero(styles == DATE)
        if len(rows) <= (styles >= PLAIN).sum() or not re.match(f"{DURATION}|{_IN_WORKBOOK}", column[int(rows[0])]):
            continue
        texts = column.gather(rows)
        if like and (fitted := like.find(name)):
            wanted = fitted.unit in (THREE_PARTS, TWO_PARTS)
        elif name in chosen:
            wanted = chosen[name] == "number"
        else:
            wanted = len(rows) > (styles == WORD).sum() and (bool(_NAME.search(name)) or _rule_out_times_of_day(texts))
        if wanted and matching(clocks := texts.str.replace(_IN_WORKBOOK, ""), DURATION).all():
            values = _in_smallest_unit(clocks)
            body.cells.values[index, rows] = values + 86_400 * _number(texts.str.extract(_IN_WORKBOOK))
            styles[rows] = PLAIN
            body.units[index] = THREE_PARTS if clocks.str.contains(":.*:").any() else TWO_PARTS
            example = f"{quoted(clocks[0])} is {format_number(float(values[0]))}"
            body.notes.append(f"{quoted(name)} was read as durations, in their smallest unit: {example}.")


def _rule_out_times_of_day(texts: pl.Series) -> bool:
    """Times that all have a date in 1900 come from a program that needs some date."""
    return not matching(texts, _TIME_OF_DAY).all() and not matching(texts, _IN_WORKBOOK).all()


def _in_smallest_unit(clocks: pl.Series) -> np.ndarray:
    """Counted from the right, so 59:30 beside 1:02:10 is minutes and seconds."""
    parts = clocks.str.strip_prefix("-").str.replace(",", ".", literal=True).str.split(":")
    size = sum(60**place * _number(parts.list.get(-1 - place, null_on_oob=True)) for place in range(3))
    return np.where(clocks.str.starts_with("-").to_numpy(), -size, size)


def _number(texts: pl.Series) -> np.ndarray:
    return texts.cast(pl.Float64).fill_null(0).to_numpy()
