"""Notes on features that repeat each other, or the target."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from regviz.data.table import listed, quoted

SAME = 1e-12
"""1 − |correlation| below which two columns differ by rounding alone."""
RESTATES = 1e-4
SAMPLE_ROWS = 2000
BLOCK_COLUMNS = 200
MAX_NOTES = 5
Floats = NDArray[np.float64]


def redundancy_notes(X: Floats, y: Floats, names: tuple[str, ...], target: str) -> list[str]:
    """Columns are matched by a random projection of a sample of rows, and each match is checked on all rows."""
    if len(y) < 4:
        return []  # any three points are too easily in line
    rows = np.s_[:: -(-len(y) // SAMPLE_ROWS)]
    probes = np.column_stack([np.random.default_rng(0).standard_normal(len(y[rows])), _unit(y[rows, None])])
    blocks = range(0, X.shape[1], BLOCK_COLUMNS)
    prints = np.abs(np.vstack([_unit(X[rows, start : start + BLOCK_COLUMNS]).T @ probes for start in blocks]))

    notes = []
    restating = [int(column) for column in np.flatnonzero(prints[:, 1] > 0.99)[:50]]
    if restating := [column for column in restating if _unlikeness(X[:, column], y) < RESTATES]:
        found = listed([names[column] for column in restating])
        notes.append(f"The target {quoted(target)} is all but restated by {found}, which will hide the other features.")

    alike = defaultdict(list)
    fingerprints = prints[:, 0].round(7)
    _, which, counts = np.unique(fingerprints, return_inverse=True, return_counts=True)
    for column in np.flatnonzero((counts[which] > 1) & (fingerprints > 0)).tolist():
        alike[which[column]].append(column)
    groups = []
    for first, *others in alike.values():
        if copies := [other for other in others if _unlikeness(X[:, first], X[:, other]) < SAME]:
            groups.append([names[column] for column in (first, *copies)])
    notes += [f"Duplicate columns, up to scale: {listed(group)}." for group in groups[:MAX_NOTES]]
    if len(groups) > MAX_NOTES:
        notes.append(f"There are {len(groups) - MAX_NOTES:,} more sets of duplicate columns.")
    return notes


def _unit(columns: Floats) -> Floats:
    """Centred and of length 1, with missing cells at the mean. A constant column becomes zero."""
    missing = np.isnan(columns)
    centred = columns.copy(order="F")
    centred[missing] = 0.0
    centred /= np.maximum(np.maximum(centred.max(axis=0), -centred.min(axis=0)), 1e-300)
    centred -= centred.sum(axis=0) / np.maximum(len(columns) - np.count_nonzero(missing, axis=0), 1)
    centred[missing] = 0.0
    lengths = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    centred /= np.where(lengths > 0, lengths, 1.0)
    return centred


def _unlikeness(a: Floats, b: Floats) -> float:
    """1 − |correlation|, over the rows where both have a value."""
    both = ~(np.isnan(a) | np.isnan(b))
    if both.sum() < 4:
        return 1.0
    first, second = _unit(np.column_stack([a[both], b[both]])).T
    return 1 - abs(float(first @ second))
