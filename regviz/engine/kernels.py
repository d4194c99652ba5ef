"""The compiled inner loops. They call each other, so they share one file: numba's cache watches only that.

Penalties arrive as `Penalty.form`: pen(w) = kink·|w| + (1 − kink)·|w|^power. A quadratic loss is
wᵀGw − 2cᵀw, and q = c − Gw is half its downhill gradient. Loops run from 0 so that they vectorise.
"""

import numpy as np

from regviz.engine.arrays import Floats, Indices
from regviz.engine.compiling import kernel

# A Cholesky pivot below this share of its diagonal entry is rounding noise.
SINGULAR = 1e-13


# ---- One coefficient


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


# ---- A Cholesky factor L of G among the features order[:m], kept up as features come and go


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
def extend_factor(L: Floats, order: Indices, m: int, G: Floats, j: int, extra: float) -> float:
    """Write feature j, with `extra` added to its diagonal, as row m. Returns the pivot as a share of the diagonal."""
    diagonal, pivot = G[j, j] + max(extra, 0.0), G[j, j] + extra
    for i in range(m):
        L[m, i] = G[j, order[i]]
    forward(L, 0, m, L[m])
    for i in range(m):
        pivot -= L[m, i] * L[m, i]
    L[m, m] = np.sqrt(max(pivot, SINGULAR * diagonal))
    order[m] = j
    return pivot / diagonal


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


# ---- The lasso, from knot to knot


@kernel
def lasso_knots(G: Floats, c: Floats, stop: float, scale: float, lambdas: Floats, w: Floats, pivots: Floats) -> int:
    """Follow the path from (lambdas[0], w[0]) down to λ = stop, or until the arrays are full. Returns their length.

    Between knots the non-zeros are u − μ·v, with μ = λ/2, Gu = c and Gv = their signs. Tied events are taken
    one at a time, lowest feature first, which cannot cycle. pivots[k] is the least pivot on the way to knot k.
    """
    d = len(c)
    L, order = np.empty((d, d)), np.empty(d, np.intp)
    work = np.zeros((9, d))
    u, v, q, rate, signs, place, barred = work[0], work[1], work[2], work[3], work[4], work[5], work[6]
    half_u, half_v, known = work[7], work[8], 0
    m, count, mu, noise, pivot = 0, 1, lambdas[0] / 2, 1e-14 * scale, 1.0
    for j in range(d):
        if w[0, j] != 0.0:
            extend_factor(L, order, m, G, j, 0.0)
            signs[j] = 1.0 if w[0, j] > 0 else -1.0
            m += 1
    for _ in range(20 * (d + len(lambdas))):
        for i in range(known, m):
            half_u[i], half_v[i], place[order[i]] = c[order[i]], signs[order[i]], i
        forward(L, known, m, half_u)
        forward(L, known, m, half_v)
        known = m
        for i in range(m):
            u[i], v[i] = half_u[i], half_v[i]
            pivot = min(pivot, L[i, i] ** 2 / G[order[i], order[i]])
        backward(L, m, u)
        backward(L, m, v)
        for j in range(d):
            q[j], rate[j] = -c[j], 0.0
        add_rows(G, order, m, u, q)
        add_rows(G, order, m, v, rate)
        for j in range(d):
            q[j] = -q[j]
        event, at = -1, stop / 2
        for j in range(d):
            when = 0.0
            if signs[j] != 0.0:
                i = int(place[j])
                if signs[j] * v[i] < 0.0 and u[i] ** 2 * G[j, j] > noise**2:
                    when = u[i] / v[i]
            elif barred[j] == 0.0 and q[j] ** 2 > noise**2 * G[j, j]:
                closing = 1 - rate[j] if q[j] > 0 else 1 + rate[j]
                when = abs(q[j]) / closing if closing > 1e-11 else 0.0
            when = mu if when > mu * (1 - 1e-12) else when
            if when > at:
                event, at = j, when
        enters = event >= 0 and signs[event] == 0.0
        if enters and extend_factor(L, order, m, G, event, 0.0) < SINGULAR:
            barred[event], pivot = 1.0, 0.0
            continue
        if at < mu:
            for i in range(m):
                j, value = order[i], u[i] - at * v[i]
                w[count, j] = value if value * signs[j] * np.sqrt(G[j, j]) > noise else 0.0
            lambdas[count], pivots[count] = 2 * at, pivot
            count, mu, pivot = count + 1, at, 1.0
        if event < 0:
            break
        if enters:
            signs[event] = 1.0 if q[event] > 0 else -1.0
            m += 1
        else:
            known = int(place[event])
            shrink_factor(L, order, m, known)
            w[count - 1, event], signs[event] = 0.0, 0.0
            m -= 1
            for j in range(d):
                barred[j] = 0.0
        if count == len(lambdas):
            break
    return count


# ---- A quadratic loss with any penalty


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
        convex = True
        for j in range(d):
            if held[j] == 1.0 or (attempt == 1 and held[j] == 2.0):
                extra = bend[j] if attempt == 0 else 0.0
                convex = extend_factor(L, order, m, G, j, extra) > 0.0 or extra >= 0.0
                m += 1
                if not convex:
                    break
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
        if rise <= 1e-15 * total:
            for i in range(m):
                w[order[i]] = trial[i]
            for j in range(d):
                q[j] -= change[j]
            return m, first_zero < 1.0 and share >= first_zero
        share = max(share / 4, first_zero) if share > max(first_zero, 0.1) else min(share / 4, first_zero)
    return 0, False


@kernel
def descend(
    G: Floats, q: Floats, w: Floats, lam: float, kink: float, power: float, jump: bool, tolerance: float,
    L: Floats, order: Indices, m: int, work: Floats,
) -> tuple[int, bool]:  # fmt: skip
    """Alternate sweeps of coordinate descent, which find the non-zeros, with Newton steps among those.

    Stops when no coordinate's proximal step exceeds the tolerance. Returns the factor's size, and whether it did.
    """
    d, before, stepped = len(w), np.inf, False
    for _ in range(500):
        largest, changed = 0.0, False
        for j in range(d):
            if G[j, j] > 0.0 and (jump or power > 1.0 or w[j] != 0.0):
                new = prox(w[j] + q[j] / G[j, j], lam / (2 * G[j, j]), kink, power, w[j], jump)
                move = new - w[j]
                if move != 0.0:
                    changed |= power < 1.0 and (new == 0.0 or w[j] == 0.0)
                    w[j] = new
                    if abs(move) > 1e-14 * abs(new):
                        largest = max(largest, 4 * move * move * G[j, j])
                    for k in range(d):
                        q[k] -= move * G[j, k]
        if largest <= tolerance**2 and not changed and (stepped or largest == 0.0):
            return m, True
        # An old factor serves for as long as it gains a digit a step. A small one is cheap to redo.
        if m < 12 or largest > 1e-2 * before:
            m = 0
        before, stepped = np.inf if changed else largest, True
        for _ in range(d):
            m, short = newton_step(G, q, w, lam, kink, power, L, order, m, work)
            if not short:
                break
    return m, False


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
    chained: bool, pivots: Floats,
) -> None:  # fmt: skip
    """Solve rows `first` onwards of w in place, each from itself or, if `chained`, from the rows before.

    pivots[k] is the least pivot of fit k's Newton system, or −1 if it didn't converge.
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
        for i in range(d):
            known = w[k, i]
            if known != 0.0:
                for j in range(d):
                    q[j] -= known * G[i, j]
        m, converged = descend(G, q, w[k], lambdas[k], kink, power, True, tolerance, L, order, m, work)
        pivots[k] = 1.0 if converged else -1.0
        for i in range(m):
            pivots[k] = min(pivots[k], L[i, i] ** 2 / G[order[i], order[i]])


# ---- Logistic loss with any penalty. A fit x is the coefficients followed by the intercept.


@kernel
def logistic_loss(Z: Floats, signs: Floats, x: Floats, gradient: Floats, margins: Floats, weights: Floats) -> float:
    """R(x). Also writes ∇R, and each row's margin and curvature."""
    n, d = Z.shape
    for j in range(d + 1):
        gradient[j] = 0.0
    total = 0.0
    for start in range(0, n, 64):
        # Rows go in blocks, to stay in the cache between the two passes and to share one log.
        rows, margin, weight, sign = Z[start : start + 64], margins[start:], weights[start:], signs[start:]
        for i in range(len(rows)):
            score = 0.0
            for j in range(d):
                score += rows[i, j] * x[j]
            margin[i] = sign[i] * (score + x[d])
        for i in range(len(rows)):
            weight[i] = np.exp(-abs(margin[i]))
        excess = 0.0
        for i in range(len(rows)):
            odds = weight[i]
            sure = 1 / (1 + odds)
            excess += odds * (1 + excess)
            total += max(-margin[i], 0.0)
            weight[i] = odds * sure * sure / n
            miss = sign[i] * (odds * sure if margin[i] > 0 else sure) / n
            for j in range(d):
                gradient[j] -= miss * rows[i, j]
            gradient[d] -= miss
        total += np.log1p(excess)
    return total / n


@kernel
def logistic_hessian(Z: Floats, weights: Floats, H: Floats) -> None:
    """H = [Z, 1]ᵀ diag(weights) [Z, 1], from blocks of rows that stay in the cache."""
    n, d = Z.shape
    rows, amounts = np.empty(32, np.intp), np.empty(32)
    for j in range(d + 1):
        for k in range(d + 1):
            H[j, k] = 0.0
    for start in range(0, n, 32):
        m = min(32, n - start)
        for i in range(m):
            rows[i] = start + i
            H[d, d] += max(weights[start + i], 1e-100)
        for j in range(d + 1):
            for i in range(m):
                amounts[i] = max(weights[start + i], 1e-100) * (Z[start + i, j] if j < d else 1.0)
            # A width that fills whole vectors is quicker than an exact triangle.
            add_rows(Z, rows, m, amounts, H[j, : min((j + 8) // 8 * 8, d)])
    for j in range(d + 1):
        for k in range(j):
            H[k, j] = H[j, k]


@kernel
def loss_along(Z: Floats, signs: Floats, margins: Floats, j: int, move: float) -> tuple[float, float]:
    """R and its slope, were coefficient j to change by `move`."""
    total, slope, product = 0.0, 0.0, 1.0
    for i in range(len(signs)):
        lever = signs[i] * Z[i, j]
        margin = margins[i] + move * lever
        odds = np.exp(-abs(margin))
        total, product = total + max(-margin, 0.0), product * (1 + odds)
        if product > 1e100:
            total, product = total + np.log(product), 1.0
        slope -= lever * (odds if margin > 0 else 1.0) / (1 + odds)
    return (total + np.log(product)) / len(signs), slope / len(signs)


@kernel
def logistic_jumps(
    Z: Floats, signs: Floats, x: Floats, lam: float, p: float, loss: float, gradient: Floats, margins: Floats,
    weights: Floats,
) -> bool:  # fmt: skip
    """For p < 1, move coefficients to or from 0 wherever that alone lowers J. Returns whether any moved.

    Most are ruled out by R(t) ≥ R(0) + R′t + h·t² / (2 + r|t|), with h = Σ weight·z² and r = Σ weight·|z|³ / h.
    """
    n, d = Z.shape
    second, third, promise = np.zeros(d), np.zeros(d), np.zeros(d)
    for i in range(n):
        for j in range(d):
            square = weights[i] * Z[i, j] ** 2
            second[j] += square
            third[j] += square * abs(Z[i, j])
    for j in range(d):
        g, h, r = gradient[j], second[j], third[j] / max(second[j], 1e-300)
        if x[j] != 0.0:
            if h * x[j] ** 2 / (2 + r * abs(x[j])) - g * x[j] < lam * pen(x[j], 0.0, p):
                promise[j] = np.inf
        elif g != 0.0 and (h <= r * abs(g) or prox(g / (h - r * abs(g)), lam / (h - r * abs(g)), 0.0, p, 0.0, True)):
            promise[j] = g * g / max(h, 1e-300)
    moved = False
    for _ in range(d):
        j = 0
        for k in range(d):
            j = k if promise[k] > promise[j] else j
        if promise[j] == 0.0:
            break
        promise[j], move, after = 0.0, 0.0, loss
        if x[j] != 0.0:
            after = loss_along(Z, signs, margins, j, -x[j])[0]
            move = -x[j] if after < loss + lam * pen(x[j], 0.0, p) - 1e-14 else 0.0
        else:
            # R lies above its tangent, so each trial shows how much further the next gain must be.
            slope = loss_along(Z, signs, margins, j, 0.0)[1] if moved else gradient[j]
            way, fall = -np.sign(slope), abs(slope)
            size = max((lam / fall) ** (1 / (1 - p)), 1e-9 * fall / max(second[j], 1e-9))
            while fall > 0.0 and lam * size**p < loss and size < 1e100:
                after, slope = loss_along(Z, signs, margins, j, way * size)
                gap, fall = after + lam * size**p - loss, -way * slope
                if gap < -1e-14:
                    move = way * size
                    break
                size += max(gap / fall, 0.02 * size)
        if move != 0.0:
            x[j], loss, moved = x[j] + move, after, True
            for i in range(n):
                margins[i] += move * signs[i] * Z[i, j]
    return moved


@kernel
def learn_curvature(H: Floats, step: Floats, change: Floats, unit: Floats, expected: Floats) -> tuple[float, bool]:
    """BFGS: fold into H the gradient's change over a step. Returns H's error, and whether it was worth mending."""
    size = len(step)
    error, model_bend, true_bend = 0.0, 0.0, 0.0
    for i in range(size):
        total = 0.0
        for j in range(size):
            total += H[i, j] * step[j]
        expected[i] = total
        error = max(error, abs(change[i] - total) / (unit[i] if i < size - 1 else 1.0))
        model_bend += step[i] * total
        true_bend += step[i] * change[i]
    if not 0.2 * model_bend < true_bend < 5 * model_bend:
        return error, False
    for i in range(size):
        gained, dropped = change[i] / true_bend, expected[i] / model_bend
        for j in range(size):
            H[i, j] += gained * change[j] - dropped * expected[j]
    return error, True


@kernel
def logistic_fits(
    Z: Floats, signs: Floats, lambdas: Floats, kink: float, power: float, top: float, x: Floats, first: int,
    chained: bool, pivots: Floats, unit: Floats, H: Floats,
) -> None:  # fmt: skip
    """Like `quadratic_fits`, by proximal quasi-Newton steps. H carries the Hessian between calls, and starts at 0.

    A step solves the penalised quadratic model exactly, so the model's error in the gradient at the new
    point is how far that point is from optimal. A step that fails to lower J is retried with more
    damping. H is computed afresh once the steps lost to its age have cost as much as that.
    """
    n, d = Z.shape
    G, L, order, work = np.empty((d, d)), np.empty((d, d)), np.empty(d, np.intp), np.empty((8, d))
    vectors, margins, weights, q = np.empty((5, d + 1)), np.empty(n), np.empty(n), np.empty(d)
    gradient, change, trial, step, spare = vectors[0], vectors[1], vectors[2], vectors[3], vectors[4]
    m, patience = 0, d // 16 if power > 1.0 else d // 6
    lost = 0 if H[d, d] > 0.0 else patience + 1
    for k in range(first, len(lambdas)):
        if chained:
            extrapolate(lambdas, x, k, power > 1.0)
        else:
            lost = patience + 1
        lam, fit, error, steps, damping, accepted = lambdas[k], x[k], np.inf, 0, 0.0, True
        loss = logistic_loss(Z, signs, fit, gradient, margins, weights)
        pivots[k] = -1.0
        for _ in range(500 + 10 * d):
            tolerance = max(min(4e-7 * top, 1e-4 * lam), 1e-11 * loss, 1e-30)
            if error <= tolerance and power < 1.0:
                if not logistic_jumps(Z, signs, fit, lam, power, loss, gradient, margins, weights):
                    pivots[k] = 1.0
                    break
                loss, error, steps = logistic_loss(Z, signs, fit, gradient, margins, weights), np.inf, 2
            if lost > patience and accepted:
                logistic_hessian(Z, weights, H)
                lost, m = 0, 0
            # The intercept isn't penalised, so it can be eliminated from the model.
            stiffness = H[d, d] + damping
            for i in range(d):
                lean = H[i, d] / stiffness
                for j in range(d):
                    G[i, j] = (H[i, j] - lean * H[d, j]) / 2
                G[i, i] += 1e-13 * H[i, i] + damping * unit[i] ** 2 / 2 * (H[i, i] > 0.0)
                q[i], trial[i] = (lean * gradient[d] - gradient[i]) / 2, fit[i]
            m, solved = descend(G, q, trial[:d], lam, kink, power, power > 1.0, tolerance / 10, L, order, m, work)
            trial[d], before, after = fit[d] - gradient[d] / stiffness, loss, 0.0
            for j in range(d):
                trial[d] -= H[d, j] / stiffness * (trial[j] - fit[j])
                # Large coefficients that cancel each other add rounding noise to the loss.
                before += lam * pen(fit[j], kink, power) + 1e-15 * loss * abs(fit[j]) * unit[j]
                after += lam * pen(trial[j], kink, power)
            if error <= tolerance:
                for j in range(d + 1):
                    fit[j] = trial[j]
                pivots[k] = 1.0
                break
            reached = logistic_loss(Z, signs, trial, change, margins, weights)
            accepted = reached + after <= before * (1 + 1e-13)
            promised, length = before - loss - after, 0.0
            for j in range(d + 1):
                step[j] = trial[j] - fit[j]
                promised -= gradient[j] * step[j]
                length += (step[j] * (unit[j] if j < d else 1.0)) ** 2
            if not accepted:
                # This much damping would about halve the step.
                damping, lost, m = max(4 * damping, abs(promised) / length, 1e-30), patience + 1, 0
                if not damping < 1e30:
                    break
                continue
            for j in range(d + 1):
                fit[j], change[j], gradient[j] = trial[j], change[j] - gradient[j], change[j]
            error, mended = learn_curvature(H, step, change, unit, spare)
            error = error + 100 * damping * np.sqrt(length) if solved else np.inf
            loss, steps, damping = reached, steps + 1, damping / 5
            if error > tolerance:
                lost += int(steps > 1) if mended else patience + 1
