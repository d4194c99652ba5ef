"""A column of words as codes into its sorted levels."""

import unicodedata
from collections import defaultdict

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.header import tidy
from regviz.data.table import quoted, spelling_key

SAMPLE_ROWS = 40_000
# In other short codes the case may carry meaning, as in the genotypes AA, Aa and aa.
_SHORT_WORDS = {"no", "y", "n", "m", "f", "t", "ja", "si", "ok"}


def encode_levels(
    name: str, texts: pl.Series, present: NDArray[np.bool_], notes: list[str]
) -> tuple[NDArray[np.int32], tuple[str, ...]]:
    """Spellings of one level ("Male", "male.") are joined under the commonest, with a note."""
    texts = texts.filter(pl.Series(present))
    codes = np.full(len(present), -1, np.int32)
    distinct = texts.head(SAMPLE_ROWS).unique()
    if len(texts) > SAMPLE_ROWS and len(distinct) < SAMPLE_ROWS / 2:
        distinct = texts.unique()
    if len(distinct) >= SAMPLE_ROWS / 2:
        # Free text or IDs: too many to tidy one by one, and never features.
        order = texts.arg_sort()
        ordered = texts.gather(order)
        first = ordered.ne_missing(ordered.shift())
        codes[np.flatnonzero(present)[order.to_numpy()]] = first.cum_sum().to_numpy() - 1
        return codes, tuple(ordered.filter(first).to_list())
    raw = texts.cast(pl.Enum(distinct.sort())).to_physical().to_numpy()
    spellings = [tidy(text) or text for text in distinct.sort().to_list()]
    groups: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for spelling, count in zip(spellings, np.bincount(raw).tolist(), strict=True):
        groups[_group(spelling)][spelling] += count
    chosen = {key: max(sorted(counts), key=counts.__getitem__) for key, counts in groups.items()}
    joined = [(other, chosen[key]) for key, counts in groups.items() for other in counts if other != chosen[key]]
    if joined and len(groups) <= present.sum() / 2:
        pairs = ", ".join(f"{quoted(other)} as {quoted(level)}" for other, level in joined[:3])
        notes.append(f"In {quoted(name)}, read {pairs}{' and more alike' if len(joined) > 3 else ''}.")
        spellings = [chosen[_group(spelling)] for spelling in spellings]
    levels = sorted(set(spellings), key=_sort_key)
    position = {level: code for code, level in enumerate(levels)}
    codes[present] = np.array([position[spelling] for spelling in spellings], np.int32)[raw]
    return codes, tuple(levels)


def _group(spelling: str) -> str:
    key = spelling_key(spelling)
    plain = unicodedata.normalize("NFKC", spelling).removesuffix(".")
    usual_case = plain in (plain.lower(), plain.upper(), plain.title(), plain.capitalize())
    return key if key in _SHORT_WORDS or (len(key) > 2 and (usual_case or len(key) > 6)) else plain


def _sort_key(level: str) -> tuple[float, str, str]:
    """Numbers in numerical order, then words in alphabetical order whatever their case."""
    digits = level.removeprefix("-").replace(".", "", 1)
    return float(level) if digits.isdecimal() else np.inf, level.casefold(), level
