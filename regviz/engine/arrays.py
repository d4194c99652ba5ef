"""Names for the array types, and how to walk a large array without copying it whole."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def triangle(table: Floats) -> Floats:
    """The R of a QR decomposition: the same products between columns, in no more rows than there are columns."""
    return np.asarray(np.linalg.qr(table, mode="r"))


def blocks(count: int, size: float) -> list[slice]:
    """Consecutive slices of about `size` items that cover `count` items."""
    step = max(1, int(size))
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def take_columns(table: Floats, columns: Indices) -> Floats:
    """A copy of some columns, by the quickest way for the table's order in memory."""
    return table.take(columns, axis=1) if table.flags.c_contiguous else table.T[columns].T
