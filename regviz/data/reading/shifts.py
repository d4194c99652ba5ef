"""Rows whose cells may stand in the wrong columns, as after a lost separator."""

import numpy as np
from numpy.typing import NDArray

from regviz.data.reading.body import Body
from regviz.data.reading.cells import DATE, EMPTY, PLAIN, WORD
from regviz.data.reading.grid import Indices, Scan

HABIT = 3
"""With this many short rows, the program that wrote the file is taken to drop empty cells from the ends of rows."""


def blank_shifted_rows(
    body: Body, scan: Scan, counts: Indices, kept: NDArray[np.bool_], aligned: bool, skip: bool
) -> Indices:
    """Make missing every cell whose column is in doubt, name the rows in a note, and return them.

    `counts` has each column's cells by style, over all rows.
    """
    styles = body.cells.styles
    skipped = styles[:, ~kept]
    numbers = counts[:, DATE:].sum(axis=1) - (skipped >= DATE).sum(axis=1)
    words = counts[:, WORD] - (skipped == WORD).sum(axis=1)
    if not (numbers + words).any():
        return np.array([], np.intp)
    of_numbers, of_words = numbers > 4 * words, words > 4 * numbers
    width = int(np.flatnonzero(numbers + words)[-1]) + 1
    word_for_number = (styles[of_numbers & (words > 0)] == WORD).any(axis=0)
    number_for_word = (styles[of_words] >= PLAIN).any(axis=0)
    short = kept & (scan.fields < width)

    # A spreadsheet pads a shifted row to full width; its last word then stands just left of its column.
    last = np.clip(scan.reach, 1, width) - 1
    stranded = (styles[last, np.arange(len(last))] == WORD) & of_numbers[last] & np.append(of_words, False)[last + 1]
    shifted = kept & (stranded | (word_for_number & number_for_word) | (short & (word_for_number | number_for_word)))
    shifted &= short | _has_misplaced_level(body, np.flatnonzero(shifted & ~short), of_numbers, of_words, len(kept))

    if (rows := np.flatnonzero(short & ~shifted)).size:
        fits_own, fits_later = _where_last_cells_fit(body, scan, rows, kept & ~short, width)
        habit = not aligned and len(rows) >= HABIT
        doubtful = fits_later & ~fits_own if habit else fits_later | ~fits_own
        if habit and doubtful.mean() > 0.5:
            doubtful[:] = True
        shifted[rows[doubtful]] = True
        if (padded := rows[~doubtful]).size:
            body.notes.append(f"Too few fields on {body.place(padded)}: the last columns were read as missing there.")

    rows = np.flatnonzero(shifted)
    for row in rows.tolist():
        body.cells.erase(np.s_[_first_doubtful_column(body, row, of_numbers) :, row])
    if rows.size:
        outcome = "such rows were skipped" if skip else "the cells in doubt were read as missing"
        body.notes.insert(0, f"Check {body.place(rows)}: a field is lacking or out of place, so {outcome}.")
    return rows


def _has_misplaced_level(
    body: Body, rows: Indices, of_numbers: NDArray[np.bool_], of_words: NDArray[np.bool_], total: int
) -> NDArray[np.bool_]:
    """Which of `rows` hold, in a number column, a word that belongs to a column of words next to it."""
    found = np.zeros(total, bool)
    for column in np.flatnonzero(of_numbers & (body.cells.styles[:, rows] == WORD).any(axis=1)).tolist():
        for beside in (column - 1, column + 1):
            if beside in body.texts and of_words[beside]:
                known = body.texts[column].gather(rows).is_in(body.texts[beside].implode()).to_numpy()
                displaced = body.cells.styles[beside, rows]
                found[rows] |= (body.cells.styles[column, rows] == WORD) & (
                    (displaced >= PLAIN) | (known & (displaced == EMPTY))
                )
    return found


def _where_last_cells_fit(
    body: Body, scan: Scan, rows: Indices, whole: NDArray[np.bool_], width: int
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Whether each short row's last cell could belong to its own column, and whether to a later one.

    A field lost anywhere in the row would have pulled that cell to the left.
    """
    last = scan.reach[rows] - 1
    values, styles = body.cells.values[last, rows], body.cells.styles[last, rows]
    fits_own, fits_later = np.zeros(len(rows), bool), np.zeros(len(rows), bool)
    for column in range(int(last.min()), width):
        seen = body.cells.values[column, whole]
        seen = seen[~np.isnan(seen)]
        fits = np.isin(styles, body.cells.styles[column, whole]) & (styles < PLAIN)
        if seen.size:
            slack = seen.max() / 2 - seen.min() / 2
            fits |= (values >= seen.min() - slack) & (values <= seen.max() + slack)
        fits_own |= (fits | (styles < WORD)) & (last == column)
        fits_later |= fits & (last < column)
    return fits_own, fits_later


def _first_doubtful_column(body: Body, row: int, of_numbers: NDArray[np.bool_]) -> int:
    """Two numbers in one cell show where the separator was lost. Otherwise it could have been anywhere."""
    for column in np.flatnonzero(of_numbers & (body.cells.styles[:, row] == WORD))[:1]:
        parts = body.texts[column][int(row)].split()
        if len(parts) == 2 and all(part.lstrip("-").replace(".", "").isdigit() for part in parts):
            return int(column)
    return 0
