"""Rows that sum up a group of their neighbours, as in a pivot table or a report."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading import arithmetic
from regviz.data.reading.arithmetic import CONVINCING, Floats
from regviz.data.reading.blocks import matching
from regviz.data.reading.body import Body
from regviz.data.reading.cells import EMPTY, WORD
from regviz.data.reading.grid import Indices

Mask = NDArray[np.bool_]
_WORDS = (
    "(?:sub-? ?|sous-|grand )?(?:totals?|totaal|totale|totaux)|sum|suma|somme|(?:zwischen)?summe|(?:ins)?gesamt"
    "|(?:gesamt)?ergebnis|all|overall|mean|average|avg|mittelwert|moyenne|итого?|всего|合计|合計|小计|小計|汇总|集計"
)
_BEGINS, _ENDS = rf"(?i)^\W?({_WORDS})(?:[ :(_.-]|$)", rf"(?i)(?:^|[ (_-])({_WORDS})[:).]?$"
_ANYWHERE = f"{_BEGINS}|{_ENDS}"
END_ROWS = 1000
LABEL_COLUMNS = 12
LABEL_BYTES = 80
FAMILIES = 6
GLANCE = 60
"""A label is taken for a level if this many of its first rows don't add up."""
GROUPS_SPANNED = 40
DEPTH = 3
LONGEST_UNLABELLED_GROUP = 5000


def subtotal_rows(body: Body, kept: Mask) -> Mask:
    """No row is found by its label alone, since "Total" may be a company, or a level beside "Partial"."""
    left = kept.copy()
    families = _families(body, kept)
    # A real row with such a label would spoil its group's sum, so each family is also tried alone.
    for chosen in [families, *([family] for family in families), families] if len(families) > 1 else [families]:
        if chosen := [family[left[family]] for family in chosen if left[family].any()]:
            left[_labelled(body, np.flatnonzero(left), chosen)] = False
    for depth in range(DEPTH, 0, -1):
        left[_unlabelled(body, np.flatnonzero(left), depth)] = False
    return kept & ~left


def fill_group_labels(body: Body, subtotals: Indices, kept: Mask) -> None:
    """A pivot table names each group only in its first row."""
    rows = np.flatnonzero(kept)
    starts = np.diff(np.searchsorted(subtotals, rows), prepend=-1) > 0
    if starts.sum() < 2:
        return
    for column in range(min(LABEL_COLUMNS, len(body.names))):
        styles = body.cells.styles[column]
        named = styles[rows] != EMPTY
        if named.all() or not named[0] or (named & ~starts).any() or not (styles == WORD).any():
            return
        source = np.arange(len(kept))
        source[rows] = np.maximum.accumulate(rows * named)
        body.cells.put(column, body.cells.at((column, source)))
        body.texts[column] = body.texts[column].gather(source)


def _families(body: Body, kept: Mask) -> list[Indices]:
    """Rows by the form of their label: "East Total" and "West Total" are one family, and "Total" another."""
    families: list[Indices] = []
    for texts in list(body.texts.values())[:LABEL_COLUMNS]:
        # The first group or the last has its subtotal near an end, and in a long table most rows are not subtotals.
        share = pl.concat([texts.head(END_ROWS), texts.tail(END_ROWS)]).str.contains(_ANYWHERE).to_numpy().mean()
        if share == 0 or (share > 0.45 and len(texts) > 50 * END_ROWS):
            continue
        short = kept & (texts.str.len_bytes() <= LABEL_BYTES).to_numpy()
        rows = np.flatnonzero(short & (matching(texts, _BEGINS) | matching(texts, _ENDS)))
        labels = texts.gather(rows).str.to_lowercase()
        forms = pl.DataFrame({"begins": labels.str.extract(_BEGINS), "ends": labels.str.extract(_ENDS), "row": rows})
        families += [part["row"].to_numpy() for part in forms.partition_by("begins", "ends")]
    return sorted(families, key=len, reverse=True)[:FAMILIES]


def _labelled(body: Body, rows: Indices, families: list[Indices]) -> Indices:
    """The rows that add up, of each family in which most do."""
    marked = np.zeros(len(body.lines), bool)
    marked[np.concatenate(families)] = True
    candidates = np.flatnonzero(marked)
    if len(candidates) > GLANCE:
        end = candidates[GLANCE]
        if not _labelled(body, rows[rows < end], [family[family < end] for family in families]).size:
            return candidates[:0]
    data, columns = rows[~marked[rows]], arithmetic.number_columns(body, candidates)
    if len(data) < 2 or not columns.size:
        return candidates[:0]
    found = [candidates[:0]]
    for agrees, digits in _against_runs(body, columns, data, candidates):
        for family in families:
            members = np.searchsorted(candidates, family)
            sound = members[agrees[members]]
            if len(sound) >= 0.6 * len(members) and digits[sound].sum() >= CONVINCING + (len(sound) - 1) / 2:
                found.append(candidates[sound])
    return np.concatenate(found)


@np.errstate(all="ignore")
def _against_runs(body: Body, columns: Indices, data: Indices, candidates: Indices) -> list[tuple[Mask, Floats]]:
    """Whether each candidate is the sum or the mean of a run of `data` above it, and in how many digits; then below.

    A run ends at the next candidate or, where groups are nested, at a later one.
    """
    stops = np.concatenate([[0], np.searchsorted(data, candidates), [len(data)]])
    sums, counts = arithmetic.running_sums(body, columns, data, stops)
    cells, sample = body.cells.values[np.ix_(columns, candidates)], arithmetic.sample_of(body, columns, data)
    unvarying = (cells == cells[:, :1]).all(axis=1, keepdims=True) & (len(candidates) > 2)  # 30 after each 10, 20
    results = []
    for direction in (-1, 1):
        agrees, digits = np.zeros(len(candidates), bool), np.zeros(len(candidates))
        for span in (*range(1, min(GROUPS_SPANNED, len(candidates))), len(candidates)):
            own = np.flatnonzero(~agrees) + 1
            other = (own + direction * span).clip(0, len(stops) - 1)
            total, parts = (direction * (each[:, other] - each[:, own]) for each in (sums, counts))
            values = cells[:, own - 1]
            as_sum = arithmetic.error_within(values, total, arithmetic.sum_tolerance(values, parts))
            as_mean = arithmetic.error_within(values, total / parts, arithmetic.rounding(values))
            errors = np.where(parts > 0, np.minimum(as_sum, as_mean), np.inf)
            # A year or an ID that the group shares says nothing either way.
            beside = data[(stops[own] - (direction < 0)).clip(0, len(data) - 1)]
            shared = np.isfinite(as_mean) & (values == body.cells.values[np.ix_(columns, beside)])
            result = arithmetic.agreement(values, errors, sample, shared | (unvarying & (parts <= 2)))
            # Many runs are tried, so the longer ones must do better than chance by more.
            sound = result.most & ((span == 1) | (result.digits >= CONVINCING))
            sound &= (span == 1) | np.isfinite(as_sum).any(axis=0) | (result.every & (result.digits > 4))
            agrees[own[sound] - 1], digits[own[sound] - 1] = True, result.digits[sound]
            if not agrees.any() and span >= DEPTH:
                break
        results.append((agrees, digits))
    return results


def _unlabelled(body: Body, rows: Indices, depth: int) -> Indices:
    """Sums with no telling label count only if their groups make up the whole table, but for a grand total.

    Where groups are nested `depth` deep, the rows within one add up to `depth` times its sum.
    """
    if len(rows) < 6:
        return rows[:0]
    columns = arithmetic.number_columns(body, rows)
    for ordered in (rows, rows[:-1], rows[1:], rows[::-1], rows[-2::-1], rows[:0:-1]) if columns.size else ():
        heads: list[int] = []
        start, digits = 0, 0.0
        while start < len(ordered) and (group := _group_below(body, columns, ordered[start:], depth)):
            heads.append(start)
            start, digits = start + group[0] + 1, digits + group[1]
            if len(heads) == GLANCE and not _are_telling(body, columns, ordered[heads], start, digits):
                break
        if start == len(ordered) and _are_telling(body, columns, ordered[heads], start, digits):
            return ordered[heads]
    return rows[:0]


def _are_telling(body: Body, columns: Indices, heads: Indices, rows: int, digits: float) -> bool:
    """Rows that come in equal pairs, or that count 1, 2, 3 again and again, add up too."""
    distinct = np.unique(np.nan_to_num(body.cells.values[np.ix_(columns, heads)]), axis=1).shape[1]
    return distinct >= min(len(heads), 3) and 2 <= len(heads) <= rows / 3 and digits >= 2 * CONVINCING + len(heads)


def _group_below(body: Body, columns: Indices, rows: Indices, depth: int) -> tuple[int, float] | None:
    """How many rows after the first add up to it, and in how many digits."""
    cells = body.cells.values[columns, rows[0]][:, None]
    for reach in (GLANCE, LONGEST_UNLABELLED_GROUP):
        below = body.cells.values[np.ix_(columns, rows[1 : reach + 1])]
        totals = np.nancumsum(below, axis=1) / depth
        errors = arithmetic.error_within(cells, totals, arithmetic.sum_tolerance(cells, np.arange(totals.shape[1]) + 1))
        votes = (np.isfinite(errors) & (cells != 0)).sum(axis=0)
        if votes.any() and votes.max() >= np.count_nonzero(np.nan_to_num(cells)) / 2:
            last = np.flatnonzero(votes == votes.max())[0]
            while last + 1 < len(votes) and (totals[:, last + 1] == totals[:, last]).all():
                last += 1  # rows of zeros
            result = arithmetic.agreement(cells, errors[:, [last]], below[:, : last + 1])
            # The mean of three rows is a third of their sum too, so nested groups must really be there.
            if result.most[0] and (depth == 1 or _group_below(body, columns, rows[1 : last + 2], depth - 1)):
                return int(last) + 1, float(result.digits[0])
        if not totals.size or (np.abs(totals[:, -1:]) > np.abs(cells)).mean() > 0.5:
            break
    return None
