"""The penalty on one coefficient, and its proximal step."""

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.kernels.compiling import kernel


@kernel
def raised(x: float, exponent: float) -> float:
    """x^exponent, by a square root where one will do, which is several times quicker."""
    if abs(exponent) == 0.5:
        return np.sqrt(x) if exponent > 0 else 1 / np.sqrt(x)
    return x**exponent


@kernel
def prox(z: float, step: float, kink: float, power: float, guess: float, jump: bool) -> float:
    """The x that minimises ½(x − z)² + step·pen(x), starting from `guess` if it is any good.

    For power < 1 without `jump`, the local minimum away from 0 is kept for as long as it exists.
    """
    size = abs(z)
    if step == 0.0 or size == 0.0:
        return z
    if power == 2.0:
        return np.copysign((size - step * kink) / (1 + 2 * step * (1 - kink)), z) if size > step * kink else 0.0
    if power == 0.0:
        return z if size * size > 2 * step or not jump else 0.0
    # Solve x + slope·x^(power − 1) = size.
    slope, x = step * power, abs(guess)
    if power < 1.0:
        # The left side is convex, so Newton's method falls from the right onto the larger root, if there is one.
        warm = 0.0 < x < size
        x = x if warm else size
        for _ in range(100):
            push = slope * raised(x, power - 1)
            rise = 1 - (1 - power) * push / x
            move = (x + push - size) / rise
            if rise <= 0.0 or move >= x:
                if not warm:
                    return 0.0
                x = size
            elif abs(move) <= 1e-8 * x:
                x -= move
                gain = size - x / 2 - (size - x) / power
                return np.copysign(x, z) if gain > 0.0 or not jump else 0.0
            else:
                x = min(x - move, size)
            warm = False
        return 0.0
    # The left side is convex in log x, and each of its terms alone bounds the root.
    for attempt in range(100):
        push = slope * raised(x, power - 1)
        if attempt == 0 and not 0.9 * size < x + push < 1.1 * size:
            x = min(size, (size / slope) ** (1 / (power - 1)))
            push = slope * raised(x, power - 1)
        if x < 1e-300:
            return 0.0
        move = (size - x - push) / (x + (power - 1) * push)
        if abs(move) <= 1e-8:
            return np.copysign(x + x * move, z)
        x = min(x * np.exp(move) if abs(move) > 0.01 else x + x * move, size)
    return np.copysign(x, z)


@kernel
def prox_each(z: Floats, step: Floats, power: float) -> Floats:
    x = np.empty(len(z))
    for i in range(len(z)):
        x[i] = prox(z[i], step[i], 0.0, power, 0.0, True)
    return x


@kernel
def pen(w: float, kink: float, power: float) -> float:
    if w == 0.0:
        return 0.0
    return kink * abs(w) + (1 - kink) * w * w if power == 2.0 else raised(abs(w), power)
