"""Which rows are held out: folds, and a test set."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine.arrays import Indices, Mask, order_by
from regviz.engine.inputs import labels
from regviz.errors import InputError


def generator(seed: int) -> np.random.Generator:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number that is 0 or greater, not {seed!r}.")
    return np.random.default_rng(seed)


def strata(y: ArrayLike, stratify: bool) -> Indices:
    """Each row's class, or 0 for all."""
    return labels(y, "y")[1] if stratify else np.zeros(len(np.asarray(y)), dtype=np.intp)


def assign_folds(
    y: ArrayLike, count: int, seed: int = 0, kind: str = "random", groups: Any = None, stratify: bool = False
) -> Indices:
    """Each row's fold, from 0. There are fewer than `count` folds only if there are fewer rows, or groups.

    "random" deals shuffled rows out in turn, class by class with `stratify`. "blocks" are consecutive rows,
    whatever their class. "groups" keeps together the rows that share a value of `groups`.
    """
    if not isinstance(count, Integral) or count < 2:
        raise InputError(f"Cross-validation needs a whole number of folds, at least 2, not {count!r}.")
    rng, classes = generator(seed), strata(y, stratify)
    n = len(classes)
    if kind == "blocks":
        return np.arange(n) * min(count, n) // n
    if kind == "groups":
        if groups is None or np.shape(groups) != (n,):
            raise InputError("Grouped folds need one group for each row.")
        return _group_folds(labels(groups, "The grouping column")[1], classes, count, rng)
    if kind != "random":
        raise InputError(f'Folds are "random", "blocks" or "groups", not {kind!r}.')
    order, folds = rng.permutation(n), np.empty(n, dtype=np.intp)
    folds[order[order_by(classes[order])] if stratify else order] = np.arange(n) % count
    return folds


def _group_folds(groups: Indices, classes: Indices, count: int, rng: np.random.Generator) -> Indices:
    """Largest group first, each to the fold that has least of the classes that it brings."""
    shares = np.zeros((groups.max() + 1, classes.max() + 1))
    if len(shares) < 2:
        raise InputError("Grouped folds need at least two groups, but every row is in the same one.")
    np.add.at(shares, (groups, classes), 1.0)
    shares /= shares.sum(axis=0)
    order = rng.permutation(len(shares))
    order = order[np.argsort(-shares[order].max(axis=1), kind="stable")]
    loads, folds = np.zeros((min(count, len(shares)), shares.shape[1])), np.empty(len(shares), dtype=np.intp)
    for turn, group in enumerate(order):
        folds[group] = turn if turn < len(loads) else (loads @ shares[group]).argmin()
        loads[folds[group]] += shares[group]
    return folds[groups]


def holdout(y: ArrayLike, share: float, seed: int = 0, stratify: bool = False) -> Mask:
    """A random test set of about this share of the rows. Two rows, of each class with `stratify`, stay out of it."""
    if not 0 <= share < 1:
        raise InputError(f"The test set's share must be at least 0 and less than 1, not {share!r}.")
    rng, classes = generator(seed), strata(y, stratify)
    test = np.zeros(len(classes), dtype=bool)
    for label in np.unique(classes):
        rows = rng.permutation(np.flatnonzero(classes == label))
        wanted = max(round(share * len(rows)), int(share > 0))
        test[rows[: max(0, min(wanted, len(rows) - 2))]] = True
    return test
