"""A quadratic loss with any penalty."""

import numpy as np

from regviz.engine.arrays import Floats, Indices
from regviz.engine.kernels.cholesky import SINGULAR, add_rows, backward, extend_in_turn, forward, shrink_factor
from regviz.engine.kernels.compiling import kernel
from regviz.engine.kernels.coordinate import pen, prox

# A feature whose pivot is below this is a combination of the others, but for rounding.
REPLACEABLE = 1e-9


@kernel
def newton_step(
    G: Floats, q: Floats, w: Floats, lam: float, kink: float, power: float, L: Floats, order: Indices, m: int,
    work: Floats,
) -> tuple[int, bool]:  # fmt: skip
    """Take a Newton step among the non-zeros, reusing the first m rows of L, and update w and q.

    Returns the factor's new size, and whether the step stopped short where a coefficient reached 0.
    """
    d = len(w)
    slope, bend, cost, step, trial, change, held = work[0], work[1], work[2], work[3], work[4], work[5], work[6]
    moves = work[7]
    for j in range(d):
        held[j] = 0.0
        if w[j] != 0.0:
            cost[j] = pen(w[j], kink, power)
            curved = power * (cost[j] - kink * abs(w[j])) / w[j]
            slope[j] = lam / 2 * (curved + (kink if w[j] > 0 else -kink))
            bend[j] = lam * (1 - kink) if power == 2.0 else lam / 2 * (power - 1) * curved / w[j]
            # Where the penalty's curvature swamps the loss's, coordinate steps are already exact.
            held[j] = 1.0 if abs(bend[j]) < 1e4 * G[j, j] or power == 2.0 else 0.0
    for i in range(m - 1, -1, -1):
        if held[order[i]] == 0.0:
            shrink_factor(L, order, m, i)
            m -= 1
        else:
            held[order[i]] = 2.0
    for attempt in range(2):
        convex, start, size = True, m, m
        for j in range(d):
            if held[j] == 1.0 or (attempt == 1 and held[j] == 2.0):
                order[size], size = j, size + 1
        while convex and m < size:
            j = order[m]
            extra = bend[j] if attempt == 0 else 0.0
            pivot = extend_in_turn(L, order, start, m, size, G, extra)
            # At p = 0 no corner stops a step along a valley, so a feature that the others can replace must leave.
            if power == 0.0 and abs(pivot) < REPLACEABLE and (w[j] * L[m, m]) ** 2 < lam:
                for k in range(d):
                    q[k] += w[j] * G[j, k]
                w[j] = 0.0
                return m, True
            convex, m = pivot > 0.0 or extra >= 0.0, m + 1
            if attempt == 1 and pivot < SINGULAR:
                break  # One valley at a time: the step runs along it to a corner.
        if convex:
            break
        m = 0  # A concave penalty lies below its tangent, so a step that ignores its curvature still descends.
    for i in range(m):
        step[i] = q[order[i]] - slope[order[i]]
    forward(L, 0, m, step)
    backward(L, m, step)
    cornered = kink > 0.0 or 0.0 < power < 2.0
    first_zero, share = 1.0, 1.0
    for i in range(m):
        if cornered and step[i] / w[order[i]] < -1.0:
            first_zero = min(first_zero, -w[order[i]] / step[i])
    for _ in range(30):
        for j in range(d):
            change[j] = 0.0
        rise, total = 0.0, 0.0
        for i in range(m):
            old = w[order[i]]
            trial[i] = old + share * step[i]
            if cornered and trial[i] / old < 1e-14:
                trial[i] = 0.0
            moves[i] = trial[i] - old
        add_rows(G, order, m, moves, change)
        for i in range(m):
            j = order[i]
            # G's rounding can pass for a downhill direction, so long moves must gain more than it could.
            rise += moves[i] * (change[j] - 2 * q[j] + 1e-15 * G[j, j] * moves[i])
            rise += lam * (pen(trial[i], kink, power) - cost[j])
            total += lam * cost[j]
        if -np.inf < rise <= 1e-15 * total:  # A singular factor's step can be so long that the sum overflows.
            for i in range(m):
                w[order[i]] = trial[i]
            for j in range(d):
                q[j] -= change[j]
            return m, first_zero < 1.0 and share >= first_zero
        share = max(share / 4, first_zero) if share > max(first_zero, 0.1) else min(share / 4, first_zero)
    return 0, False


@kernel
def admit(G: Floats, q: Floats, w: Floats, lam: float, kink: float) -> float:
    """Let the zeros at a kink move, the most eager first, and at most double the non-zeros. Returns the largest step².

    Taken in order, a run of nearly equal features would all enter, and have to be thrown out one by one.
    """
    first, room = 0.0, 4
    for j in range(len(w)):
        room += w[j] != 0.0
    for _ in range(room):
        best, most = -1, first / 100
        for j in range(len(w)):
            excess = abs(q[j]) - lam * kink / 2
            if w[j] == 0.0 and excess > 0.0 and 4 * excess * excess > most * G[j, j] and G[j, j] > 0.0:
                best, most = j, 4 * excess * excess / G[j, j]
        if best < 0:
            break
        move = prox(q[best] / G[best, best], lam / (2 * G[best, best]), kink, 2.0, 0.0, True)
        first, w[best] = max(first, 4 * move * move * G[best, best]), move
        for k in range(len(w)):
            q[k] -= move * G[best, k]
    return first


@kernel
def descend(
    G: Floats, q: Floats, w: Floats, lam: float, kink: float, power: float, jump: bool, tolerance: float,
    share: float, L: Floats, order: Indices, m: int, work: Floats,
) -> tuple[int, float]:  # fmt: skip
    """Alternate sweeps of coordinate descent, which find the non-zeros, with Newton steps among those.

    Stops when no coordinate's proximal step exceeds the tolerance, or that `share` of the largest in the first sweep.
    Returns the factor's size and the last sweep's largest step. With no `share`, that is infinite if it never stopped.
    """
    d, before, stepped = len(w), np.inf, False
    for _ in range(10 if share else 500):
        largest, changed = 0.0, False
        for j in range(d):
            if G[j, j] > 0.0 and (w[j] != 0.0 or (kink == 0.0 and (jump or power > 1.0))):
                new = prox(w[j] + q[j] / G[j, j], lam / (2 * G[j, j]), kink, power, w[j], jump)
                move = new - w[j]
                if move != 0.0:
                    changed |= power < 1.0 and (new == 0.0 or w[j] == 0.0)
                    w[j] = new
                    if abs(move) > 1e-14 * abs(new):
                        largest = max(largest, 4 * move * move * G[j, j])
                    for k in range(d):
                        q[k] -= move * G[j, k]
        if kink > 0.0:
            largest = max(largest, admit(G, q, w, lam, kink))
        if not stepped:
            tolerance = max(tolerance, share * np.sqrt(largest))
        if largest <= tolerance**2 and not changed and (stepped or largest == 0.0):
            return m, np.sqrt(largest)
        # An old factor serves for as long as it gains a digit a step, or less where a new one is dear.
        if m < 12 or largest > before * 1e-2 ** min(1.0, 100 / m):
            m = 0
        before, stepped = np.inf if changed else largest, True
        for _ in range(d):
            m, short = newton_step(G, q, w, lam, kink, power, L, order, m, work)
            if not short:
                break
    return m, np.sqrt(largest) if share else np.inf


@kernel
def extrapolate(lambdas: Floats, w: Floats, k: int, smooth: bool) -> None:
    """Start fit k from fit k − 1, or on a smooth path from the parabola through the last three, in log λ."""
    a, b, c = 1.0, 0.0, 0.0
    if smooth and k >= 3:
        x1, x2 = np.log(lambdas[k - 1] / lambdas[k]), np.log(lambdas[k - 2] / lambdas[k])
        x3 = np.log(lambdas[k - 3] / lambdas[k])
        if 0.0 < x1 < min(0.5, 2 * (x2 - x1), 2 * (x3 - x2)):
            b, c = x1 * x3 / ((x2 - x1) * (x2 - x3)), x1 * x2 / ((x3 - x1) * (x3 - x2))
            a = 1 - b - c
    for j in range(w.shape[1]):
        w[k, j] = w[k - 1, j]
        if a != 1.0 and w[k - 1, j] != 0.0:
            guess = a * w[k - 1, j] + b * w[k - 2, j] + c * w[k - 3, j]
            if w[k - 3, j] == 0.0:
                guess = w[k - 1, j] + (w[k - 1, j] - w[k - 2, j]) * x1 / (x2 - x1)
            w[k, j] = guess if guess / w[k - 1, j] > 0.0 else w[k - 1, j]


@kernel
def quadratic_fits(
    G: Floats, c: Floats, lambdas: Floats, kink: float, power: float, tolerance: float, w: Floats, first: int,
    chained: bool, least_pivot: float,
) -> int:  # fmt: skip
    """Solve rows `first` onwards of w in place, each from itself or, if `chained`, from the rows before.

    Stops at a fit that didn't converge, or has a pivot below `least_pivot`. Returns its row, or else the number of λ.
    """
    d = len(c)
    L, order, work, q, m = np.empty((d, d)), np.empty(d, np.intp), np.empty((8, d)), np.empty(d), 0
    for k in range(first, len(lambdas)):
        if chained:
            extrapolate(lambdas, w, k, power > 1.0)
        elif m < 40:  # Only a large factor is worth lending to an unrelated start.
            m = 0
        for j in range(d):
            q[j] = c[j]
        noise = 0.0
        for i in range(d):
            known = w[k, i]
            if known != 0.0:
                noise += 1e-14 * abs(known) * np.sqrt(G[i, i])  # Huge coefficients that cancel leave this in q.
                for j in range(d):
                    q[j] -= known * G[i, j]
        m, left = descend(G, q, w[k], lambdas[k], kink, power, True, max(tolerance, noise), 0.0, L, order, m, work)
        shaky = not left <= tolerance or noise > tolerance
        for i in range(m):
            shaky |= L[i, i] ** 2 < least_pivot * G[order[i], order[i]]
        if shaky:
            return k
    return len(lambdas)
