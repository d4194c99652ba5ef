"""The ends of a scale of whole numbers that stand for everything beyond them: 5+, 5 or more, <18."""

import numpy as np
from numpy.typing import NDArray

from regviz.data.reading.body import Body
from regviz.data.reading.cells import BOUND, PLAIN, WORD
from regviz.data.reading.grid import Indices

_NUMBER, _UNIT = r"\d{1,9}", r"(?: ?[^\W\d_]+)?"
# Each form, the way in which it is open, and the step from its number to the first value that it covers.
_FORMS = (
    (rf"(?:>=|=>|≥|at least) ?{_NUMBER}", 1, 0),
    (
        rf"{_NUMBER}{_UNIT} ?(?:\+|plus|(?:or|and|&) (?:more|over|above|up|older|higher|greater)|oder mehr|ou plus)",
        1,
        0,
    ),
    (rf"(?:>|over|above|(?:more|greater) than) ?{_NUMBER}", 1, 1),
    (rf"(?:<=|≤|at most|up to) ?{_NUMBER}", -1, 0),
    (rf"{_NUMBER}{_UNIT} (?:or|and|&) (?:less|fewer|under|below|younger|lower)", -1, 0),
    (rf"(?:<|under|below|(?:less|fewer) than) ?{_NUMBER}", -1, -1),
)
OPEN_END = rf"(?i)^(?:{'|'.join(form for form, _, _ in _FORMS)}){_UNIT}$"


def read_open_ends(body: Body, index: int, distinct: NDArray[np.float64]) -> Indices:
    """Give each open end the nearest value that it covers, and return their rows.

    `distinct` has the column's numbers in order. An open end lies at their edge, or beyond it.
    """
    values, styles, _ = body.cells.at(index)
    rows = np.flatnonzero((styles == WORD) | (styles == BOUND))
    if (distinct % 1).any():
        return rows[:0]
    rows = rows[body.texts[index].gather(rows).str.contains(OPEN_END).to_numpy()]
    if not rows.size:
        return rows
    texts = body.texts[index].gather(rows)
    written = texts.str.extract(rf"({_NUMBER})").cast(float).to_numpy()
    for form, way, step in _FORMS:
        found = texts.str.contains(rf"(?i)^(?:{form}){_UNIT}$").to_numpy()
        found = found & (way * (written + step) >= (way * distinct).max(initial=-np.inf))
        values[rows[found]], styles[rows[found]] = written[found] + step, PLAIN
    return rows[styles[rows] == PLAIN]
