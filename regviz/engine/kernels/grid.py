"""The mean log-loss over a grid of two coefficients, with no exp or log per cell and row."""

import numpy as np

from regviz.engine.arrays import Floats, blocks
from regviz.engine.kernels.compiling import kernel
from regviz.engine.logistic import log_loss

# Products of numbers up to exp(LIMIT) stay finite.
LIMIT = 700.0


def log_loss_grid(offset: Floats, first: Floats, second: Floats, xs: Floats, ys: Floats) -> Floats:
    """mean log(1 + exp(−offset − first·x − second·y)), of shape (len(ys), len(xs)).

    The exponential is a product of one factor for each axis, and a sum of logs is the log of a product.
    """
    total = np.zeros((len(ys), len(xs)))
    middle = (ys.min() + ys.max()) / 2
    for part in blocks(len(offset), 1024):
        across = -(offset[part] + second[part] * middle)[:, None] - first[part, None] * xs
        down = second[part, None] * (middle - ys)
        reach = np.abs(down).max(axis=1)
        growth = np.maximum(across.max(axis=1) + reach, 0.0) + 1.0
        tame = (growth < LIMIT) & (reach < LIMIT - 100)
        if not tame.all():
            for row in np.flatnonzero(~tame):
                total += log_loss(-across[row] - down[row, :, None])
            across, down, growth = across[tame], down[tame], growth[tame]
        _add_logs(np.exp(across), np.exp(down), growth, total)
    return total / len(offset)


@kernel
def _add_logs(across: Floats, down: Floats, growth: Floats, total: Floats) -> None:
    """total[j, k] += Σ_i log(1 + down[i, j]·across[i, k]), where row i's terms are at most growth[i]."""
    height, width = total.shape
    product = np.ones((height, width))
    room = LIMIT
    for i in range(len(growth) + 1):
        last = i == len(growth)
        if last or growth[i] > room:
            largest = 1.0
            for j in range(height):
                for k in range(width):
                    if last or product[j, k] > 1e20 or growth[i] > LIMIT - 47:
                        total[j, k] += np.log(product[j, k])
                        product[j, k] = 1.0
                    largest = max(largest, product[j, k])
            room = LIMIT - np.log(largest)
        if not last:
            room -= growth[i]
            for j in range(height):
                factor = down[i, j]
                for k in range(width):
                    product[j, k] *= 1.0 + factor * across[i, k]
