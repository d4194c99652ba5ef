"""Names for the array types, and how to walk a large array without copying it whole."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# A square matrix with more rows than this is worked on in place, or a band of rows at a time.
BAND = 256


def triangle(table: Floats) -> Floats:
    """The R of a QR decomposition: the same products between columns, in no more rows than there are columns."""
    return np.asarray(np.linalg.qr(table, mode="r"))


def blocks(count: int, size: float) -> list[slice]:
    """Consecutive slices of about `size` items that cover `count` items."""
    step = max(1, int(size))
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def add_gram(total: Floats, table: Floats) -> None:
    """total += tableᵀtable, a band at a time, so that a large `total` needs no twin."""
    for band in blocks(len(total), BAND):
        above, columns = slice(band.start), table[:, band]
        total[band, band] += columns.T @ columns
        if band.start:
            total[band, above] += columns.T @ table[:, above]
            total[above, band] = total[band, above].T


def is_positive_definite(matrix: Floats) -> bool:
    """By a Cholesky factor that overwrites the matrix. NumPy's makes two copies, and SciPy's stalls other threads."""
    for band in blocks(len(matrix), BAND):
        done, rest = slice(band.start), slice(band.stop, None)
        if band.start:
            matrix[band, band.start :] -= matrix[done, band].T @ matrix[done, band.start :]
        try:
            lower = np.linalg.cholesky(matrix[band, band])
        except np.linalg.LinAlgError:
            return False
        if band.stop < len(matrix):
            matrix[band, rest] = np.linalg.solve(lower, matrix[band, rest])
    return True


def take_columns(table: Floats, columns: Indices) -> Floats:
    """A copy of some columns, by the quickest way for the table's order in memory."""
    return table.take(columns, axis=1) if table.flags.c_contiguous else table.T[columns].T


def order_by(groups: Indices) -> Indices:
    """A stable argsort of numbers from 0. In 16 bits or fewer, NumPy sorts in linear time."""
    return np.argsort(groups.astype(np.min_scalar_type(groups.max(initial=0))), kind="stable")
