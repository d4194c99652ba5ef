"""Aligned text whose cells can't be found by counting words, because some are blank or hold spaces."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import polars as pl

MAX_CHARACTERS = 50_000_000
Splitter = Callable[[pl.Series], pl.Series]


def split_at_gutters(records: pl.Series, by_words: Splitter) -> Splitter | None:
    """Cut at the strips that are blank in every line; None if words do as well, or if the lines are not aligned."""
    width = int(records.str.len_chars().to_numpy().max())
    if len(records) < 3 or width * len(records) > MAX_CHARACTERS or records.str.contains('[\t"]').any():
        return None
    words = by_words(records).list.len().to_numpy()
    if (words == words[0]).all():
        return None
    characters = np.array(records.to_list(), dtype=f"U{width}").view(np.uint32).reshape(len(records), width)
    ink = characters > ord(" ")
    # Titles and footers run across the gutters, so the middle lines say where those are.
    margin = min(5, len(ink) // 4)
    middle = ink[max(1, margin) : len(ink) - margin].sum(axis=0) > 0
    gutters = np.flatnonzero(np.diff(middle.astype(np.int8)))[0 if middle[0] else 1 :] + 1
    crossings = ink.sum(axis=0)
    cuts = []
    for start, end in zip(gutters[::2], gutters[1::2], strict=False):
        # A name of two words leaves a one-space gap of its own, so the widest clear strip wins.
        cost = np.convolve(crossings[start - 1 : end + 1], [1, len(ink), 1], mode="valid")
        cuts.append(int(start + np.argmin(cost)))
    if len(cuts) + 1 < np.median(words) / 2 or not cuts:
        return None
    if len(cuts) + 1 < np.median(words) and not records.str.contains(r"\S  +\S").to_numpy().mean() > 0.5:
        return None
    spans = list(pairwise([0, *cuts, width]))

    def split(lines: pl.Series) -> pl.Series:
        fields = pl.concat_list(pl.first().str.slice(start, end - start) for start, end in spans)
        return lines.to_frame().select(fields).to_series()

    return split
