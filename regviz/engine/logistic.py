"""The log-loss, and its unpenalised fit."""

import numpy as np

from regviz.engine.arrays import Floats, add_gram, blocks
from regviz.engine.kernels.log_loss import logistic_hessian, row_losses
from regviz.errors import Progress, ignore_progress

# With so few, BLAS spends longer repacking the columns than multiplying them.
FEW_COLUMNS = 32


def sigmoid(score: Floats) -> Floats:
    """1 / (1 + exp(−score)): the probability of class 1."""
    return 1 / (1 + np.exp(np.minimum(-score, 700.0)))


def log_loss(margin: Floats) -> Floats:
    """log(1 + exp(−margin)), where the margin is the score signed by the true class."""
    return np.maximum(-margin, 0.0) + np.log1p(np.exp(-np.abs(margin)))


def weighted_gram(columns: Floats, weights: Floats, ones: bool = False) -> Floats:
    """columnsᵀ diag(weights) columns, for weights ≥ 0. With `ones`, as if a last column held ones."""
    d = columns.shape[1]
    if d <= FEW_COLUMNS and columns.flags.f_contiguous:
        logistic_hessian(columns.T, weights, total := np.empty((d + 1, d + 1)))
        return total if ones else total[:d, :d]
    total = np.zeros((d + ones, d + ones))
    for part in blocks(len(columns), max(min(4096, len(columns) / 8), 50_000 / max(d, 1))):
        add_gram(total[:d, :d], columns[part] * np.sqrt(weights[part, None]))
    if ones:
        total[d] = total[:, d] = np.append(weights @ columns, weights.sum())
    return total


def maximum_likelihood(
    columns: Floats, offset: Floats, start: Floats, signs: Floats | None = None, progress: Progress = ignore_progress
) -> Floats | None:
    """The shortest x that minimises Σ log_loss(offset + columns·x), or None when no finite x does.

    With `signs`, x ends in an intercept, and each row's score is multiplied by its sign.

    Newton's method tells the two apart. Near a true minimum its steps vanish. Along a direction that
    separates the classes, even in part, each step adds about 1 to some margin while the loss stands still.
    """

    def effect(x: Floats) -> Floats:
        return columns @ x if signs is None else signs * (columns @ x[:-1] + x[-1])

    def pull_of(misses: Floats) -> Floats:
        return misses @ columns if signs is None else np.append(signs * misses @ columns, signs @ misses)

    basis, idle = _whitening(weighted_gram(columns, np.ones(len(offset)), signs is not None))
    x, (miss, weights) = start.copy(), np.empty((2, len(offset)))
    margins = offset + effect(x)
    loss = row_losses(margins, miss, weights)
    for _ in range(200 if basis.size else 0):
        progress(0.0)
        pull = pull_of(miss) @ basis
        direction = _solve_damped(basis.T @ weighted_gram(columns, weights, signs is not None) @ basis, pull)
        step = basis @ direction
        change = effect(step)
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
    return x - idle @ (idle.T @ x)


def _whitening(gram: Floats) -> tuple[Floats, Floats]:
    """A basis in which `gram` is the identity, and an orthonormal one of its null space. Overwrites `gram`."""
    norms = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1.0))
    gram /= np.outer(norms, norms)
    sizes, axes = np.linalg.eigh(gram)
    axes /= norms[:, None]
    null = np.count_nonzero(sizes <= 1e-14 * max(sizes[-1], 1.0))
    return axes[:, null:] / np.sqrt(sizes[null:]), np.linalg.qr(axes[:, :null])[0] if null else axes[:, :0].copy()


def _solve_damped(hessian: Floats, pull: Floats) -> Floats:
    hessian.flat[:: len(pull) + 1] += 1e-15 * hessian.trace() + 1e-100
    return np.asarray(np.linalg.solve(hessian, pull))
