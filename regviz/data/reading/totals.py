"""Rows that sum up other rows, and would be fitted as huge outliers."""

import numpy as np
from numpy.typing import NDArray

from regviz.data.reading import arithmetic
from regviz.data.reading.arithmetic import CONVINCING
from regviz.data.reading.blocks import matching
from regviz.data.reading.body import Body
from regviz.data.reading.cells import DATE, EMPTY, WORD
from regviz.data.reading.subtotals import LABEL_COLUMNS, subtotal_rows

_TOTAL = (
    r"(?i)^(?:(?:grand |sub-? ?)?(?:totals?|totaal|totale|totaux)|sum|summe|suma|somme|gesamt|итого|合计|合計)\s*:?$"
)
_SUBTOTAL = r"(?i)^(?:sub-? ?|grand )totals?\b"
_STATISTIC = r"(?i)^(?:mean|average|avg|median|min(?:imum)?|max(?:imum)?|sd|st\.? ?dev|std|count|mittelwert)\.?:?$"
LAST_ROWS = 8
FEW_CASES = 12
PROOF = 2 * CONVINCING
"""The digits of evidence that it takes to skip rows whose labels say nothing."""


def total_rows(body: Body, numeric: NDArray[np.bool_], kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A label alone is not enough where it could be a category, as "Average" is among ratings."""
    found = subtotal_rows(body, kept)
    rows = np.flatnonzero(kept & ~found)
    if len(rows) < 3:
        return found
    statistics = np.zeros(len(kept), bool)
    for index, texts in list(body.texts.items())[:LABEL_COLUMNS]:
        if not matching(texts, f"{_TOTAL}|{_SUBTOTAL}|{_STATISTIC}").any():
            continue
        totals = texts.str.contains(_TOTAL).to_numpy() & kept & ~found
        named = texts.str.contains(_STATISTIC).to_numpy() & kept
        found |= texts.str.contains(_SUBTOTAL).to_numpy()
        if numeric[index]:
            found |= totals | named
            continue
        if totals.sum() == 1 and totals[[rows[0], *rows[-LAST_ROWS:]]].any():
            found |= totals & _stands_apart(body, rows, int(totals.argmax()))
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
        block, digits = _statistics_at_an_end(body, rows)
        found[block] = digits >= PROOF
        found[_unlabelled_totals(body, rows[~found[rows]], numeric)] = True
        if not found[block].all():
            body.notes.append(f"Check {body.place(np.sort(block))}: kept as data, but like a sum or mean of the rest.")
    return found


def totals_among_cases(body: Body, numeric: NDArray[np.bool_], kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For a file to predict for. A few rows are typed to ask "what if", and the average case is among them."""
    found = total_rows(body, numeric, kept)
    if kept.sum() > FEW_CASES:
        return found
    labels = [texts.str.contains(f"{_TOTAL}|{_SUBTOTAL}").to_numpy() for texts in body.texts.values()]
    return found & np.any(labels, axis=0)


def _stands_apart(body: Body, rows: NDArray[np.intp], row: int) -> bool:
    """Whether a "Total" that may not add up is still unlike the rows of data, as a company of that name is not."""
    others = rows[rows != row]
    after_gap = row > rows[0] and (np.diff(body.lines[rows[rows <= row][-4:]]) > 1).tolist() == [False, False, True]
    if after_gap or _lack_a_cell(body, np.array([row]), others[:1000]):
        return True
    columns = arithmetic.number_columns(body, np.array([row]))
    cells, sample = body.cells.values[columns, row], arithmetic.sample_of(body, columns, others)
    # It may cover rows that are not listed, or hold rates beside its sums.
    sums = arithmetic.running_sums(body, columns, others, np.array([len(others)]))[0][:, 0]
    towers = (cells >= 0.9 * sums) & (cells > 1.5 * np.fmax.reduce(np.abs(sample), axis=1))
    return bool(towers.any()) or any(_sums_up(body, others, row, mean) for mean in (False, True))


def _lack_a_cell(body: Body, rows: NDArray[np.intp], others: NDArray[np.intp]) -> bool:
    always_filled = (body.cells.styles[:200, others] != EMPTY).all(axis=1)
    return bool((body.cells.styles[:200, rows][always_filled] == EMPTY).all(axis=1).any())


def _oddness(body: Body, columns: NDArray[np.intp], block: NDArray[np.intp], data: NDArray[np.intp]) -> float:
    """Digits of evidence in a block's looks: blanks that the data lacks, more decimals, or far larger numbers."""
    data = data[:: 1 + len(data) // 500]
    cells, sample = (body.cells.values[np.ix_(columns, rows)] for rows in (block, data))
    finer = arithmetic.last_digit(cells) < np.fmin.reduce(arithmetic.last_digit(np.nan_to_num(sample)), axis=1)[:, None]
    larger = np.abs(cells) > 2 * np.fmax.reduce(np.abs(sample), axis=1)[:, None]
    signs = _lack_a_cell(body, block, data) + int((finer & ~np.isnan(cells)).any()) + int(larger.any())
    return signs * max(1.5, float(np.log10(len(data))))


@np.errstate(all="ignore")
def _statistics_at_an_end(body: Body, rows: NDArray[np.intp]) -> tuple[NDArray[np.intp], float]:
    """A block of means, standard deviations and the like at the foot or the head, and the digits of evidence for it.

    Short of `PROOF`, the block is only worth a note.
    """
    doubtful = rows[:0], 0.0
    sizes = np.arange(min(LAST_ROWS, len(rows) - 4), 0, -1)
    columns = arithmetic.number_columns(body, rows[-LAST_ROWS:])
    stops = np.concatenate([sizes, len(rows) - sizes, [len(rows)]])
    sums, counts = arithmetic.running_sums(body, columns, rows, stops)
    sample = arithmetic.sample_of(body, columns, rows[sizes[0] : -sizes[0]] if len(rows) > 50 else rows)
    for index, size in enumerate(sizes):
        foot = [each[:, [len(sizes) + index]] for each in (sums, counts)]
        head = [each[:, [-1]] - each[:, [index]] for each in (sums, counts)]
        for ordered, (total, parts) in ((rows, foot), (rows[::-1], head)):
            block, data = ordered[-size:], ordered[:-size]
            cells = body.cells.values[np.ix_(columns, block)]
            gaps = np.abs(np.diff(body.lines[np.append(data[-20:], block[0])])) > 1
            apart = gaps[-1] and not gaps[:-1].any()
            # Sums and means are cheap, and the other figures are computed only when one of those is there.
            errors = arithmetic.error_within(cells, np.stack([total, total / parts]), arithmetic.rounding(cells))
            glance = arithmetic.agreement(cells, errors.min(axis=0), sample)
            if not (apart or glance.most.any()):
                continue
            # A named row may hold a mean that was filled in, so its looks count only beyond a blank line.
            suspect = apart or (size == 1 and not np.isin(body.cells.styles[:, block], (WORD, DATE)).any())
            odd = _oddness(body, columns, block, data) if suspect else 0.0
            if not apart and (glance.most * glance.digits).max() + odd < CONVINCING:
                continue
            footer = apart and odd > 0  # A blank line alone proves nothing about rows that look like the rest.
            if digits := _digits_as_statistics(cells, body.cells.values[np.ix_(columns, data)], footer):
                digits += max(odd, CONVINCING * footer)
            if digits >= PROOF:
                return block, digits
            if suspect and digits >= max(CONVINCING, doubtful[1]):
                doubtful = block, digits
    return doubtful


def _digits_as_statistics(cells: NDArray[np.float64], data: NDArray[np.float64], footer: bool) -> float:
    """In how many digits the rows of `cells` are statistics of `data`, or 0. Both are (columns, rows).

    A `footer` may hold other figures too.
    """
    usable = (~np.isnan(data)).sum(axis=1) > 1
    if not usable.any():
        return 0.0
    cells, data = cells[usable], data[usable]
    count, sd, mean = (~np.isnan(data)).sum(axis=1), np.nanstd(data, axis=1, ddof=1), np.nanmean(data, axis=1)
    computed = [mean, mean * count, sd, sd**2, sd / np.sqrt(count), np.nanstd(data, axis=1)]
    low, *quartiles, high = np.nanquantile(data, [0, 0.25, 0.5, 0.75, 1], axis=1)
    centre_point = (cells == (low + high)[:, None] / 2) & (cells == mean[:, None])  # a run of a designed experiment
    figures = np.array([*computed, count, low, *quartiles, high])
    errors = arithmetic.error_within(cells, figures[..., None], arithmetic.rounding(cells))
    results = [arithmetic.agreement(cells, each, data, centre_point) for each in errors]
    sound = np.array([result.most if footer else result.every for result in results])
    sound &= np.isfinite(errors).sum(axis=1) > (~np.isnan(cells)).sum(axis=0) / 2
    proof = sound * [result.digits for result in results]
    proof[proof <= 1] = 0  # With so many figures to try, any row agrees a little with one.
    if not (proof[:2].any() and proof[:, 0].any()):
        return 0.0
    # A row of data may well hold the least or the middle values, or a row number, so those prove nothing.
    # Each row and each of the other figures counts once.
    digits = min(proof[: len(computed)].max(axis=axis).sum() for axis in (0, 1))
    return float(digits) if sound.any(axis=0).mean() >= (0.5 if footer else 1) else 0.0


def _unlabelled_totals(body: Body, rows: NDArray[np.intp], numeric: NDArray[np.bool_]) -> list[int]:
    """A row of sums at the head or the foot, whatever it is called, and a row of means beside it."""

    def is_total(others: NDArray[np.intp], row: int) -> bool:
        # One sum may be chance, unless the cells beside it were left blank.
        cells = body.cells.values[numeric, row]
        alone = np.isnan(cells).sum() == len(cells) - 1 > 0
        return _sums_up(body, others, row, mean=False, least=1 if alone else 2)

    if len(rows) <= 5:
        return []
    if is_total(rows[:-1], rows[-1]) and not _sums_up(body, rows[:-2], rows[-2], mean=False):  # or else it doubles
        return [rows[-1]]
    for total, mean in (rows[-2:], rows[:-3:-1]):
        if is_total(rows[:-2], total) and _sums_up(body, rows[:-2], mean, mean=True):
            return [total, mean]
    return [rows[0]] if _sums_up(body, rows[1:], rows[0], mean=False, least=2) else []


@np.errstate(all="ignore")
def _sums_up(body: Body, above: NDArray[np.intp], row: int, mean: bool, least: int = 1) -> bool:
    """Whether most numbers in `row`, and at least `least`, are the sum or the mean of those in the rows `above`."""
    columns = np.flatnonzero(np.nan_to_num(body.cells.values[:, row]))[:20]
    if not mean:
        # A glance at a few rows rules out most: a sum is seldom smaller than its parts.
        parts = np.fmax.reduce(np.abs(body.cells.values[np.ix_(columns, above[:100])]), axis=1)
        if len(above) > 100 and not (np.abs(body.cells.values[columns, row]) > parts).any():
            return False
    agreeing = constant = 0
    for column in columns:
        values, cell = body.cells.values[column].take(above), body.cells.values[column, [row]]
        if (gaps := np.isnan(values)).any():
            values = values[~gaps]
        if np.count_nonzero(values) <= (1 if mean else 3):
            continue
        if not mean:
            agreeing += bool(np.isclose(cell[0], values.sum(), 1e-4, 0))
        elif (values == cell).all():
            constant += 1
        else:  # Any year or ID is within 1% of the mean, so the spread counts too.
            near = max(0.1 * values.std(), arithmetic.rounding(cell)[0])
            agreeing += bool(abs(cell[0] - values.mean()) <= min(near, 0.01 * abs(values.mean())))
    return agreeing > (len(columns) - constant) / 2 and agreeing >= least
