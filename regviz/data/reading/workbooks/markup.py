"""Searching a sheet's XML for what fastexcel passes over or trips on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from regviz.data.reading.blocks import holds
from regviz.data.reading.workbooks.unpacking import regrouped

_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"')
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_PREFIX = rb"(?:\w+:)?"
_HIDDEN_ROW_WITH_A_VALUE = re.compile(
    rb'hidden="(?:1|true)"[^<>]*>\s*<%bc\b(?:[^<]*<(?!/%brow>))+?%b(?:v>[^<]|is>)' % (_PREFIX, _PREFIX, _PREFIX)
)
_ERROR = re.compile(rb'( t="e"[^<>]*>(?:[^<]*</?%bf\b[^>]*>)*)\s*<%bv>[^<]*</[^>]*>' % (_PREFIX, _PREFIX))


class Merge(NamedTuple):
    """Counted from 0, with `bottom` included."""

    column: int
    top: int
    bottom: int


@dataclass
class Layout:
    """`merges` are those within one column. Wider ones are titles or remarks."""

    merges: set[Merge] = field(default_factory=set)
    hidden_rows: int = 0

    @classmethod
    def of(cls, blocks: Iterable[bytes]) -> "Layout":
        layout = cls()
        for rows in regrouped(blocks, b"row>"):
            layout.add(rows)
        return layout

    def add(self, xml: bytes) -> None:
        """`xml` has only whole rows."""
        self.hidden_rows += len(_find_all(_HIDDEN_ROW_WITH_A_VALUE, xml))
        self.merges.update(
            Merge(column_number(left) - 1, int(top) - 1, int(bottom) - 1)
            for left, top, right, bottom in _find_all(_MERGE, xml)
            if left == right
        )


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def stated_corner(head: bytes) -> tuple[bytes, int]:
    """The last column and row, by the sheet's own account. That counts cells that are only formatted."""
    corner = _DIMENSION.search(head)
    return (corner[1], int(corner[2])) if corner else (b"A", 1)


def without_errors(xml: bytes) -> bytes:
    """fastexcel reads a cell with an error as empty, but refuses a sheet with one that it doesn't know, as #SPILL!."""
    return _ERROR.sub(rb"\1", xml) if b"#" in xml else xml


def has_written_dates(xml: bytes) -> bool:
    """Most programs store a date as a number, but some as text in a cell of the type "d"."""
    return b"d" in xml and bool(holds(pl.Series([xml]), ' t="d"')[0])


def most_values(xml: bytes) -> int:
    """No fewer than the ends of values, </v> and </is>. This is several times faster than `bytes.count`."""
    codes = np.frombuffer(xml, np.uint8)
    slashes = codes[:-1] == ord("/")
    return sum(int(np.count_nonzero(slashes & (codes[1:] == letter))) for letter in b"vi" if letter in xml)


def _find_all(pattern: re.Pattern[bytes], xml: bytes) -> list[Any]:
    """`pattern` starts with a letter that most rows lack, and a single letter is found thirty times faster."""
    start = xml.find(pattern.pattern[:1])
    return pattern.findall(xml, start) if start >= 0 else []
