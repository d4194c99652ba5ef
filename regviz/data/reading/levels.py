"""A column of words as codes into its sorted levels."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.limits import MAX_LEVELS
from regviz.data.reading.blocks import thinned_by_hash
from regviz.data.reading.header import tidy
from regviz.data.table import abbreviations, listed, quoted, spelling_key
from regviz.labels import label_order

MANY_LEVELS = 5 * MAX_LEVELS
"""With more spellings than this, a column is IDs, dates or free text, and is not tidied."""
# In other short codes the case may carry meaning, as in the genotypes AA, Aa and aa.
_SHORT_WORDS = {"no", "y", "n", "m", "f", "t", "ja", "si", "ok"}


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
    name: str, texts: pl.Series, present: NDArray[np.bool_], notes: list[str] | None
) -> tuple[NDArray[np.int32], Sequence[str]]:
    """Each row's code, which is −1 where it isn't `present`, and the levels. Only with `notes` are spellings joined."""
    texts = texts if present.all() else texts.filter(pl.Series(present))
    codes = np.full(len(present), -1, np.int32)
    if len(texts) <= MANY_LEVELS:  # a call to polars costs more than a short column, and a table may have 50,000
        words = texts.to_list()
        distinct = list(dict.fromkeys(words))
        raw = np.fromiter(map({word: code for code, word in enumerate(distinct)}.get, words), np.intp)
    else:
        raw, firsts = _in_order_of_appearance(texts.hash().to_numpy())
        if len(firsts) > MANY_LEVELS:
            codes[present] = raw
            return codes, ManyLevels(texts if len(firsts) == len(texts) else texts.gather(firsts))
        distinct = texts.gather(firsts).to_list()
    recoded, levels = _tidied(name, distinct, np.bincount(raw), notes)
    codes[present] = recoded.take(raw)
    return codes, levels


def _tidied(
    name: str, distinct: list[str], frequencies: NDArray[np.intp], notes: list[str] | None
) -> tuple[NDArray[np.int32], tuple[str, ...]]:
    """Spellings of one level ("Male", "male.") are joined under the commonest, with a note."""
    spellings = [tidy(text) or text for text in distinct]
    group = _groups(spellings)
    groups: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for _, spelling, count in sorted(zip(distinct, spellings, frequencies.tolist(), strict=True)):
        groups[group[spelling]][spelling] += count
    chosen = {key: max(sorted(counts), key=counts.__getitem__) for key, counts in groups.items()}
    joined = [(other, chosen[key]) for key, counts in groups.items() for other in counts if other != chosen[key]]
    if notes is not None and joined and len(groups) <= max(3, frequencies.sum() / 2):
        pairs = ", ".join(f"{quoted(other)} as {quoted(level)}" for other, level in joined[:3])
        notes.append(f"In {quoted(name)}, read {pairs}{' and more alike' if len(joined) > 3 else ''}.")
        spellings = [chosen[group[spelling]] for spelling in spellings]
    levels = sorted(set(spellings), key=label_order)
    twins = [pair for pair in pairwise(levels) if pair[0].casefold() == pair[1].casefold()]
    if notes is not None and twins and len(levels) <= frequencies.sum() / 2:
        notes.append(f"In {quoted(name)}, kept {listed(list(twins[0]))} apart, as case can matter in short codes.")
    position = {level: code for code, level in enumerate(levels)}
    return np.array([position[spelling] for spelling in spellings], np.int32), tuple(levels)


def _in_order_of_appearance(hashes: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A code for each text, and which are the first with theirs. Sorting hashes is far faster than sorting texts."""
    kept, index = thinned_by_hash(hashes)
    order = np.argsort(hashes.take(kept))
    ordered = hashes.take(kept.take(order))
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    first_kept = np.minimum.reduceat(order, starts)
    is_first, codes = np.zeros(len(order), bool), np.empty(len(order), np.intp)
    is_first[first_kept] = True
    codes[order] = np.repeat(np.cumsum(is_first)[first_kept] - 1, np.diff(starts, append=len(order)))
    return codes.take(index), kept[is_first]


def _groups(spellings: list[str]) -> dict[str, str]:
    """A key for each spelling, which those of one level share."""
    folded = {spelling: spelling_key(spelling) for spelling in spellings}
    keys = set(folded.values())
    if words := abbreviations(keys):
        return {spelling: words.get(key, key) for spelling, key in folded.items()}
    if len(keys) == 2 and all(len(key) == 1 for key in keys):
        return folded
    return {spelling: _group(spelling, key) for spelling, key in folded.items()}


def _group(spelling: str, key: str) -> str:
    plain = unicodedata.normalize("NFKC", spelling).removesuffix(".")
    usual_case = plain in (plain.lower(), plain.upper(), plain.title(), plain.capitalize())
    return key if key in _SHORT_WORDS or (len(key) > 2 and (usual_case or len(key) > 6)) else plain
