"""A Cholesky factor L of G among the features order[:m], kept up as features come and go."""

import numpy as np

from regviz.engine.arrays import Floats, Indices
from regviz.engine.kernels.compiling import kernel

# A pivot below this share of its diagonal entry is rounding noise.
SINGULAR = 1e-13


@kernel
def forward(L: Floats, start: int, m: int, x: Floats) -> None:
    """x ← L⁻¹x, where the entries before `start` are done already."""
    for i in range(start, m):
        total, reciprocal = 0.0, 1 / L[i, i]
        for k in range(i):
            total += L[i, k] * x[k]
        x[i] = (x[i] - total) * reciprocal


@kernel
def backward(L: Floats, m: int, x: Floats) -> None:
    """x ← L⁻ᵀx, two rows at a time."""
    for i in range(m - 1, 0, -2):
        last = x[i] / L[i, i]
        second = (x[i - 1] - last * L[i, i - 1]) / L[i - 1, i - 1]
        x[i], x[i - 1] = last, second
        for k in range(i - 1):
            x[k] -= last * L[i, k] + second * L[i - 1, k]
    if m % 2:
        x[0] /= L[0, 0]


@kernel
def add_rows(G: Floats, order: Indices, m: int, amounts: Floats, total: Floats) -> None:
    """total += Σ amounts[i]·G[order[i]], four rows at a time."""
    for i in range(0, m, 4):
        i1, i2, i3 = min(i + 1, m - 1), min(i + 2, m - 1), min(i + 3, m - 1)
        r0, r1, r2, r3 = order[i], order[i1], order[i2], order[i3]
        a, b, c, e = amounts[i], amounts[i1] * (i + 1 < m), amounts[i2] * (i + 2 < m), amounts[i3] * (i + 3 < m)
        for j in range(len(total)):
            total[j] += a * G[r0, j] + b * G[r1, j] + c * G[r2, j] + e * G[r3, j]


@kernel
def begin_rows(L: Floats, order: Indices, m: int, G: Floats, features: Indices) -> None:
    """Work out the first m entries of the next four rows together, in one pass over L."""
    for i in range(m):
        a = b = c = e = 0.0
        for k in range(i):
            a, b = a + L[i, k] * L[m, k], b + L[i, k] * L[m + 1, k]
            c, e = c + L[i, k] * L[m + 2, k], e + L[i, k] * L[m + 3, k]
        reciprocal, j = 1 / L[i, i], order[i]
        L[m, i], L[m + 1, i] = (G[features[0], j] - a) * reciprocal, (G[features[1], j] - b) * reciprocal
        L[m + 2, i], L[m + 3, i] = (G[features[2], j] - c) * reciprocal, (G[features[3], j] - e) * reciprocal


@kernel
def extend_factor(L: Floats, order: Indices, begun: int, m: int, G: Floats, j: int, extra: float) -> float:
    """Write feature j, with `extra` added to its diagonal, as row m, whose first `begun` entries are there already.

    Returns the pivot as a share of the diagonal.
    """
    diagonal, pivot = G[j, j] + max(extra, 0.0), G[j, j] + extra
    for i in range(begun, m):
        L[m, i] = G[j, order[i]]
    forward(L, begun, m, L[m])
    for i in range(m):
        pivot -= L[m, i] * L[m, i]
    L[m, m] = np.sqrt(max(pivot, SINGULAR * diagonal))
    order[m] = j
    return pivot / diagonal


@kernel
def extend_in_turn(L: Floats, order: Indices, start: int, m: int, stop: int, G: Floats, extra: float) -> float:
    """`extend_factor` with order[m], as one of the rows from `start` to `stop`, which are begun four at a time."""
    begun = m - (m - start) % 4
    if begun + 4 > stop:
        begun = 0
    elif begun == m > 0:
        begin_rows(L, order, m, G, order[m:])
    return extend_factor(L, order, begun, m, G, order[m], extra)


@kernel
def shrink_factor(L: Floats, order: Indices, m: int, gone: int) -> None:
    """Remove row `gone`, and rotate the rest back into a triangle."""
    for i in range(gone, m - 1):
        order[i] = order[i + 1]
        for k in range(i + 2):
            L[i, k] = L[i + 1, k]
    for k in range(gone, m - 1):
        length = np.sqrt(L[k, k] ** 2 + L[k, k + 1] ** 2)
        cos, sin = L[k, k] / length, L[k, k + 1] / length
        for i in range(k, m - 1):
            L[i, k], L[i, k + 1] = cos * L[i, k] + sin * L[i, k + 1], cos * L[i, k + 1] - sin * L[i, k]
