"""Whether a column holds numbers, dates or the levels of a category."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.body import Body
from regviz.data.reading.cells import BOUND, DATE, MISSING, PADDED, PLAIN, STYLES, VAGUE, WORD, classify
from regviz.data.reading.header import UNIT
from regviz.data.reading.open_ends import read_open_ends
from regviz.data.table import Kind, listed, quoted

FEW_NUMBERS = 12
"""Up to this many distinct numbers, mixed with words, may be the levels of a category: 0, 1, 2, 3+."""
FEW_ROWS = 100
STRAYS = (BOUND, WORD, DATE)
_REGIONS = {"EU", "EMEA", "APAC", "LATAM", "AF", "OC", "ZA"}
_WITH_UNIT = re.compile(
    rf"[-+−]?[$€£]?[\d.,]+(?: ?({UNIT}|/[a-z]+[²³2]?)| ([^\W\d_][^\s\d]{{1,11}}(?: [^\s\d]{{1,5}})?))"
)


def guess_kind(body: Body, index: int, name: str, count: list[int]) -> Kind:
    """`count` has the column's cells by style, and is kept true where cells are read again."""
    if index not in body.texts:
        return "number" if any(count[PLAIN:]) else "empty"
    if (count[MISSING] and _reclaim_levels(body, index, count)) or (count[WORD] and _strip_unit(body, index, name)):
        count[:] = np.bincount(body.cells.styles[index], minlength=STYLES).tolist()
    numbers, strays = sum(count[PLAIN:]), sum(count[style] for style in STRAYS)
    if not numbers + strays:
        return "category" if count[VAGUE] else "empty"
    if index in body.declared:
        return body.declared[index]
    values, styles, _ = body.cells.at(index)
    if count[PADDED] and _are_codes(body.texts[index].filter(pl.Series(styles >= PLAIN))):
        return "category"
    if not strays:
        return "number"
    if count[DATE] > numbers + count[WORD]:
        return "date"
    distinct = np.unique(values[styles >= PLAIN])
    # Read even in a category, whose texts stay as they are: the column may be wanted as numbers.
    ends = read_open_ends(body, index, distinct) if numbers or len(styles) <= FEW_ROWS else np.array([], np.intp)
    if ends.size:
        count[:] = np.bincount(styles, minlength=STYLES).tolist()
    if not numbers:
        return "category"
    strays -= len(ends)
    seldom_repeat = len(distinct) > max(3, 0.7 * numbers)
    if strays and not _words_are_strays(body, index, distinct, numbers + len(ends), seldom_repeat):
        if numbers > strays:
            where = strays_of(body, index)
            body.notes.append(f"{quoted(name)} mixes numbers with {where}, so it was not read as numbers.")
        return "category"
    if not ends.size:
        return "number"
    first = f"{quoted(body.texts[index][int(ends[0])])} ({body.place(ends[0])})"
    if len(distinct) > FEW_NUMBERS or seldom_repeat:
        body.notes.append(f"In {quoted(name)}, open ends were read as their limit: {first} as {values[ends[0]]:.0f}.")
        return "number"
    body.notes.append(f"{quoted(name)} has the open end {first}, so it was read as a category.")
    if strays:
        body.notes.append(f"In {quoted(name)}, words among the numbers became missing: {strays_of(body, index)}.")
        styles[np.isin(styles, STRAYS)] = MISSING
    return "category"


def _words_are_strays(body: Body, index: int, distinct: NDArray[np.float64], numbers: int, seldom_repeat: bool) -> bool:
    styles = body.cells.styles[index]
    words = body.texts[index].filter(pl.Series(np.isin(styles, STRAYS)))
    strays, spellings = len(words), words.n_unique()
    if strays == (styles == BOUND).sum() and ((distinct % 1).any() or not words.str.contains(r"\d").any()):
        return True
    if len(distinct) > FEW_NUMBERS:
        return spellings <= 3 or strays <= numbers / 4 or (strays < numbers and spellings <= FEW_NUMBERS)
    return numbers >= strays and (strays <= max(1, numbers / 20) or seldom_repeat)


def strays_of(body: Body, index: int, styles: tuple[int, ...] = STRAYS) -> str:
    """The cells of a column that are neither numbers nor missing, and where they stand."""
    rows = np.flatnonzero(np.isin(body.cells.styles[index], styles))
    return f"{listed(body.texts[index].gather(rows).unique(maintain_order=True).to_list(), 3)} ({body.place(rows)})"


def _are_codes(digits: pl.Series) -> bool:
    """Postcodes fill their width, and age bands (50-, 55-) are few and all end in a dash. Amounts mostly do neither."""
    if (dashed := digits.str.ends_with("-")).any():
        return dashed.all() and digits.n_unique() <= 2 * FEW_NUMBERS
    return digits.str.len_bytes().n_unique() == 1 and digits.str.starts_with("00").sum() < len(digits) / 4


def _reclaim_levels(body: Body, index: int, count: list[int]) -> bool:
    """Some spellings of "missing" are levels in the right company: - beside +, NA beside EU, * beside ***."""
    if sum(count[PLAIN:]) > count[WORD]:
        return False
    texts, styles = body.texts[index], body.cells.styles[index]
    seen = set(texts.head(10_000).unique())
    levels = {"-", "--", "−", "–"} if "+" in seen else set()
    if seen & _REGIONS or body.declared.get(index) == "category":
        levels.add("NA")
    if len(stars := {text for text in seen if set(text) == {"*"}}) > 1:
        levels |= stars
    if levels := levels & seen:
        styles[texts.is_in(list(levels)).to_numpy()] = WORD
    return bool(levels)


def _strip_unit(body: Body, index: int, name: str) -> bool:
    """Read a column of "12 kg" or "3 rooms" as numbers, if that is its only unit."""
    styles = body.cells.styles[index]
    found = _WITH_UNIT.fullmatch(body.texts[index][int(np.argmax(styles == WORD))])
    if not found or index in body.declared:
        return False
    rows, bare = np.flatnonzero(styles == WORD), np.count_nonzero(np.nan_to_num(body.cells.values[index]))
    # An unknown word may be a scale, as "million" is, so it can't stand beside bare numbers.
    if bare > (len(rows) if found[1] else 0):
        return False
    unit = found[1] or found[2]
    singular = unit.removesuffix("s") if len(unit) > 2 else unit
    for some, least in ((rows[:FEW_ROWS], 0.2), (rows, 0.95)):  # a glance rules out a long column of addresses
        texts = body.texts[index].gather(some)
        if len(singular) > 1:
            texts = texts.str.strip_suffix(singular + "s")
        cells = classify(texts.str.strip_suffix(singular))
        understood = cells.styles >= PLAIN
        if understood.mean() < least:
            return False
    body.cells.put((index, rows[understood]), cells.at(understood))
    body.units[index] = singular
    body.notes.append(f"{quoted(name)} was read as numbers, in {quoted(unit)}.")
    return True
