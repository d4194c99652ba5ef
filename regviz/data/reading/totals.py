"""Rows that sum up other rows, and would be fitted as huge outliers."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.blocks import matching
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
        if not matching(texts, f"{_TOTAL}|{_SUBTOTAL}|{_STATISTIC}").any():
            continue
        totals = texts.str.contains(_TOTAL).to_numpy() & kept
        named = texts.str.contains(_STATISTIC).to_numpy() & kept
        found |= texts.str.contains(_SUBTOTAL).to_numpy()
        if numeric[index]:
            found |= totals | named
            continue
        if totals.sum() == 1 and totals[[rows[0], *rows[-LAST_ROWS:]]].any():
            found |= totals & (not _is_a_level(body, texts, rows, int(totals.argmax())))
        if not named[rows[:-LAST_ROWS]].any():
            statistics |= named
    # A block of statistics at the foot counts once one of its rows is seen to be true.
    rows = np.flatnonzero(kept & ~found)
    end = len(rows)
    while end > 2 and statistics[rows[end - 1]]:
        end -= 1
    if any(_sums_up(body, rows[:end], row, mean=True) for row in rows[end:][:LAST_ROWS]):
        found[rows[end:]] = True
    elif len(rows) > 5:
        found[_unlabelled_totals(body, rows, numeric)] = True
    return found


def _is_a_level(body: Body, labels: pl.Series, rows: NDArray[np.intp], row: int) -> bool:
    """ "Total" beside "Partial": the other labels repeat, and the row's numbers are like any others."""
    others = rows[rows != row][:1000]
    if labels.gather(others).n_unique() > len(others) / 2 or _sums_up(body, rows[rows != row], row, mean=True):
        return False
    values = body.cells.values[:200]
    highest = np.fmax.reduce(values[:, others], axis=1)
    return bool((np.isnan(highest) | (values[:, row] <= highest)).all())


def _unlabelled_totals(body: Body, rows: NDArray[np.intp], numeric: NDArray[np.bool_]) -> list[int]:
    """A row of sums at the head or the foot, whatever it is called, and a row of means beside it."""

    def is_total(others: NDArray[np.intp], row: int) -> bool:
        # One sum may be chance, unless the cells beside it were left blank.
        cells = body.cells.values[numeric, row]
        alone = np.isnan(cells).sum() == len(cells) - 1 > 0
        return _sums_up(body, others, row, mean=False, least=1 if alone else 2)

    if is_total(rows[:-1], rows[-1]) and not _sums_up(body, rows[:-2], rows[-2], mean=False):  # or else it doubles
        return [rows[-1]]
    for total, mean in (rows[-2:], rows[:-3:-1]):
        if is_total(rows[:-2], total) and _sums_up(body, rows[:-2], mean, mean=True):
            return [total, mean]
    return [rows[0]] if _sums_up(body, rows[1:], rows[0], mean=False, least=2) else []


def _sums_up(body: Body, above: NDArray[np.intp], row: int, mean: bool, least: int = 1) -> bool:
    """Whether most numbers in `row`, and at least `least`, are the sum or the mean of those in the rows `above`."""
    columns = np.flatnonzero(np.nan_to_num(body.cells.values[:, row]))[:20]
    if not mean:
        # A glance at a few rows rules out most: a sum is seldom smaller than its parts.
        parts = np.fmax.reduce(np.abs(body.cells.values[np.ix_(columns, above[:100])]), axis=1)
        if len(above) > 100 and not (np.abs(body.cells.values[columns, row]) > parts).any():
            return False
    agreeing = 0
    for column in columns:
        values = body.cells.values[column].take(above)
        if (gaps := np.isnan(values)).any():
            values = values[~gaps]
        if np.count_nonzero(values) > (1 if mean else 3):
            with np.errstate(all="ignore"):
                summary = values.mean() if mean else values.sum()
                agreeing += bool(np.isclose(body.cells.values[column, row], summary, 1e-2 if mean else 1e-4, 0))
    return agreeing > len(columns) / 2 and agreeing >= least
