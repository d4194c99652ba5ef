"""From classified cells to columns, each of one kind."""

import re
from typing import cast

import numpy as np
import polars as pl

from regviz.data import roles
from regviz.data.limits import MAX_LEVELS
from regviz.data.options import ReadOptions
from regviz.data.reading.body import Body
from regviz.data.reading.cells import DATE, MISSING, PLAIN, SIGNS, STYLES, VAGUE, WORD, classify, trimmed
from regviz.data.reading.decimals import settle_decimals
from regviz.data.reading.header import UNIT, tidy, unique_names
from regviz.data.reading.levels import encode_levels
from regviz.data.table import Column, Kind, counted, format_number, listed, no_such_column, quoted
from regviz.errors import InputError, Progress

FEW_NUMBERS = 12
"""Up to this many distinct numbers, mixed with words, may be the levels of a category: 0, 1, 2, 3+."""
USUAL_MISSING_CODES = (-99999, -9999, -999, -200, -99, 999, 9999, 99999)


def make_columns(
    body: Body, file: str, options: ReadOptions, separator: str | None, progress: Progress
) -> tuple[tuple[Column, ...], str | None]:
    """The columns, less those with neither a name nor a value, and the decimal mark. Adds to `body.notes`."""
    names = unique_names(body.names)
    chosen = {tidy(name): kind for name, kind in options.kinds}
    for name in chosen.keys() - set(names):
        raise no_such_column(file, name, names)
    if renamed := [name for name, written in zip(names, body.names, strict=True) if tidy(written) not in ("", name)]:
        body.notes.append(f"Repeated column names were numbered: {listed(renamed)}.")
    codes = trimmed(pl.Series(options.missing, dtype=pl.String))
    missing_numbers = classify(codes).values
    kinds: dict[int, Kind] = {}
    for index, name in enumerate(names):
        progress(0.3 * index / len(names))
        if index in body.texts and len(codes):
            _mark_missing(body, index, body.texts[index].str.to_lowercase().is_in(codes.str.to_lowercase().implode()))
        if body.names[index] or body.cells.styles[index].any():
            guess = _guess_kind(body, index, name)
            kinds[index] = guess if guess == "empty" else cast(Kind, chosen.get(name, guess))
    numbers = {index: names[index] for index, kind in kinds.items() if kind == "number"}
    decimal = settle_decimals(body, numbers, options, separator)
    columns = []
    suspects: dict[float, list[str]] = {}
    for index, kind in kinds.items():
        progress(0.3 + 0.7 * index / len(names))
        if len(codes):
            _mark_missing(body, index, np.isin(body.cells.values[index], missing_numbers))
        if kind == "number":
            columns.append(_number_column(body, index, names[index], suspects))
        else:
            columns.append(_word_column(body, index, names[index], kind, chosen=names[index] in chosen))
    for code, found in suspects.items():
        body.notes.append(
            f"{format_number(code)} recurs far from the other values of {listed(found, 3)}; "
            "if it means “missing”, add it as a missing code."
        )
    return tuple(columns), decimal


def _mark_missing(body: Body, index: int, rows: pl.Series | np.ndarray) -> None:
    body.cells.values[index, np.asarray(rows)] = np.nan
    body.cells.styles[index, np.asarray(rows)] = MISSING


def _guess_kind(body: Body, index: int, name: str) -> Kind:
    values, styles, _ = body.cells.at(index)
    count = np.bincount(styles, minlength=STYLES).tolist()
    numbers, strays = sum(count[PLAIN:]), count[WORD] + count[DATE]
    if not numbers + strays:
        return "category" if count[VAGUE] else "empty"
    if index in body.declared:
        return body.declared[index]
    if not strays:
        return "number"
    if count[DATE] > numbers + count[WORD]:
        return "date"
    if _strip_unit(body, index, name):
        return "number"
    if not numbers:
        return "category"
    words = body.texts[index].filter(pl.Series((styles == WORD) | (styles == DATE))).n_unique()
    if len(np.unique(values[styles >= PLAIN])) > FEW_NUMBERS:
        is_number = words <= 3 or strays <= numbers / 4 or (strays < numbers and words <= FEW_NUMBERS)
    else:
        is_number = strays <= max(1, numbers / 20) and numbers >= strays
    if not is_number and numbers > strays:
        body.notes.append(f"{quoted(name)} mixes numbers with {_strays(body, index)}, so it was not read as numbers.")
    return "number" if is_number else "category"


def _strip_unit(body: Body, index: int, name: str) -> bool:
    """Read a column of "12 kg" as numbers, if that is its only unit."""
    rows = np.flatnonzero(body.cells.styles[index] == WORD)
    found = re.fullmatch(rf"[-+]?[\d.,]+ ?({UNIT})", body.texts[index][int(rows[0])]) if rows.size else None
    if not found or len(rows) < (body.cells.styles[index] >= PLAIN).sum():
        return False
    cells = classify(body.texts[index].gather(rows).str.strip_suffix(found[1]))
    understood = cells.styles >= PLAIN
    if understood.mean() < 0.95:
        return False
    body.cells.put((index, rows[understood]), cells.at(understood))
    body.notes.append(f"{quoted(name)} was read as numbers, in {found[1]}.")
    return True


def _strays(body: Body, index: int) -> str:
    rows = np.flatnonzero(np.isin(body.cells.styles[index], (WORD, DATE)))
    return f"{listed(body.texts[index].gather(rows).unique(maintain_order=True).to_list(), 3)} ({body.place(rows)})"


def _number_column(body: Body, index: int, name: str, suspects: dict[float, list[str]]) -> Column:
    values, styles, signs = body.cells.at(index)
    if index in body.texts and (count := int(np.isin(styles, (WORD, DATE)).sum())):
        body.notes.append(
            f"In {quoted(name)}, {counted(count, 'cell')} with no finite number became missing: {_strays(body, index)}."
        )
    if signs.any():
        _drop_other_units(body, index, name)
    gaps = np.isnan(values)
    present = values[~gaps] if gaps.any() else values
    if not present.size:
        return _word_column(body, index, name, "empty", chosen=False)
    for code in (present.min(), present.max()):
        if code in USUAL_MISSING_CODES and 0 < (rest := present[present != code]).size < len(present) - 1:
            nearest = np.abs(rest - code).min()
            if nearest > abs(code) / 2:
                suspects.setdefault(float(code), []).append(name)
    missing = len(values) - len(present)
    values.flags.writeable = False
    left_out = roles.number_left_out(tidy(body.names[index]), present, missing)
    # Dividing first keeps the sum of very large numbers finite.
    return Column(name, "number", missing, float((present / len(present)).sum()), left_out, values)


def _drop_other_units(body: Body, index: int, name: str) -> None:
    """€5 among dollars, or 0.58 among percentages like 58%, is on another scale, and no guess at it is safe."""
    values, styles, signs = body.cells.at(index)
    usual = int(np.bincount(signs[signs > 0]).argmax())
    odd = (signs > 0) & (signs != usual)
    if SIGNS[usual] == "%":
        bare = (styles >= PLAIN) & (signs == 0) & (values != 0)
        if bare.any() and np.abs(values[bare]).max() <= 1 < np.median(np.abs(values[signs == usual])):
            odd |= bare if bare.sum() <= (signs == usual).sum() else signs == usual
    if odd.any():
        values[odd] = np.nan
        where = body.place(np.flatnonzero(odd))
        body.notes.append(f"{quoted(name)} mixes {SIGNS[usual]} with another unit, so {where} became missing.")


def _word_column(body: Body, index: int, name: str, kind: Kind, chosen: bool) -> Column:
    values, styles, _ = body.cells.at(index)
    present = styles > MISSING
    filled, missing = int(present.sum()), int((~present).sum())
    if kind == "empty" or not filled:
        return Column(name, "empty", len(styles), left_out="empty", codes=np.full(len(styles), -1, np.int32))
    if index in body.texts:
        codes, levels = encode_levels(name, body.texts[index], present, body.notes)
    else:
        codes, levels = Column(name, "number", missing, values=values).categories()
    if kind == "category" and chosen and len(levels) > MAX_LEVELS:
        raise InputError(f"{quoted(name)} has {len(levels):,} levels, past the limit of {MAX_LEVELS:,} for a category.")
    if kind == "category" and not chosen and (len(levels) > MAX_LEVELS or roles.is_free_text(len(levels), filled)):
        kind = "text"
    if kind == "category":
        left_out = None if chosen and len(levels) > 1 else roles.category_left_out(name, levels, filled, missing)
    else:
        left_out = "date" if kind == "date" else roles.text_left_out(name, levels, filled)
    return Column(name, kind, missing, left_out=left_out, codes=codes, levels=levels)
