"""The log-loss and its derivatives. `columns` is Zᵀ, so that every inner loop runs down the rows and vectorises."""

import math

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.kernels.compiling import kernel

# A block of rows stays in the cache between passes, and a product of this many numbers up to 2 stays finite.
ROWS = 960
DOUBLINGS = 1 / math.log(2)
# The Taylor series of 2^x, from its highest power down. It is exact to a float's last digit for |x| ≤ ½.
SERIES = tuple(math.log(2) ** power / math.factorial(power) for power in range(13, -1, -1))


@kernel
def exponential(x: float) -> float:
    """exp(x), for x ≤ 709. A call of the C library's exp would keep a loop from vectorising."""
    exponent = -1023.0 if x < -709.0 else x * DOUBLINGS
    whole, series = np.rint(exponent), 0.0
    for power in range(len(SERIES)):
        series = series * (exponent - whole) + SERIES[power]
    return series * np.int64((np.int32(whole) + 1023) << 52).view(np.float64)


@kernel
def block_loss(margins: Floats, signs: Floats, weights: Floats, slopes: Floats, spare: Floats, share: float) -> float:
    """Σ log(1 + exp(−margin)). Also writes `share` times each row's curvature, and its slope by the score."""
    total, count = 0.0, len(margins)
    for i in range(count):
        spare[i] = exponential(-abs(margins[i]))
        total += max(-margins[i], 0.0)
    for i in range(count):
        odds = spare[i]
        sure = 1 / (1 + odds)
        weights[i] = share * odds * sure * sure
        slopes[i] = -share * signs[i] * (odds * sure if margins[i] > 0 else sure)
    # A sum of logs is the log of a product, which is kept less 1 so that tiny losses keep their digits.
    while count > 1:
        half = count // 2
        count -= half
        folded = spare[count:]
        for i in range(half):
            spare[i] += folded[i] * (1 + spare[i])
    return total + np.log1p(spare[0])


@kernel
def logistic_loss(
    columns: Floats, signs: Floats, x: Floats, gradient: Floats, margins: Floats, weights: Floats
) -> float:
    """R(x). Also writes ∇R, and each row's margin and curvature."""
    d, n = columns.shape
    slopes, spare, used, m = np.empty(ROWS), np.empty(ROWS), np.empty(d, np.intp), 0
    for j in range(d):
        gradient[j], used[m] = 0.0, j
        m += x[j] != 0.0
    total, gradient[d] = 0.0, 0.0
    for start in range(0, n, ROWS):
        margin, sign = margins[start : start + ROWS], signs[start:]
        for i in range(len(margin)):
            margin[i] = sign[i] * x[d]
        for k in range(0, m, 4):
            j0, j1, j2, j3 = used[k], used[min(k + 1, m - 1)], used[min(k + 2, m - 1)], used[min(k + 3, m - 1)]
            z0, z1, z2, z3 = columns[j0, start:], columns[j1, start:], columns[j2, start:], columns[j3, start:]
            a, b, c, e = x[j0], x[j1] * (k + 1 < m), x[j2] * (k + 2 < m), x[j3] * (k + 3 < m)
            for i in range(len(margin)):
                margin[i] += sign[i] * (a * z0[i] + b * z1[i] + c * z2[i] + e * z3[i])
        total += block_loss(margin, sign, weights[start:], slopes, spare, 1 / n)
        for j in range(0, d, 2):
            z0, z1, a, b = columns[j, start:], columns[min(j + 1, d - 1), start:], 0.0, 0.0
            for i in range(len(margin)):
                a += slopes[i] * z0[i]
                b += slopes[i] * z1[i]
            gradient[j] += a
            gradient[j + 1] += b * (j + 1 < d)
        a = 0.0
        for i in range(len(margin)):
            a += slopes[i]
        gradient[d] += a
    return total / n


@kernel
def row_losses(margins: Floats, misses: Floats, weights: Floats) -> float:
    """Σ log(1 + exp(−margin)). Also writes each row's downhill slope, and its curvature."""
    total, spare, signs = 0.0, np.empty(ROWS), np.full(ROWS, -1.0)
    for start in range(0, len(margins), ROWS):
        total += block_loss(margins[start : start + ROWS], signs, weights[start:], misses[start:], spare, 1.0)
    return total


@kernel
def slice_terms(offset: Floats, first: Floats, second: Floats, x: float, y: float) -> Floats:
    """R, its two slopes and its curvatures xx, xy and yy, where margin = offset + first·x + second·y."""
    n, terms, work, signs = len(offset), np.zeros(6), np.empty((4, ROWS)), np.ones(ROWS)
    for start in range(0, n, ROWS):
        margins, weights, slopes = work[0, : n - start], work[1], work[2]
        held, u, v = offset[start:], first[start:], second[start:]
        for i in range(len(margins)):
            margins[i] = held[i] + u[i] * x + v[i] * y
        total, gu, gv, uu, uv, vv = block_loss(margins, signs, weights, slopes, work[3], 1.0), 0.0, 0.0, 0.0, 0.0, 0.0
        for i in range(len(margins)):
            gu, gv = gu + slopes[i] * u[i], gv + slopes[i] * v[i]
            uu, uv, vv = uu + weights[i] * u[i] ** 2, uv + weights[i] * u[i] * v[i], vv + weights[i] * v[i] ** 2
        for k in range(6):
            terms[k] += (total, gu, gv, uu, uv, vv)[k] / n
    return terms


@kernel
def mean_losses(signs: Floats, scores: Floats) -> Floats:
    """R for each of a stack of scores."""
    n, means, work = len(signs), np.zeros(len(scores)), np.empty((4, ROWS))
    for k in range(len(scores)):
        for start in range(0, n, ROWS):
            margins, sign, score = work[0, : n - start], signs[start:], scores[k, start:]
            for i in range(len(margins)):
                margins[i] = sign[i] * score[i]
            means[k] += block_loss(margins, sign, work[1], work[2], work[3], 1.0) / n
    return means


@kernel
def logistic_hessian(columns: Floats, weights: Floats, H: Floats) -> None:
    """H = [Z, 1]ᵀ diag(weights) [Z, 1], in tiles of 4 × 2 sums that stay in registers."""
    d, n = columns.shape
    weighted, ones = np.empty((4, ROWS)), np.ones(ROWS)
    for j in range(d + 1):
        for k in range(d + 1):
            H[j, k] = 0.0
    for start in range(0, n, ROWS):
        weight = weights[start : start + ROWS]
        for j in range(0, d + 1, 4):
            for k in range(4):
                z = columns[j + k, start:] if j + k < d else ones
                for i in range(len(weight)):
                    weighted[k, i] = max(weight[i], 1e-100) * z[i]
            for k in range(0, min(j + 4, d + 1), 2):
                u, v = columns[k, start:] if k < d else ones, columns[k + 1, start:] if k + 1 < d else ones
                u0 = u1 = u2 = u3 = v0 = v1 = v2 = v3 = 0.0
                for i in range(len(weight)):
                    a, b, c, e = weighted[0, i], weighted[1, i], weighted[2, i], weighted[3, i]
                    u0, u1, u2, u3 = u0 + a * u[i], u1 + b * u[i], u2 + c * u[i], u3 + e * u[i]
                    v0, v1, v2, v3 = v0 + a * v[i], v1 + b * v[i], v2 + c * v[i], v3 + e * v[i]
                for i in range(min(4, d + 1 - j)):
                    H[j + i, k] += (u0, u1, u2, u3)[i]
                    if k < d:
                        H[j + i, k + 1] += (v0, v1, v2, v3)[i]
    for j in range(d + 1):
        for k in range(j):
            H[k, j] = H[j, k]


@kernel
def loss_along(column: Floats, signs: Floats, margins: Floats, move: float) -> tuple[float, float]:
    """R and its slope, were the column's coefficient to change by `move`."""
    n, work = len(signs), np.empty((4, ROWS))
    total, slope, slopes = 0.0, 0.0, work[1]
    for start in range(0, n, ROWS):
        moved, z, sign, margin = work[0, : n - start], column[start:], signs[start:], margins[start:]
        for i in range(len(moved)):
            moved[i] = margin[i] + move * sign[i] * z[i]
        total += block_loss(moved, sign, work[2], slopes, work[3], 1 / n)
        for i in range(len(moved)):
            slope += slopes[i] * z[i]
    return total / n, slope
