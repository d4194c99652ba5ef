"""From rows of data, or a sandbox's quadratic, to a Problem."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from regviz.engine.arrays import BAND, Floats, Indices, blocks, triangle
from regviz.engine.losses import GramProblem, Problem, Root
from regviz.engine.row_losses import LogisticProblem, WideProblem
from regviz.engine.scaling import Moments, Scaling, centre_columns, require_squarable, spread
from regviz.engine.slices import Slice
from regviz.errors import InputError

__all__ = ["LOSSES", "Problem", "Scaling", "Slice", "from_moments", "prepare", "quadratic_problem", "suits_moments"]

LOSSES = ("squared", "logistic")


def suits_moments(n_rows: int, n_features: int, loss: str) -> bool:
    """Whether XᵀX is the best summary of such data."""
    return loss == "squared" and n_features <= max(n_rows, 32)


def prepare(
    X: ArrayLike,
    y: ArrayLike,
    loss: str = "squared",
    standardize: bool = True,
    *,
    rows: Indices | None = None,
    fill: bool = True,
    copy: bool = False,
) -> Problem:
    """The loss on these data, or on some `rows` of them. y is 0 or 1 for logistic loss.

    With `fill`, a NaN in X stands for its column's mean. An ill-conditioned Problem reads X and y again
    later, so ask for a `copy` if they might change.
    """
    if loss not in LOSSES:
        raise InputError(f'loss must be "squared" or "logistic", not {loss!r}.')
    table, target = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    target = target if rows is None else target[rows]
    problem: Problem
    if suits_moments(len(target), table.shape[1], loss):
        table = table if rows is None else table[rows]
        problem = from_moments(Moments.of(table, target, fill), standardize, lambda: (table, target))
        if copy and (table.size < 20_000 or not problem.well_conditioned()):
            table, target = table.copy(), target.copy()  # The lambda above sees the copies.
    else:
        centred = centre_columns(table, fill, rows, "F" if table.shape[1] < len(target) else "C")
        problem = _from_rows(*centred, target, loss, standardize)
    if rows is None:
        require_squarable(table, problem.scaling.x_mean, problem.spread * problem.scaling.x_scale)
    return problem


def _from_rows(Z: Floats, x_mean: Floats, sd: Floats, y: Floats, loss: str, standardize: bool) -> Problem:
    x_scale, factor = _scales(sd, standardize)
    Z *= factor
    sd = np.sign(sd) if standardize else sd
    if loss == "logistic":
        return LogisticProblem(Scaling(x_mean, x_scale), Z, y.copy(), sd)
    centred, y_mean, y_sd = centre_columns(y[:, None])
    y_scale, factor = _scales(y_sd, standardize)
    return WideProblem(Scaling(x_mean, x_scale, float(y_mean[0]), float(y_scale[0])), Z, centred[:, 0] * factor, sd)


def _scales(sd: Floats, standardize: bool) -> tuple[Floats, Floats]:
    """Each column's scale, and the factor that applies it and wipes the rounding noise from constant columns."""
    varying = sd > 0
    scale = np.where(varying, sd, 1.0) if standardize else np.ones(len(sd))
    return scale, varying / scale


def from_moments(moments: Moments, standardize: bool, rows: Callable[[], tuple[Floats, Floats]]) -> GramProblem:
    """Squared loss from sums of products, which it uses up. `rows` fetches X and y, should they be ill-conditioned."""
    with np.errstate(invalid="ignore", over="ignore"):
        shift, offset = moments.shift, moments.offset()
        products, mean = moments.into_products(offset), shift + offset
    scale, factor = _scales(spread(mean, products.diagonal()), standardize)
    for band in blocks(len(products), BAND):
        products[band] *= factor[band, None] * factor
    scaling = Scaling(mean[:-1], scale[:-1], float(mean[-1]), float(scale[-1]))

    def root() -> Root:
        X, y = rows()
        upper: Floats = np.empty((0, len(mean)))
        # Up to 500 columns, NumPy's QR holds up the window's thread, so each must be brief.
        for part in blocks(len(X), max(min(4096, 2e8 / len(mean) ** 2), 3 * len(mean))):
            block = np.nan_to_num(np.column_stack([X[part], y[part]]) - shift - offset, copy=False)
            upper = triangle(np.vstack([upper, block * factor]))
        upper /= len(X) ** 0.5
        return upper[:, :-1], upper[:, -1]

    gram, c = np.add(products[:-1, :-1], products[:-1, :-1].T, order="C"), products[-1, :-1].copy()
    gram /= 2
    return GramProblem(moments.count, scaling, gram, c, float(products[-1, -1]), root)


def quadratic_problem(G: ArrayLike, m: ArrayLike) -> Problem:
    """R(w) = (w − m)ᵀG(w − m), for a symmetric G with no negative eigenvalue. G may be singular."""
    gram, centre = np.array(G, dtype=float, ndmin=2, order="C"), np.array(m, dtype=float, ndmin=1)

    def root() -> Root:
        unit = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1.0))
        sizes, axes = np.linalg.eigh(gram / np.outer(unit, unit))
        A = np.sqrt(np.where(sizes > 1e-14, sizes, 0.0))[:, None] * axes.T * unit
        return A, A @ centre

    scaling = Scaling(np.zeros(len(centre)), np.ones(len(centre)))
    return GramProblem(0, scaling, gram, gram @ centre, max(float(centre @ gram @ centre), 0.0), root)
