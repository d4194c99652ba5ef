"""A column of words as codes into its sorted levels."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.limits import MAX_LEVELS
from regviz.data.reading.header import tidy
from regviz.data.table import quoted, spelling_key

MANY_LEVELS = 5 * MAX_LEVELS
"""With more spellings than this, a column is IDs, dates or free text, and is not tidied."""
# In other short codes the case may carry meaning, as in the genotypes AA, Aa and aa.
_SHORT_WORDS = {"no", "y", "n", "m", "f", "t", "ja", "si", "ok"}
_SPELLED_OUT = ({"y": "yes", "n": "no"}, {"t": "true", "f": "false"}, {"m": "male", "f": "female"})


class ManyLevels(Sequence[str]):
    """Levels that stay in polars: making a million Python strings would stall every other thread."""

    def __init__(self, texts: pl.Series) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, index: Any) -> Any:
        return self._texts[index].to_list() if isinstance(index, slice) else self._texts[int(index)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)


def encode_levels(
    name: str, texts: pl.Series, present: NDArray[np.bool_], notes: list[str]
) -> tuple[NDArray[np.int32], Sequence[str]]:
    """Spellings of one level ("Male", "male.") are joined under the commonest, with a note."""
    texts = texts.filter(pl.Series(present))
    codes = np.full(len(present), -1, np.int32)
    if texts.head(4 * MANY_LEVELS).n_unique() > MANY_LEVELS or len(distinct := texts.unique()) > MANY_LEVELS:
        codes[present], firsts = _in_order_of_appearance(texts)
        return codes, ManyLevels(texts.filter(pl.Series(firsts)))
    distinct = distinct.sort()
    raw = texts.cast(pl.Enum(distinct)).to_physical().to_numpy()
    spellings = [tidy(text) or text for text in distinct.to_list()]
    group = _groups(spellings)
    groups: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for spelling, count in zip(spellings, np.bincount(raw).tolist(), strict=True):
        groups[group[spelling]][spelling] += count
    chosen = {key: max(sorted(counts), key=counts.__getitem__) for key, counts in groups.items()}
    joined = [(other, chosen[key]) for key, counts in groups.items() for other in counts if other != chosen[key]]
    if joined and len(groups) <= max(3, present.sum() / 2):
        pairs = ", ".join(f"{quoted(other)} as {quoted(level)}" for other, level in joined[:3])
        notes.append(f"In {quoted(name)}, read {pairs}{' and more alike' if len(joined) > 3 else ''}.")
        spellings = [chosen[group[spelling]] for spelling in spellings]
    levels = sorted(set(spellings), key=_sort_key)
    position = {level: code for code, level in enumerate(levels)}
    codes[present] = np.array([position[spelling] for spelling in spellings], np.int32)[raw]
    return codes, tuple(levels)


def _in_order_of_appearance(texts: pl.Series) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """A code for each text, and which are the first with theirs. Sorting hashes is far faster than sorting texts."""
    hashes = texts.hash().to_numpy()
    order = np.argsort(hashes)
    ordered = hashes[order]
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    first_rows = np.minimum.reduceat(order, starts)
    firsts, codes = np.zeros(len(order), bool), np.empty(len(order), np.intp)
    firsts[first_rows] = True
    codes[order] = np.repeat(np.cumsum(firsts)[first_rows] - 1, np.diff(starts, append=len(order)))
    return codes, firsts


def _groups(spellings: list[str]) -> dict[str, str]:
    """A key for each spelling, which those of one level share."""
    folded = {spelling: spelling_key(spelling) for spelling in spellings}
    keys = set(folded.values())
    for words in _SPELLED_OUT:
        if keys <= {*words, *words.values()}:
            return {spelling: words.get(key, key) for spelling, key in folded.items()}
    if len(keys) == 2 and all(len(key) == 1 for key in keys):
        return folded
    return {spelling: _group(spelling, key) for spelling, key in folded.items()}


def _group(spelling: str, key: str) -> str:
    plain = unicodedata.normalize("NFKC", spelling).removesuffix(".")
    usual_case = plain in (plain.lower(), plain.upper(), plain.title(), plain.capitalize())
    return key if key in _SHORT_WORDS or (len(key) > 2 and (usual_case or len(key) > 6)) else plain


def _sort_key(level: str) -> tuple[float, str, str]:
    """Numbers in numerical order, then words in alphabetical order whatever their case."""
    digits = level.removeprefix("-").replace(".", "", 1)
    return float(level) if digits.isdecimal() else np.inf, level.casefold(), level
