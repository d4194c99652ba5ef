"""Whether a row's numbers are figures computed from other rows, and how unlikely that is to be chance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regviz.data.reading.body import Body
from regviz.data.reading.grid import Indices

Floats = NDArray[np.float64]
COLUMNS = 8
MOST_DIGITS = 3.0
CONVINCING = 2.5
"""Agreement in this many digits happens by chance about once in 300 times."""


class Agreement(NamedTuple):
    """For each row: whether about half of its weight agrees, whether all of it does, and in how many digits."""

    most: NDArray[np.bool_]
    every: NDArray[np.bool_]
    digits: Floats


def number_columns(body: Body, rows: Indices) -> Indices:
    """A few columns in which `rows` have numbers. The last ones, since labels and codes come first."""
    return np.flatnonzero(np.nan_to_num(body.cells.values[:, rows[:50]]).any(axis=1))[-COLUMNS:]


def last_digit(values: Floats) -> Floats:
    """The place of each number's last decimal, such as 0.01 for 2.75 and 1 for 300."""
    places = np.full(values.shape, 1e-9)
    for decimals in range(8, -1, -1):
        places[np.abs(values.round(decimals) - values) <= 1e-13 * np.abs(values)] = 10.0**-decimals
    return places


def sum_tolerance(cells: Floats, parts: Floats | Indices) -> Floats:
    """The parts may have been rounded after they were added up."""
    return np.minimum(last_digit(cells) * np.sqrt(parts), 0.02 * np.abs(cells)) + 1e-9 * np.abs(cells)


def rounding(cells: Floats) -> Floats:
    return 0.75 * last_digit(cells) + 1e-9 * np.abs(cells)


@np.errstate(all="ignore")
def agreement(cells: Floats, errors: Floats, sample: Floats, neutral: NDArray[np.bool_] | bool = False) -> Agreement:
    """`cells` are (columns, rows), `errors` are infinite where a cell is not the figure, and `sample` has rows of data.

    A cell weighs the digits that tell it from the others in its column, so a 0 among zeros and ones weighs nothing.
    """
    low, high = (each.reduce(sample, axis=1, keepdims=True) for each in (np.fmin, np.fmax))
    agrees, counted = np.isfinite(errors), ~np.isnan(cells) & ~np.asarray(neutral)
    blur = np.maximum(last_digit(cells), np.where(agrees, 2 * errors, 0))
    span = np.fmax(high, cells) - np.fmin(low, cells)
    odds = np.minimum(span / blur, _rarity(cells, sample))
    weights = np.where(counted, np.nan_to_num(np.log10(odds)).clip(0, MOST_DIGITS), 0)
    digits, every = (weights * agrees).sum(axis=0), (agrees | ~counted).all(axis=0) & (agrees.any(axis=0))
    return Agreement(every | ((digits >= 0.4 * weights.sum(axis=0)) & (digits > CONVINCING / 2)), every, digits)


def _rarity(cells: Floats, sample: Floats) -> Floats:
    """One in how many of its column's values equal each cell. A single one may be the cell itself, or its only part."""
    ordered = np.sort(sample[:, :: 1 + sample.shape[1] // 1000], axis=1)
    equal = np.zeros(cells.shape)
    for index, column in enumerate(ordered):
        equal[index] = column.searchsorted(cells[index], "right") - column.searchsorted(cells[index])
    return np.where(equal > 1, (~np.isnan(ordered)).sum(axis=1, keepdims=True) / equal, np.inf)


def error_within(cells: Floats, figures: Floats, tolerance: Floats) -> Floats:
    errors = np.abs(cells - figures)
    return np.where(errors <= tolerance, errors, np.inf)


def running_sums(body: Body, columns: Indices, rows: Indices, stops: Indices) -> tuple[Floats, Floats]:
    """The sum and the count of the numbers in `rows[:stop]`, as (columns, stops)."""
    starts, position = np.unique(np.append(0, stops), return_inverse=True)
    starts = starts[starts < len(rows)]
    sums, counts = np.zeros((2, len(columns), len(starts) + 1))
    unbroken = rows[-1] - rows[0] == len(rows) - 1
    for index, column in enumerate(columns):
        values = body.cells.values[column, slice(rows[0], rows[-1] + 1) if unbroken else rows]
        sums[index, 1:], counts[index, 1:] = np.add.reduceat(values, starts), np.diff(starts, append=len(rows))
        if np.isnan(sums[index]).any():
            gaps = np.isnan(values)
            sums[index, 1:] = np.add.reduceat(np.where(gaps, 0, values), starts)
            counts[index, 1:] -= np.add.reduceat(gaps, starts, dtype=np.intp)
    return sums.cumsum(axis=1)[:, position[1:]], counts.cumsum(axis=1)[:, position[1:]]


def sample_of(body: Body, columns: Indices, rows: Indices) -> Floats:
    return body.cells.values[np.ix_(columns, rows[:: 1 + len(rows) // 500])]
