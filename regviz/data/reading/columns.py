"""From classified cells to columns, each of one kind."""

import math
from typing import NamedTuple, cast

import numpy as np
import polars as pl
from msgspec.structs import replace
from numpy.typing import NDArray

from regviz.data import roles
from regviz.data.limits import MAX_LEVELS
from regviz.data.options import ReadOptions
from regviz.data.reading.blocks import in_blocks
from regviz.data.reading.body import Body
from regviz.data.reading.cells import MISSING, PLAIN, SIGNS, VAGUE, WORD, classify, trimmed
from regviz.data.reading.decimals import settle_decimals
from regviz.data.reading.header import tidy, unique_names
from regviz.data.reading.kinds import STRAYS, guess_kind, strays_of
from regviz.data.reading.levels import encode_levels
from regviz.data.table import Column, Kind, counted, format_number, listed, no_such_column, quoted
from regviz.engine.progress import portion
from regviz.errors import InputError, Progress

USUAL_MISSING_CODES = (-99999, -9999, -999, -200, -99, 999, 9999, 99999)


class _Summaries(NamedTuple):
    """Of each column. A sum is NaN if a value is, and the others only if all values are."""

    lows: list[float]
    highs: list[float]
    sums: list[float]

    @classmethod
    def of(cls, values: NDArray[np.float64], progress: Progress) -> "_Summaries":
        @np.errstate(over="ignore", invalid="ignore")
        def summarise(block: slice) -> NDArray[np.float64]:
            return np.array([each.reduce(values[block], axis=1) for each in (np.fmin, np.fmax, np.add)])

        return cls(*np.hstack([*in_blocks(summarise, len(values), values.shape[1], progress)]).tolist())


def make_columns(
    body: Body, file: str, options: ReadOptions, separator: str | None, known: dict[int, Column], progress: Progress
) -> tuple[tuple[Column, ...], str | None, frozenset[str]]:
    """The columns, less those with neither a name nor a value, and `settle_decimals`' marks. Adds to `body.notes`.

    `known` are categories from another table. Their cells are levels as they stand, whatever their neighbours are.
    """
    names = unique_names(body.names)
    chosen = {tidy(name): kind for name, kind in options.kinds}
    for name in chosen.keys() - set(names):
        raise no_such_column(file, name, names)
    if renamed := [
        name
        for name, written in zip(names, body.names, strict=True)
        if name != written and tidy(written) not in ("", name)
    ]:
        body.notes.append(f"Repeated column names were numbered: {listed(renamed)}.")
    codes = trimmed(pl.Series(options.missing, dtype=pl.String))
    missing_numbers = classify(codes).values
    kinds: dict[int, Kind] = {}
    counts = body.cells.style_counts().tolist()
    for index, name in enumerate(names):
        progress(0.3 * index / len(names))
        if index in body.texts and len(codes):
            _mark_missing(body, index, body.texts[index].str.to_lowercase().is_in(codes.str.to_lowercase().implode()))
            counts[index] = body.cells.at(np.s_[index : index + 1]).style_counts()[0].tolist()
        if index in known:
            kinds[index] = "category"
            if index in body.texts and len(known[index].levels) <= MAX_LEVELS:
                body.cells.styles[index, body.texts[index].is_in(list(known[index].levels)).to_numpy()] = WORD
        elif body.names[index] or any(counts[index][MISSING:]):
            guess = guess_kind(body, index, name, counts[index])
            kinds[index] = guess if guess == "empty" else cast(Kind, chosen.get(name, guess))
    numbers = {index: names[index] for index, kind in kinds.items() if kind == "number"}
    decimal, marks = settle_decimals(body, numbers, chosen, counts, options, separator)
    for index in kinds if len(codes) else ():
        _mark_missing(body, index, np.isin(body.cells.values[index], missing_numbers))
    signed = body.cells.signs.max(axis=1)
    other_units = {index: _drop_other_units(body, index, name) for index, name in numbers.items() if signed[index]}
    summaries = _Summaries.of(body.cells.values, portion(progress, 0.3, 0.4))
    columns = []
    suspects: dict[float, list[str]] = {}
    for index, kind in kinds.items():
        progress(0.4 + 0.6 * index / len(names))
        if kind != "number":
            column = _word_column(body, index, names[index], kind, names[index] in chosen, index in known)
        else:
            body.notes += other_units.get(index, ())
            column = _number_column(body, index, names[index], summaries, suspects)
        if not (body.names[index] or column.left_out) and column.missing > len(body.lines) / 2:
            column = replace(column, left_out="no name, and mostly empty")  # notes and sums beside a table
        columns.append(column)
    for code, found in suspects.items():
        body.notes.append(
            f"{format_number(code)} recurs far from the other values of {listed(found, 3)}; "
            "if it means “missing”, add it as a missing code."
        )
    return tuple(columns), decimal, marks


def _mark_missing(body: Body, index: int, rows: pl.Series | np.ndarray) -> None:
    body.cells.values[index, np.asarray(rows)] = np.nan
    body.cells.styles[index, np.asarray(rows)] = MISSING


def _number_column(
    body: Body, index: int, name: str, summaries: _Summaries, suspects: dict[float, list[str]]
) -> Column:
    values = body.cells.values[index]
    strays = (*STRAYS, VAGUE)  # "none" and "nil" may mean 0
    if index in body.texts and (count := int(np.isin(body.cells.styles[index], strays).sum())):
        where = strays_of(body, index, strays)
        body.notes.append(f"In {quoted(name)}, {counted(count, 'cell')} with no finite number became missing: {where}.")
    present, low, high, total = values, summaries.lows[index], summaries.highs[index], summaries.sums[index]
    if math.isnan(low):
        return _word_column(body, index, name, "empty", chosen=False)
    if math.isnan(total):
        present = values[~np.isnan(values)]
        total = float(present.sum())
    for code in (low, high):
        if code in USUAL_MISSING_CODES and 0 < (rest := present[present != code]).size < len(present) - 1:
            nearest = np.abs(rest - code).min()
            if nearest > abs(code) / 2:
                suspects.setdefault(code, []).append(name)
    values.flags.writeable = False
    left_out = roles.number_left_out(tidy(body.names[index]), present, low, high, first=index == 0)
    mean = total / len(present)
    if not math.isfinite(mean):
        mean = float((present / len(present)).sum())
    missing, unit = len(values) - len(present), body.units.get(index, "")
    if index not in body.spellings:
        return Column(name, "number", missing, mean, left_out, values, unit=unit)
    codes, levels = encode_levels(name, body.spellings[index], ~np.isnan(values), None)
    left_out = "ID" if left_out == "constant" and len(levels) > 1 else left_out
    return Column(name, "number", missing, mean, left_out, values, codes, levels, unit)


def _drop_other_units(body: Body, index: int, name: str) -> list[str]:
    """€5 among dollars, or 0.58 among percentages like 58%, is on another scale, and no guess at it is safe.

    Returns the note on such cells, if there were any.
    """
    values, styles, signs = body.cells.at(index)
    usual = int(np.bincount(signs[signs > 0]).argmax())
    body.units.setdefault(index, SIGNS[usual])
    odd = (signs > 0) & (signs != usual)
    if SIGNS[usual] == "%":
        bare = (styles >= PLAIN) & (signs == 0) & (values != 0)
        if bare.any() and np.abs(values[bare]).max() <= 1 < np.median(np.abs(values[signs == usual])):
            odd |= bare if bare.sum() <= (signs == usual).sum() else signs == usual
    if not odd.any():
        return []
    values[odd] = np.nan
    where = body.place(np.flatnonzero(odd))
    return [f"{quoted(name)} mixes {SIGNS[usual]} with another unit, so {where} became missing."]


def _word_column(body: Body, index: int, name: str, kind: Kind, chosen: bool, known: bool = False) -> Column:
    values, styles, _ = body.cells.at(index)
    present = styles > MISSING
    filled, missing = int(present.sum()), int((~present).sum())
    if kind == "empty" or not filled:
        return Column(name, "empty", len(styles), left_out="empty", codes=np.full(len(styles), -1, np.int32))
    if index in body.texts:
        codes, levels = encode_levels(name, body.texts[index], present, None if known else body.notes)
    else:
        codes, levels = Column(name, "number", missing, values=values).categories()
    if known:
        return Column(name, kind, missing, codes=codes, levels=levels)
    if kind == "category" and chosen and len(levels) > MAX_LEVELS:
        raise InputError(f"{quoted(name)} has {len(levels):,} levels, past the limit of {MAX_LEVELS:,} for a category.")
    if kind == "category" and not chosen and (len(levels) > MAX_LEVELS or roles.is_free_text(len(levels), filled)):
        kind = "text"
    if kind == "category":
        left_out = None if chosen and len(levels) > 1 else roles.category_left_out(name, levels, filled, missing)
    else:
        left_out = roles.date_left_out(levels) if kind == "date" else roles.text_left_out(name, levels, filled)
    return Column(name, kind, missing, left_out=left_out, codes=codes, levels=levels)
