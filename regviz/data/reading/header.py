"""Where the table starts: which row holds the names, if any does, and what they are."""

import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from regviz.data.limits import check_shape
from regviz.data.reading.body import place
from regviz.data.reading.cells import DATE, EMPTY, VAGUE, WORD, Cells
from regviz.data.reading.grid import Grid, Indices
from regviz.data.reading.remarks import NO_ANSWER
from regviz.data.table import quoted
from regviz.errors import InputError

HEAD_ROWS = 300
HEAD_CELLS = 600_000
UNIT = (
    r"[kcmµμnd]?(?:g|m|l|L|s|W|Wh|J|V|Pa|Hz|mol)[²³23]?(?:/\w+[²³]?)?|°[CF]?|deg ?[CF]?|min|hr?s?|yrs?|years?|days?"
    r"|lbs?|oz|ft|in|mi|mph|mpg|ppm|ppb|bpm|kcal|mmHg|hPa|bar|psi|hp|cc|rpm|dB|[KMGT]B"
)
COLOUR_CODE = r"\x1b\[[0-9;]*m"
UNITS_CELL = re.compile(rf"[(\[].*[)\]]|{UNIT}|[-%$€£1KN]|USD|EUR|units?|count")


class Header(NamedTuple):
    """`row` indexes the grid, and is None if the table has no names. Data begins at the row `start`."""

    row: int | None
    start: int
    names: list[str]
    notes: list[str]


def find_header(grid: Grid, name: str, chosen: int | None, expected: bool = False) -> Header:
    """Names that are `expected` will be checked against another table's, so they raise no doubt here."""
    first = int(np.searchsorted(grid.lines, chosen or 0))
    rows = np.arange(first, min(len(grid.lines), first + HEAD_ROWS))
    if chosen and (chosen < 0 or not rows.size or grid.lines[first] != chosen or not any(grid.row(first))):
        raise InputError(f"{name} has no column names on {grid.unit} {chosen}: it is blank, or not in the file.")
    widest = int(grid.count_fields(rows[:12]).max())
    check_shape(name, 1, widest)
    rows = rows[: max(12, HEAD_CELLS // widest)]
    width = int(np.median(grid.count_fields(rows)) + 0.5)
    check_shape(name, len(grid.lines) - 1, width)
    scan = grid.scan(rows, width)
    filled = scan.reach > 0
    if not filled.any():
        raise InputError(f"{name} is empty.")
    head = _Head(grid, rows[filled], scan.cells.at(np.s_[:, filled]), scan.reach[filled])
    row: int | None
    if chosen:
        row, start = first, first + 1 + head.has_units_after(0)
    else:
        row, start = head.locate(named=chosen is None)
    notes = []
    if skipped := [index for index in head.rows if index < start and index != row]:
        text = quoted(" ".join(grid.row(skipped[0])).strip())
        notes.append(f"Skipped {place(grid.unit, grid.lines[skipped])} above the data ({text}).")
    if row is None:
        if chosen is None:
            notes.append(f"{grid.unit.capitalize()} {grid.lines[start]} looks like data, so the columns are numbered.")
        return Header(None, start, [f"column {index + 1}" for index in range(width)], notes)
    if not (chosen or expected) and head.could_be_data(int(np.searchsorted(head.rows, row))):
        where = place(grid.unit, grid.lines[row]).capitalize()
        notes.append(f"{where} was read as column names; if it is data, set the header row to 0.")
    names = grid.row(row)
    names[0] = names[0].removeprefix("# ") if not names[0].startswith("# of ") else names[0]
    return Header(row, start, names, notes)


class _Head:
    """The first filled rows, judged against what the columns usually hold."""

    def __init__(self, grid: Grid, rows: Indices, cells: Cells, reach: Indices) -> None:
        self.grid, self.rows, self.cells, self.reach = grid, rows, cells, reach
        lower = cells.styles[:, max(len(rows) // 3, min(1, len(rows) - 1)) :]
        self.numeric = (lower >= DATE).sum(axis=1) > (lower == WORD).sum(axis=1)
        self.words = np.isin(cells.styles[self.numeric], (WORD, VAGUE)).sum(axis=0)
        for index in np.flatnonzero(self.words)[:20]:
            self.words[index] *= not self._has_no_answers(index)
        self.numbers = (cells.styles[self.numeric] >= DATE).sum(axis=0)
        self.filled = (cells.styles != EMPTY).sum(axis=0)
        self.usual = float(np.median(self.filled))
        self.wide = (self.filled > self.usual / 2) | ((self.filled > 1) & (reach >= np.median(reach)))

    def locate(self, named: bool) -> tuple[int | None, int]:
        wordy = self.wide & (self.words > 0) & (self.words >= self.numbers)
        top = self._after_preamble(wordy)
        data = self.wide & ~wordy & (self.filled >= min(3, self.usual))
        first_data = next((index for index in range(top, len(data)) if data[index]), len(data))
        candidates = [index for index in range(top, first_data) if wordy[index]]
        # A row of data with a stray word is no rival to the header above it.
        candidates[1:] = [index for index in candidates[1:20] if not self._recurs(index)]
        first_wide = first_data if first_data < len(data) else top
        if not named:
            return None, int(self.rows[candidates[0] if candidates else first_wide])
        if (
            first_data < len(data)
            and self._is_names_among_numbers(first_data, alone=not candidates)
            and not any(self.filled[index] >= self.filled[first_data] for index in candidates)
        ):
            candidates = [first_data]
        if not candidates:
            while first_wide > 0 and self.words[first_wide - 1] == 0 and self.numbers[first_wide - 1] > 0:
                first_wide -= 1  # sparse rows of data are no titles
            return None, int(self.rows[first_wide])
        best = max(candidates, key=lambda index: self._merit(index, candidates[0]))
        return int(self.rows[best]), int(self.rows[best + self.has_units_after(best)]) + 1

    def has_units_after(self, index: int) -> bool:
        index += 1
        if index == len(self.rows) or not self.numeric.any() or self.numbers[index] > self.words[index]:
            return False
        values = self.cells.values[self.numeric, index]
        texts = set(self.grid.row(self.rows[index])) - {"", "-"}
        # Dashes for numbers, beside a name or a level, are a row of data.
        if texts and not self.words[index] and not self.numbers[index]:
            units = all(UNITS_CELL.fullmatch(text) for text in texts) and not self._recurs(index)
            if not units and (self.cells.styles[self.numeric, index] != EMPTY).any():
                return False
        return bool((np.isnan(values) | (values == 1)).all()) and self._is_units(index)

    def could_be_data(self, index: int) -> bool:
        """Whether a row's numbers would pass in their columns, with at most one stray word beside them."""
        texts, values = self.grid.row(self.rows[index]), self.cells.values[self.numeric]
        columns = np.flatnonzero(self.numeric & (self.cells.styles[:, index] == WORD))[:50]
        if sum(not re.match(NO_ANSWER, texts[column]) for column in columns) > min(1, self.numbers[index]):
            return False
        low, high = (each.reduce(values[:, index + 1 :], axis=1, initial=np.nan) for each in (np.fmin, np.fmax))
        return not (np.abs(values[:, index] - (low + high) / 2) > 5 * (high - low) + 1).any()

    def _has_no_answers(self, index: int) -> bool:
        """Whether the words that stand for numbers in a row are all like "refused", which few columns are called."""
        texts = self.grid.row(self.rows[index])
        columns = np.flatnonzero(self.numeric & np.isin(self.cells.styles[:, index], (WORD, VAGUE)))
        if not all(re.match(NO_ANSWER, texts[column]) for column in columns):
            return False
        if index > 0 or len({texts[column] for column in columns}) < len(columns):
            return True
        # The first row may name a column "absent", but names don't come again below, or stand beside decimals.
        return self._recurs(0, columns) or self._recurs(0) or bool((self.cells.values[:, 0] % 1 > 0).any())

    def _after_preamble(self, wordy: NDArray[np.bool_]) -> int:
        """Skip "key, value" lines that a blank line sets apart from a header."""
        top = 0
        for index in range(1, len(self.rows) // 2 + 1):
            if self.filled[index - 1] > 2 or self.cells.styles[0, index - 1] != WORD:
                break
            gap = self.grid.lines[self.rows[index]] - self.grid.lines[self.rows[index - 1]] > 1
            if gap and wordy[index] and not top and index <= 20:
                top = index
        return top

    def _merit(self, index: int, first: int) -> tuple[bool, bool, bool, int, bool, int]:
        """Names fit the table's width and are all different, which titles, groups and units seldom are."""
        texts = [text for text in self.grid.row(self.rows[index]) if text]
        fits = self.reach[index] <= self.cells.styles.shape[0]
        is_units = index > first and self._is_units(index)
        # Of two equal rows in a narrow table, the upper one may be a title with a comma in it.
        order = index if self.usual <= 2 or self.grid.row(self.rows[first])[0].startswith("#") else -index
        wordy = bool(self.numbers[index] == 0 or index == first)
        return bool(fits), not is_units, wordy, len(set(texts)), not self._is_sentence(index), order

    def _is_sentence(self, index: int) -> bool:
        """A title with commas in it has a blank line below, or spaces after them that the data lacks."""
        row, last = self.rows[index], self.rows[-1]
        spaced = any(" " in text for text in self.grid.row(row))
        if spaced and row < last and self.grid.lines[self.rows[index + 1]] - self.grid.lines[row] > 1:
            return "\n" not in self.grid.written(row)
        bare = [re.sub(r'"[^"]*"', "", self.grid.written(at)) for at in (row, last)]
        return ", " in bare[0] and ", " not in bare[1]

    def _recurs(self, index: int, columns: Indices | None = None) -> bool:
        """Whether most of a row's cells in `columns`, or in those of words, come again below, as levels do."""
        if columns is None:
            columns = np.flatnonzero(~self.numeric & (self.cells.styles[:, index] != EMPTY))
        texts = self.grid.texts(np.arange(self.rows[index], self.rows[-1] + 1), columns[:50])
        return sum((column == column[0]).sum() > 1 + len(column) // 100 for column in texts) > len(texts) / 2

    def _is_units(self, index: int) -> bool:
        texts = [text for text in self.grid.row(self.rows[index]) if text]
        return sum(bool(UNITS_CELL.fullmatch(text)) for text in texts) > len(texts) / 2

    def _is_names_among_numbers(self, index: int, alone: bool) -> bool:
        """A header may be mostly numbers (years, wavelengths, 0 1 2), or sit above columns of words alone."""
        texts = self.grid.row(self.rows[index])
        if not self.numeric.any():
            return not self._recurs(index)
        values = self.cells.values[self.numeric, index:]
        values = values[~np.isnan(values[:, 0])]
        steps = np.diff(values, axis=0)
        ordered = np.abs(np.sign(steps).sum(axis=0)) == len(steps)
        low, high = (
            np.fmin.reduce(values[:, 1:], axis=1, initial=np.inf),
            np.fmax.reduce(values[:, 1:], axis=1, initial=-np.inf),
        )
        apart = np.abs(values[:, 0] - (low + high) / 2) > 5 * (high - low)
        if len(values) >= 3 and values.shape[1] > 3 and ordered[0] and (apart & (values[:, 0] >= 100)).all():
            return True
        measured = ((values[:, 0] % 1 != 0) & ~apart).any() and not (ordered[0] and len(values) >= 5)
        named = (self.cells.styles[self.numeric, index] == WORD).any() and not measured
        if named and (alone or ordered[0]) and len(set(texts) - {""}) == self.filled[index]:
            return True
        dates = self.cells.styles[self.numeric, index:] == DATE
        if dates[:, 0].sum() > 1 and dates[:, 1:].sum() == 0 < dates.shape[1] - 1:
            return True
        if len(values) < 2 or values.shape[1] < 2:
            return False
        counting = (steps == 1).all(axis=0)
        years = (values >= 1900).all(axis=0) & (values <= 2100).all(axis=0) & (values % 1 == 0).all(axis=0)
        from_zero = counting & (values[0] == 0) & ("." not in "".join(texts))
        if len(values) == 2 and (values[:, 1:] % 1 == 0).all():
            from_zero[:] = False
        patterns: tuple[Any, ...] = (
            years & ordered,
            from_zero,
            ordered & (len(values) >= 8),
            (np.ptp(steps, axis=0) == 0) & ordered & (len(values) >= 5),
        )
        return any(pattern[0] and pattern[1:].mean() < 0.1 for pattern in patterns)


def tidy(text: str) -> str:
    """One spelling for texts that look the same: composed accents, single spaces, no terminal colour codes."""
    if text.isascii() and text.isprintable() and " " not in text:
        return text
    visible = text if text.isprintable() else re.sub(rf"{COLOUR_CODE}|[\x00\u200b\ufeff]", "", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def unique_names(written: list[str]) -> list[str]:
    """Blank names become "column 3", and repeats "x (2)"."""
    tidied = [tidy(name) for name in written]
    taken = set(tidied)
    repeats: dict[str, int] = {}
    names = []
    for index, name in enumerate(tidied):
        stem = name or f"column {index + 1}"
        if not name or name in repeats:
            name = stem
            while name in taken:
                repeats[stem] = repeats.get(stem, 1) + 1
                name = f"{stem} ({repeats[stem]})"
        repeats.setdefault(name, 1)
        taken.add(name)
        names.append(name)
    return names
