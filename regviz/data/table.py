"""A file as it was read: named columns of equal length, each of one kind."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from regviz.data.options import ReadOptions
from regviz.errors import InputError, printable

Kind = Literal["number", "category", "date", "text", "empty"]

MISSING_LEVEL = "(missing)"
_SPELLED_OUT = ({"y": "yes", "n": "no"}, {"t": "true", "f": "false"}, {"m": "male", "f": "female"})


class Column(msgspec.Struct, frozen=True, eq=False, gc=False):
    """Numbers are in `values`, NaN where missing. Any other kind is `codes` into `levels`, −1 where missing.

    A category's levels are sorted. Numbers whose spelling matters, such as the ID 007, have `codes` too.
    `left_out` is the reason why the column is not a feature by default, and `unit` what stood beside its numbers.
    The collector is spared these, as a table may have 100,000.
    """

    name: str
    kind: Kind
    missing: int
    mean: float | None = None
    left_out: str | None = None
    values: NDArray[np.float64] | None = None
    codes: NDArray[np.int32] | None = None
    levels: Sequence[str] = ()
    unit: str = ""

    def present(self) -> NDArray[np.bool_]:
        """Which rows have a value."""
        return ~np.isnan(self.values) if self.values is not None else self.categories()[0] >= 0

    def categories(self) -> tuple[NDArray[np.int32], Sequence[str]]:
        """Codes and levels for a column of any kind: each distinct number is a level too."""
        if self.codes is not None:
            return self.codes, self.levels
        assert self.values is not None
        distinct = np.unique(self.values[self.present()])
        codes = np.where(self.present(), np.searchsorted(distinct, self.values), -1).astype(np.int32)
        return codes, tuple(map(format_number, distinct.tolist()))

    def level_like(self, text: str) -> str | None:
        """That level; failing that, the only one that is the same word or number in another spelling."""
        levels = self.categories()[1]
        if text in levels:
            return text
        alike = [level for level in levels if loose_key(level, {}) == loose_key(text, {})]
        return alike[0] if len(alike) == 1 else None

    def labels(self) -> NDArray[np.intp]:
        """A group label from 0 up for each row. Equal cells share one, and so do missing cells."""
        return np.unique(np.asarray(self.values if self.codes is None else self.codes), return_inverse=True)[1]

    def text(self, row: int) -> str:
        """One cell as it was understood; empty if it is missing."""
        if self.codes is None and self.values is not None:
            return "" if np.isnan(self.values[row]) else format_number(float(self.values[row]))
        code = self.categories()[0][row]
        return "" if code < 0 else self.levels[code]


@dataclass(frozen=True, eq=False)
class Table:
    """`reading` holds the options with the guesses filled in, and `sheets` a workbook's sheet names."""

    name: str
    rows: int
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    reading: ReadOptions
    sheets: tuple[str, ...]
    lines: NDArray[np.intp]
    """Where each row is in the file, as an editor or a spreadsheet numbers it."""
    marks: frozenset[str] = frozenset()
    """The decimal marks that its columns show beyond doubt."""

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _by_spelling(self) -> dict[str, Column]:
        keys = [spelling_key(column.name) for column in self.columns]
        counts = Counter(keys)
        return {key: column for key, column in zip(keys, self.columns, strict=True) if counts[key] == 1}

    def find(self, name: str) -> Column | None:
        """The column of that name; failing that, the only one that differs from it just in case or spacing."""
        return self.by_name.get(name) or self._by_spelling.get(spelling_key(name))

    def column(self, name: str) -> Column:
        found = self.find(name)
        if found is None:
            raise no_such_column(self.name, name, list(self.by_name))
        return found


def no_such_column(file: str, name: str, names: list[str]) -> InputError:
    by_lowercase = {known.lower(): known for known in names}
    close = get_close_matches(name.lower(), list(by_lowercase)[:2000], n=1)
    hint = f"Did you mean {quoted(by_lowercase[close[0]])}?" if close else f"Its columns are {listed(names, 12)}."
    return InputError(f"{file} has no column {quoted(name)}. {hint}")


def format_number(value: float) -> str:
    """The shortest text that reads back as `value`: 3, not 3.0."""
    return repr(value + 0.0).removesuffix(".0")


def quoted(text: str) -> str:
    """Users' text for a one-line message."""
    line = printable(text[:61])
    return f"“{line}”" if len(line) <= 60 else f"“{line[:59]}…”"


def listed(texts: list[str], limit: int = 5) -> str:
    return shortened([quoted(text) for text in texts[:limit]], len(texts))


def shortened(shown: list[str], total: int) -> str:
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spelling_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing, letter width or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def loose_key(level: str, words: dict[str, str]) -> str | float:
    """A file with only the levels 01 and 02 reads them as the numbers 1 and 2."""
    try:
        return float(level)
    except ValueError:
        return words.get(key := spelling_key(level), key)


def abbreviations(keys: set[str]) -> dict[str, str]:
    """What Y and N, T and F, or M and F stand for, if these spelling keys are all of one such pair."""
    return next((words for words in _SPELLED_OUT if keys <= {*words, *words.values()}), {})
