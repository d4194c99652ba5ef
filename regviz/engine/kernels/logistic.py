"""Logistic loss with any penalty. A fit x is the coefficients followed by the intercept, and `columns` is Zᵀ."""

import numpy as np

from regviz.engine.arrays import Floats, Mask
from regviz.engine.kernels.compiling import kernel
from regviz.engine.kernels.coordinate import pen, prox
from regviz.engine.kernels.log_loss import logistic_hessian, logistic_loss, loss_along
from regviz.engine.kernels.quadratic import descend, extrapolate

# Digits won before a jump are lost again, so jumps are first tried at this many times the tolerance.
EARLY = 3000.0


@kernel
def logistic_jumps(
    columns: Floats, signs: Floats, x: Floats, lam: float, p: float, loss: float, gradient: Floats, margins: Floats,
    weights: Floats,
) -> bool:  # fmt: skip
    """For p < 1, move coefficients to or from 0 wherever that alone lowers J. Returns whether any moved.

    Most are ruled out by R(t) ≥ R(0) + R′t + h·t² / (2 + r|t|), with h = Σ weight·z² and r = Σ weight·|z|³ / h.
    """
    d, n = columns.shape
    second, promise = np.zeros(d), np.zeros(d)
    for j in range(d):
        g, h, third = gradient[j], 0.0, 0.0
        for i in range(n):
            square = weights[i] * columns[j, i] ** 2
            h += square
            third += square * abs(columns[j, i])
        second[j], r = h, third / max(h, 1e-300)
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
            after = loss_along(columns[j], signs, margins, -x[j])[0]
            move = -x[j] if after < loss + lam * pen(x[j], 0.0, p) - 1e-14 else 0.0
        else:
            # R lies above its tangent, so each trial shows how much further the next gain must be.
            slope = loss_along(columns[j], signs, margins, 0.0)[1] if moved else gradient[j]
            way, fall = -np.sign(slope), abs(slope)
            size = max((lam / fall) ** (1 / (1 - p)), 1e-9 * fall / max(second[j], 1e-9))
            while fall > 0.0 and lam * size**p < loss and size < 1e100:
                after, slope = loss_along(columns[j], signs, margins, way * size)
                gap, fall = after + lam * size**p - loss, -way * slope
                if gap < -1e-14:
                    move = way * size
                    break
                size += max(gap / fall, 0.02 * size)
        if move != 0.0:
            x[j], loss, moved = x[j] + move, after, True
            for i in range(n):
                margins[i] += move * signs[i] * columns[j, i]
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
    columns: Floats, signs: Floats, lambdas: Floats, kink: float, power: float, top: float, x: Floats, first: int,
    chained: bool, converged: Mask, unit: Floats, H: Floats, lost: int,
) -> int:  # fmt: skip
    """Like `quadratic_fits`, by proximal quasi-Newton steps. It solves every row, and says which `converged`.

    A step all but solves the penalised quadratic model. What it leaves, plus the model's error in the gradient at
    the new point, is how far that point is from optimal. A step that fails to lower J is retried with more damping.
    The Hessian H is computed afresh once the steps lost to its age have cost as much as that.
    H, which starts at 0, and the count `lost`, which is returned, carry on from call to call.
    """
    d, n = columns.shape
    G, L, order, work = np.empty((d, d)), np.empty((d, d)), np.empty(d, np.intp), np.empty((8, d))
    vectors, margins, weights, q = np.empty((5, d + 1)), np.empty(n), np.empty(n), np.empty(d)
    gradient, change, trial, step, spare = vectors[0], vectors[1], vectors[2], vectors[3], vectors[4]
    # A Hessian costs about n·d², and a step n·d for the loss and some d² for the model.
    m, patience = 0, n * d // ((n + 8 * d) * (12 if power > 1.0 else 6))
    lost = lost if H[d, d] > 0.0 else patience + 1
    for k in range(first, len(lambdas)):
        if chained:
            extrapolate(lambdas, x, k, power > 1.0)
        elif d < 24:  # Only a large Hessian is worth lending to an unrelated start.
            lost = patience + 1
        lam, fit, error, steps, damping, fresh = lambdas[k], x[k], np.inf, 0, 0.0, False
        loss = logistic_loss(columns, signs, fit, gradient, margins, weights)
        converged[k], early = False, EARLY
        for _ in range(500 + 10 * d):
            tolerance = max(min(4e-7 * top, 1e-4 * lam), 1e-11 * loss, 1e-30)
            if error <= early * tolerance and power < 1.0:
                if logistic_jumps(columns, signs, fit, lam, power, loss, gradient, margins, weights):
                    loss, error, steps = logistic_loss(columns, signs, fit, gradient, margins, weights), np.inf, 2
                    early, fresh = EARLY, False
                elif error <= tolerance:
                    converged[k] = True
                    break
                else:
                    early = 1.0
            if lost > patience:
                logistic_hessian(columns, weights, H)
                lost, m, fresh = 0, 0, True
            # The intercept isn't penalised, so it can be eliminated from the model.
            stiffness = H[d, d] + damping
            for i in range(d):
                lean = H[i, d] / stiffness
                for j in range(d):
                    G[i, j] = (H[i, j] - lean * H[d, j]) / 2
                G[i, i] += 1e-13 * H[i, i] + damping * unit[i] ** 2 / 2 * (H[i, i] > 0.0)
                q[i], trial[i] = (lean * gradient[d] - gradient[i]) / 2, fit[i]
            m, left = descend(G, q, trial[:d], lam, kink, power, power > 1.0, tolerance / 10, 0.01, L, order, m, work)
            trial[d], before, after = fit[d] - gradient[d] / stiffness, loss, 0.0
            for j in range(d):
                trial[d] -= H[d, j] / stiffness * (trial[j] - fit[j])
                # Large coefficients that cancel each other add rounding noise to the loss.
                before += lam * pen(fit[j], kink, power) + 1e-15 * loss * abs(fit[j]) * unit[j]
                after += lam * pen(trial[j], kink, power)
            if error <= tolerance:
                for j in range(d + 1):
                    fit[j] = trial[j]
                converged[k] = True
                break
            reached = logistic_loss(columns, signs, trial, change, margins, weights)
            accepted = reached + after <= before * (1 + 1e-13)
            promised, length = before - loss - after, 0.0
            for j in range(d + 1):
                step[j] = trial[j] - fit[j]
                promised -= gradient[j] * step[j]
                length += (step[j] * (unit[j] if j < d else 1.0)) ** 2
            if not accepted:
                # This much damping would about halve the step.
                damping, m = max(4 * damping, abs(promised) / length, 1e-30), 0
                if not damping < 1e30:
                    break
                if not fresh:
                    loss, lost = logistic_loss(columns, signs, fit, gradient, margins, weights), patience + 1
                continue
            for j in range(d + 1):
                fit[j], change[j], gradient[j] = trial[j], change[j] - gradient[j], change[j]
            error, mended = learn_curvature(H, step, change, unit, spare)
            error += left + 100 * damping * np.sqrt(length)
            loss, steps, damping, fresh = reached, steps + 1, damping / 5, False
            if error > tolerance:
                lost += int(steps > 1) if mended else patience + 1
    return lost
