"""The one pass that tall data need before XᵀX, in which NumPy spends longer starting each row than subtracting."""

from regviz.engine.arrays import Floats
from regviz.engine.kernels.compiling import kernel


@kernel
def subtract_from_rows(X: Floats, shift: Floats, block: Floats) -> None:
    """Write X − shift in the first columns of `block`."""
    for i in range(len(X)):
        for j in range(X.shape[1]):
            block[i, j] = X[i, j] - shift[j]
