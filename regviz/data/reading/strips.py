"""Aligned text as strips of ink between blank gutters, and which strips make up one column."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.cells import PLAIN, classify

SAMPLE_LINES = 300
Mask = NDArray[np.bool_]
Span = tuple[int, int]
NUMBER = r"[-+(]?[$€£]?[\d.,]*\d[.%)]?(?:[eE][-+]?\d+)?"


def ink_of(lines: pl.Series, width: int) -> Mask:
    """Which characters are not blank, as (lines, positions). The last position is blank in every line."""
    text = lines.str.replace_all(r"[^\x00-\x7f]", "x").str.pad_end(width + 1).str.join("").cast(pl.Binary)[0]
    return np.frombuffer(text, np.uint8).reshape(len(lines), width + 1) > ord(" ")


def inked(ink: Mask) -> Mask:
    """The positions that have ink in any line."""
    return np.asarray(ink.any(axis=0))


def edges_of(ink: Mask) -> Mask:
    return np.diff(ink, prepend=False)


def spans_of(ink: Mask) -> list[Span]:
    return [(start, end) for start, end in np.flatnonzero(edges_of(ink)).reshape(-1, 2).tolist()]


def cells_in(lines: pl.Series, span: Span) -> pl.Series:
    return lines.str.slice(span[0], span[1] - span[0]).str.strip_chars(" ")


def are_numbers(lines: pl.Series, span: Span) -> bool:
    cells = cells_in(lines, span)
    return bool(cells.str.contains(f"^{NUMBER}$").sum() > (cells != "").sum() / 2)


@dataclass(frozen=True, eq=False)
class Page:
    """The ink of the header and of the rows, and the text of some rows."""

    header: Mask
    rows: Mask
    sample: pl.Series

    def columns(self) -> list[Span]:
        """The strips of ink, joined where the gap between two is only a space within a name or a value."""
        body = inked(self.rows)
        strips = spans_of(self.header | body)
        named = [self.is_named(strip) for strip in strips]
        filled = [body[start:end].any() for start, end in strips]
        joined = np.zeros(len(strips) + 1, bool)  # with the strip before
        to_the_right = self._is_right_aligned(strips)
        for index in range(len(strips)):
            sides = [side for side in (index - 1, index + 1) if 0 <= side < len(strips)]
            if not filled[index]:  # part of a name, or a name beside its values
                near = [side for side in sides if self._is_space(self.header, strips[index], strips[side])]
                sides = near or [side for side in sides if not named[side] and side > 0]
            elif not named[index] and index + 1 < len(strips) and not any(named[: index + 2]):
                sides = [index + 1] if self._continues(strips[index], strips[index + 1], names=index == 0) else []
            elif not named[index]:  # part of a value
                sides = [side for side in sides if self._continues(strips[index], strips[side], names=index == 0)]
                sides = [side for side in sides if not are_numbers(self.sample, strips[side])] or sides
            else:
                sides = [side for side in sides if self._overflows(strips[side], strips[index])]
            if sides:
                joined[max(index, sides[-1 if to_the_right else 0])] = True
        for first, after in pairwise(np.flatnonzero(~joined).tolist()):
            if not any(filled[first:after]):  # words of a long name that were joined only to each other
                for at in (first, after):
                    joined[at] |= 0 < at < len(strips) and self._is_space(self.header, strips[at - 1], strips[at])
        starts = np.flatnonzero(~joined)
        return [(strips[first][0], strips[after - 1][1]) for first, after in pairwise(starts)]

    def is_named(self, span: Span) -> bool:
        return bool(self.header[span[0] : span[1]].any())

    def is_flush(self, span: Span) -> bool:
        name, values = (np.flatnonzero(ink) for ink in (self.header[slice(*span)], inked(self.rows[:, slice(*span)])))
        return bool(name.size and values.size and (name[0] == values[0] or name[-1] == values[-1]))

    def holds_several_numbers(self, span: Span) -> bool:
        """Then the gutters were chance, and the lines are not aligned."""
        cells = cells_in(self.sample, span)
        several = cells.filter(cells.str.contains(f"^{NUMBER}(?: +{NUMBER})+$"))
        return bool((classify(several).styles < PLAIN).sum() > len(cells) / 4) if len(several) else False

    def _is_right_aligned(self, strips: list[Span]) -> bool:
        first, last = ([strip[end] - end for strip in strips] for end in (0, 1))
        left, right = ((self.header[at] * self.rows[:SAMPLE_LINES, at].mean(axis=0)).sum() for at in (first, last))
        return bool(right >= left)

    @staticmethod
    def _is_space(ink: Mask, one: Span, other: Span) -> Mask:
        """In which lines a single space parts two neighbouring strips."""
        gap = min(one[1], other[1])
        return np.asarray(ink[..., gap - 1] & ink[..., gap + 1])

    def _continues(self, part: Span, other: Span, names: bool = False) -> bool:
        """Whether every text in `part` runs on into `other`. With `names`, `part` may be the names of the rows."""
        cells = cells_in(self.sample, part)
        if are_numbers(self.sample, part) and (names or are_numbers(self.sample, other)):
            return False
        if names and cells.is_unique().all() and (cells != "").all():
            return False
        present = self.rows[:, slice(*part)].any(axis=1)
        return bool(present.any() and self._is_space(self.rows, part, other)[present].all())

    def _overflows(self, other: Span, part: Span) -> bool:
        """A name of two words, whose space happens to stand above that of its longer values."""
        if not self._is_space(self.header, part, other) or any(are_numbers(self.sample, at) for at in (part, other)):
            return False
        own, others = cells_in(self.sample, part), cells_in(self.sample, other)
        # Values all as long as each other leave no blanks, but their halves always come in the same pairs.
        paired = 1 < own.n_unique() == others.n_unique() == (own + " " + others).n_unique() <= len(own) / 3
        return ((own == "").any() or (paired and own.str.len_chars().min() != 1)) and self._continues(part, other)
