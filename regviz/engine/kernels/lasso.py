"""The lasso, from knot to knot."""

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.kernels.cholesky import (
    SINGULAR,
    add_rows,
    backward,
    extend_factor,
    extend_in_turn,
    forward,
    shrink_factor,
)
from regviz.engine.kernels.compiling import kernel


@kernel
def lasso_knots(G: Floats, c: Floats, stop: float, scale: float, lambdas: Floats, w: Floats, pivots: Floats) -> int:
    """Follow the path from (lambdas[0], w[0]) down to λ = stop, or until the arrays are full. Returns their length.

    Between knots the non-zeros are u − μ·v, with μ = λ/2, Gu = c and Gv = their signs. Tied events are taken
    one at a time, lowest feature first, which cannot cycle. pivots[k] is the least pivot on the way to knot k.
    """
    d = len(c)
    L, order = np.empty((d, d)), np.empty(d, np.intp)
    work = np.zeros((11, d))
    u, v, q, rate, signs, place, barred = work[0], work[1], work[2], work[3], work[4], work[5], work[6]
    half_u, half_v, all_u, all_v, known = work[7], work[8], work[9], work[10], 0
    m, count, mu, noise, pivot = 0, 1, lambdas[0] / 2, 1e-14 * scale, 1.0
    for j in range(d):
        if w[0, j] != 0.0:
            order[m], signs[j] = j, 1.0 if w[0, j] > 0 else -1.0
            m += 1
    for i in range(m):
        extend_in_turn(L, order, 0, i, m, G, 0.0)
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
        if 3 * m < d:
            add_rows(G, order, m, u, q)
            add_rows(G, order, m, v, rate)
        else:  # Only the zeros need these, and one pass over their rows now reads less than two over the others.
            for j in range(d):
                all_u[j], all_v[j] = (u[int(place[j])], v[int(place[j])]) if signs[j] != 0.0 else (0.0, 0.0)
            for j in range(d):
                if signs[j] == 0.0:
                    along_u, along_v = 0.0, 0.0
                    for k in range(d):
                        along_u, along_v = along_u + G[j, k] * all_u[k], along_v + G[j, k] * all_v[k]
                    q[j], rate[j] = along_u - c[j], along_v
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
        if enters and extend_factor(L, order, 0, m, G, event, 0.0) < SINGULAR:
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
