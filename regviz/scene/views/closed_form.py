"""Ridge's closed form, w = (AᵀA/n + λI)⁻¹ Aᵀy/n, in the current numbers."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import RIDGE
from regviz.errors import InputError
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.state import State
from regviz.scene.typeset import typeset
from regviz.scene.words import number

MAX_FEATURES = 500
MAX_SHOWN = 4
SINGULAR = 1e-13

Cells = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class ClosedForm:
    """Matrices as text. Those of many features end in a row and a column of dots."""

    formula: str
    system: Cells
    right_side: Cells
    inverse: Cells | None
    """None where the system is singular."""
    w: Cells
    caption: str


def build(state: State) -> ClosedForm:
    problem, lam, symbol = state.problem, state.lam, state.scene.symbol
    if problem.loss != "squared":
        raise InputError("Only squared error has a closed form. With two classes, ridge is solved by iteration.")
    if problem.n_features > MAX_FEATURES:
        raise InputError(f"The matrices are written out for up to {MAX_FEATURES} features.")
    gram, sizes, axes = _spectrum(state.model)
    sizes, corner = sizes + lam, slice(MAX_SHOWN + 1)
    if sizes[0] <= SINGULAR * sizes[-1]:
        inverse, caption = None, f"The matrix is singular, or too near it to invert. A larger {symbol} cures that."
    else:
        inverse = _cells((axes[corner] / sizes) @ axes[corner].T)
        caption = f"{symbol} lifts the diagonal, and the least eigenvalue is {number(sizes[0])}."
    if not state.penalty.is_ridge:
        caption += " This is ridge’s fit, not the current penalty’s."
    with_rows = rf"w = (A^\top A/n + {symbol} I)^{{-1}}\, A^\top y/n"
    formula = with_rows if problem.n_rows else rf"w = (G + {symbol} I)^{{-1}}\, G\,w_{{\mathrm{{min}}}}"
    typeset(formula)  # Here, so that painting it doesn't stall the window.
    shown = gram[corner, corner]
    return ClosedForm(
        formula=formula,
        system=_cells(shown + lam * np.eye(len(shown))),
        right_side=_cells(problem.pull[corner, None] / 2),
        inverse=inverse,
        w=_cells(state.model.course(RIDGE).solver.at(lam).w[corner, None]),
        caption=caption,
    )


@remembered
def _spectrum(model: Model) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """AᵀA/n, its rising eigenvalues, and its eigenvectors."""
    gram = model.problem.covariance(np.arange(len(model.names)), slice(None))
    sizes, axes = np.linalg.eigh(gram)
    return gram, np.maximum(sizes, 0.0), axes


def _cells(matrix: np.ndarray) -> Cells:
    if len(matrix) <= MAX_SHOWN:
        return tuple(tuple(number(value) for value in row) for row in matrix.tolist())
    rows = _cells(matrix[: MAX_SHOWN - 1, : MAX_SHOWN - 1])
    if matrix.shape[1] > 1:
        rows = tuple((*row, "…") for row in rows)
    return (*rows, ("…",) * len(rows[0]))
