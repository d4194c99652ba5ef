"""Rows that sum up other rows, and would be fitted as huge outliers."""

import numpy as np
from numpy.typing import NDArray

from regviz.data.reading.body import Body

_TOTAL = (
    r"(?i)^(?:(?:grand |sub-? ?)?(?:totals?|totaal|totale|totaux)|sum|summe|suma|somme|gesamt|итого|合计|合計)\s*:?$"
)
_SUBTOTAL = r"(?i)^(?:sub-? ?|grand )totals?\b"
_STATISTIC = r"(?i)^(?:mean|average|avg|median|min(?:imum)?|max(?:imum)?|sd|st\.? ?dev|std|count|mittelwert)\.?:?$"
LAST_ROWS = 8
LABEL_COLUMNS = 12


def total_rows(body: Body, numeric: NDArray[np.bool_], kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A label alone is not enough where it could be a category, as "Average" is among ratings."""
    found = np.zeros(len(kept), bool)
    rows = np.flatnonzero(kept)
    if len(rows) < 3:
        return found
    statistics = np.zeros(len(kept), bool)
    for index, texts in list(body.texts.items())[:LABEL_COLUMNS]:
        if not texts.str.contains(f"{_TOTAL}|{_SUBTOTAL}|{_STATISTIC}").any():
            continue
        totals = texts.str.contains(_TOTAL).to_numpy() & kept
        named = texts.str.contains(_STATISTIC).to_numpy() & kept
        found |= texts.str.contains(_SUBTOTAL).to_numpy()
        if numeric[index]:
            found |= totals | named
            continue
        if totals.sum() == 1 and totals[[rows[0], *rows[-LAST_ROWS:]]].any():
            found |= totals
        if not named[rows[:-LAST_ROWS]].any():
            statistics |= named
    # A block of statistics at the foot counts once one of its rows is seen to be true.
    rows = np.flatnonzero(kept & ~found)
    end = len(rows)
    while end > 2 and statistics[rows[end - 1]]:
        end -= 1
    if any(_sums_up(body, rows[:end], row, mean=True) for row in rows[end:][:LAST_ROWS]):
        found[rows[end:]] = True
    elif len(rows) > 5 and _sums_up(body, rows[:-1], rows[-1], mean=False):
        found[rows[-1]] = True
    return found


def _sums_up(body: Body, above: NDArray[np.intp], row: int, mean: bool) -> bool:
    """Whether most numbers in `row` are the sum, or the mean, of those above them."""
    columns = np.flatnonzero(np.nan_to_num(body.cells.values[:, row]))[:20]
    agreeing = 0
    for column in columns:
        values = body.cells.values[column, above]
        values = values[~np.isnan(values)]
        if np.count_nonzero(values) > (1 if mean else 3):
            with np.errstate(all="ignore"):
                summary = values.mean() if mean else values.sum()
                agreeing += bool(np.isclose(body.cells.values[column, row], summary, 1e-2 if mean else 1e-4, 0))
    return agreeing > len(columns) / 2 and (mean or agreeing > 1)
