"""Two ways to get through millions of texts: a block at a time on a few threads, and each repeated text only once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.errors import Progress, ignore_progress

BLOCK_CELLS = 400_000
CELL_BYTES = 12
"""A long text counts as one cell for every so many bytes."""
MIN_BLOCK_ROWS = 8
"""Enough to fill a cache line of each column, however wide the table."""
SLOTS = 1 << 18
Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on a few threads, which is worthwhile because polars and NumPy release the GIL.

    Only a few items are taken ahead, so that they need not all be in memory, and giving up is quick.
    """
    threads = min(4, pl.thread_pool_size())
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def in_blocks(work: Callable[[slice], Result], rows: int, width: int, progress: Progress) -> Iterator[Result]:
    """Run `work` over slices of `rows` rows, each of which is as much work as `width` cells."""
    step = max(MIN_BLOCK_ROWS, BLOCK_CELLS // width)
    blocks = [slice(start, start + step) for start in range(0, rows, step)]
    for done, result in enumerate(in_parallel(work, blocks) if len(blocks) > 1 else map(work, blocks), start=1):
        progress(done / len(blocks))
        yield result


def weight(texts: pl.Series) -> int:
    """How many cells an average text counts as."""
    return 1 + int(texts.str.len_bytes().fill_null(0).to_numpy().sum()) // (CELL_BYTES * max(len(texts), 1))


def matching(texts: pl.Series, pattern: str, progress: Progress = ignore_progress) -> NDArray[np.bool_]:
    """`texts.str.contains(pattern)`, on every core."""

    def match(block: slice) -> NDArray[np.bool_]:
        return texts[block].str.contains(pattern).to_numpy()

    return np.concatenate([*in_blocks(match, max(len(texts), 1), weight(texts), progress)])


def holds(texts: pl.Series, part: str) -> NDArray[np.bool_]:
    """Searching bytes is nearly twice as fast as searching text."""
    return texts.cast(pl.Binary).bin.contains(part.encode()).to_numpy()


def without_repeats(texts: pl.Series) -> tuple[pl.Series, NDArray[np.uint32]]:
    """Fewer texts, in their order, and each text's index among those. `texts` has no nulls."""
    kept, index = thinned(texts.hash().to_numpy(), lambda proxies: (texts != texts.gather(proxies)).to_numpy())
    return texts.gather(kept), index


def thinned(
    hashes: NDArray[np.uint64], differs: Callable[[NDArray[np.uint32]], NDArray[np.bool_]]
) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """Which items to keep, and for each item the index among those of one that equals it.

    The first item in each slot of a hash table stands for the later ones there, unless it `differs` from them. That
    misses some repeats, but is several times faster than finding them all.
    """
    own = np.arange(len(hashes), dtype=np.uint32)
    holders = np.empty(min(SLOTS, 2 << len(hashes).bit_length()), np.uint32)
    slots = hashes.view(np.int64) & (len(holders) - 1)
    holders[slots[::-1]] = own[::-1]
    proxies = holders.take(slots)
    np.copyto(proxies, own, where=differs(proxies))
    kept = np.flatnonzero(proxies == own)
    own[kept] = np.arange(len(kept), dtype=np.uint32)
    return kept, own.take(proxies)


def thinned_by_hash(hashes: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """`thinned`, taking items with the same hash to be equal."""
    return thinned(hashes, lambda proxies: hashes != hashes.take(proxies))
