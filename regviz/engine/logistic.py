"""The log-loss, and its unpenalised fit."""

import numpy as np

from regviz.engine.arrays import Floats, blocks
from regviz.errors import Progress, ignore_progress


def sigmoid(score: Floats) -> Floats:
    """1 / (1 + exp(−score)): the probability of class 1."""
    return 1 / (1 + np.exp(np.minimum(-score, 700.0)))


def log_loss(margin: Floats) -> Floats:
    """log(1 + exp(−margin)), where the margin is the score signed by the true class."""
    return np.maximum(-margin, 0.0) + np.log1p(np.exp(-np.abs(margin)))


def weighted_gram(columns: Floats, weights: Floats) -> Floats:
    """columnsᵀ diag(weights) columns, for weights ≥ 0."""
    total = np.zeros((columns.shape[1],) * 2)
    for part in blocks(len(columns), max(4096, 50_000 / max(columns.shape[1], 1))):
        block = columns[part] * np.sqrt(weights[part, None])
        total += block.T @ block
    return total


def maximum_likelihood(
    columns: Floats, offset: Floats, start: Floats | None = None, progress: Progress = ignore_progress
) -> Floats | None:
    """The shortest x that minimises Σ log_loss(offset + columns·x), or None when no finite x does.

    Newton's method tells the two apart. Near a true minimum its steps vanish. Along a direction that
    separates the classes, even in part, each step adds about 1 to some margin while the loss stands still.
    """
    from regviz.engine.kernels.log_loss import row_losses  # numba is slow to import.

    gram = columns.T @ columns
    norms = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1.0))
    sizes, axes = np.linalg.eigh(gram / np.outer(norms, norms))
    kept = sizes > 1e-14 * max(sizes[-1], 1.0)
    basis = axes[:, kept] / np.sqrt(sizes[kept]) / norms[:, None]
    x, (miss, weights) = np.zeros(len(gram)) if start is None else start.copy(), np.empty((2, len(offset)))
    margins = offset + columns @ x
    loss = row_losses(margins, miss, weights)
    for _ in range(200 if kept.any() else 0):
        progress(0.0)
        hessian = basis.T @ weighted_gram(columns, weights) @ basis
        pull = miss @ columns @ basis
        hessian.flat[:: len(pull) + 1] += 1e-15 * hessian.trace() + 1e-100
        direction = np.linalg.solve(hessian, pull)
        step = basis @ direction
        change = columns @ step
        reach = np.abs(change).max()
        if reach > 0 and change.min() >= -1e-10 * reach and reach > 1e-6:
            return None
        if pull @ direction < 1e-11:
            if reach > 0.1:
                return None
            x += step
            break
        share = min(1.0, (10 + np.abs(margins).max()) / reach)
        while (trial := row_losses(moved := margins + share * change, miss, weights)) > loss * (1 + 1e-13):
            share /= 2
        x, margins, loss = x + share * step, moved, trial
        if (margins > offset).all():
            return None
    if not kept.all():
        idle = np.linalg.qr(axes[:, ~kept] / norms[:, None])[0]
        x -= idle @ (idle.T @ x)
    return x
