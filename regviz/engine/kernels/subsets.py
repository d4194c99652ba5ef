"""Branch and bound over subsets of features, on triangular roots so that collinearity costs no digits."""

import numpy as np

from regviz.engine.arrays import Floats, Indices
from regviz.engine.kernels.compiling import kernel


@kernel
def search_subsets(roots: Floats, members: Indices, losses: Floats, subsets: Indices) -> None:
    """For each size, write the least loss and its subset (as bits). roots[0] is the QR triangle of [X, y].

    A triangle gives the loss of every leading run of its columns. Each level of the search drops one column
    and keeps those before it, and is skipped when even all its columns together would beat no record.
    """
    d = len(losses) - 1
    kept, drop = np.zeros(d + 1, np.intp), np.zeros(d + 1, np.intp)
    level, new = 0, True
    while level >= 0:
        R, m = roots[level], d - level
        if new:
            loss, bits = R[m, m] ** 2, 0
            for i in range(m):
                bits |= 1 << members[level, i]
            for size in range(m, kept[level], -1):
                if loss < losses[size] * (1 - 1e-12):
                    losses[size], subsets[size] = loss, bits
                loss += R[size - 1, m] ** 2
                bits ^= 1 << members[level, size - 1]
            drop[level] = m - 1
        drop[level] -= 1
        j = drop[level]
        if j < kept[level]:
            level, new = level - 1, False
            continue
        new = R[m, m] ** 2 < losses[j + 1]
        if new:
            child = roots[level + 1]
            for k in range(j):
                members[level + 1, k] = members[level, k]
            for k in range(j, m):
                members[level + 1, k] = members[level, min(k + 1, m - 1)]
                for i in range(j, k + 2):
                    child[i, k] = R[i, k + 1]
            for i in range(j, m):
                length = max(np.sqrt(child[i, i] ** 2 + child[i + 1, i] ** 2), 1e-300)
                cos, sin = child[i, i] / length, child[i + 1, i] / length
                for k in range(i, m):
                    upper, lower = child[i, k], child[i + 1, k]
                    child[i, k], child[i + 1, k] = cos * upper + sin * lower, cos * lower - sin * upper
            level += 1
            kept[level] = j
