"""The mean log-loss over a grid of two coefficients, with no exp or log per cell and row.

A row's exponential is a product of one factor for each axis, and a sum of logs is the log of a product.
"""

import numpy as np

from regviz.engine.arrays import Floats, Indices
from regviz.engine.kernels.compiling import kernel
from regviz.engine.kernels.log_loss import exponential

# Products of numbers up to exp(LIMIT) stay finite.
LIMIT = 700.0


@kernel
def _extremes(values: Floats) -> tuple[float, float]:
    """numba's own array minimum would bring in SciPy, and 25 MB, whenever the kernel is loaded."""
    low = high = values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
    return low, high


@kernel
def _multiply(across: Floats, down: Floats, count: int, product: Floats) -> None:
    """product[j, k] *= Π (1 + down[i, j]·across[i, k]), over the first `count` of four rows."""
    for j in range(len(product)):
        a, b, c, e = (
            down[0, j] * (count > 0),
            down[1, j] * (count > 1),
            down[2, j] * (count > 2),
            down[3, j] * (count > 3),
        )
        for k in range(product.shape[1]):
            first, second = 1 + a * across[0, k], 1 + c * across[2, k]
            product[j, k] *= (first + first * (b * across[1, k])) * (second + second * (e * across[3, k]))


@kernel
def _carry(product: Floats, doublings: Indices) -> None:
    """Move each product's power of 2 out of it."""
    bits = product.view(np.int64)
    for j in range(len(product)):
        for k in range(product.shape[1]):
            power = (bits[j, k] >> 52) - 1023
            doublings[j, k] += power
            bits[j, k] -= power << 52


@kernel
def log_loss_grid(offset: Floats, first: Floats, second: Floats, xs: Floats, ys: Floats) -> Floats:
    """mean log(1 + exp(−offset − first·x − second·y)), of shape (len(ys), len(xs))."""
    height, width = len(ys), len(xs)
    total, product, doublings = np.zeros((height, width)), np.ones((height, width)), np.zeros((height, width), np.int64)
    across, down, count, room = np.zeros((4, width)), np.zeros((4, height)), 0, LIMIT
    (left, right), (low, high) = _extremes(xs), _extremes(ys)
    middle, half = (high + low) / 2, (high - low) / 2
    for i in range(len(offset)):
        base, reach = -offset[i] - second[i] * middle, abs(second[i]) * half
        growth = max(base - min(first[i] * left, first[i] * right) + reach, 0.0) + 1.0
        if not (growth < LIMIT and reach < LIMIT - 100):
            for j in range(height):
                for k in range(width):
                    margin = offset[i] + first[i] * xs[k] + second[i] * ys[j]
                    total[j, k] += max(-margin, 0.0) + (np.log1p(np.exp(-abs(margin))) if abs(margin) < 40 else 0.0)
            continue
        if count == 4 or growth > room:
            _multiply(across, down, count, product)
            count = 0
        if growth > room:
            _carry(product, doublings)
            room = LIMIT
        for k in range(width):
            across[count, k] = exponential(base - first[i] * xs[k])
        for j in range(height):
            down[count, j] = exponential(second[i] * (middle - ys[j]))
        count, room = count + 1, room - growth
    _multiply(across, down, count, product)
    for j in range(height):
        for k in range(width):
            total[j, k] = (total[j, k] + np.log(product[j, k]) + np.log(2.0) * doublings[j, k]) / len(offset)
    return total
