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
    """For a symmetric matrix, which may be overwritten."""
    if len(matrix) > BAND:
        from scipy.linalg import lapack  # Slow to import, but NumPy would make two copies.

        return bool(lapack.dpotrf(matrix.T, overwrite_a=True, clean=False)[1] == 0)
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def eigenpairs(matrix: Floats) -> tuple[Floats, Floats]:
    """Rising eigenvalues, and eigenvectors in columns, of a symmetric matrix, which may be overwritten."""
    if len(matrix) > BAND:
        from scipy.linalg import eigh  # Slow to import, but NumPy would need room for four more such matrices.

        return eigh(matrix.T, overwrite_a=True, check_finite=False, driver="evr")
    return np.linalg.eigh(matrix)


def take_columns(table: Floats, columns: Indices) -> Floats:
    """A copy of some columns, by the quickest way for the table's order in memory."""
    return table.take(columns, axis=1) if table.flags.c_contiguous else table.T[columns].T
