"""“Copy as code”: a clean table, and a script that fits it with scikit-learn or glmnet.

Both libraries minimise  loss + l1·Σ|w| + ½·l2·Σw²,  where their squared loss is half of ours. For the penalty
λ·(mix·|w| + (1 − mix)·w²) that gives

    squared loss:   l1 = λ·mix / 2,   l2 = λ·(1 − mix)
    log-loss:       l1 = λ·mix,       l2 = 2λ·(1 − mix)

Their iterative solvers crawl where J is nearly flat at the fit, and saga stops short near w = 0. Only there, a script
gives them a fixed budget and ends with active-set Newton steps.

Users' text enters a script only as a string literal, never as a name or in a comment.
"""

import os
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from regviz.data.code_python import MANY_FEATURES, python_script, regviz_script
from regviz.data.code_r import r_script
from regviz.data.exports import write_csv
from regviz.data.files import PathLike
from regviz.engine.penalties import Penalty
from regviz.engine.problem import Problem
from regviz.engine.row_losses import LogisticProblem
from regviz.errors import InputError


def write_clean_table(
    path: PathLike,
    X: NDArray[np.float64],
    y: NDArray[np.float64],
    names: Sequence[str],
    target: str,
    inputs: Iterable[PathLike | None] = (),
) -> None:
    """One line of names, then the features and lastly the target. `X` has no missing cells."""
    header = [" ".join(name.splitlines()) for name in (*names, target)]
    write_csv(path, list(zip(header, (*X.T, y), strict=True)), inputs)


def script(
    language: str,
    table_path: PathLike,
    names: Sequence[str],
    target: str,
    loss: str,
    penalty: Penalty,
    lam: float,
    standardize: bool,
    stubborn: bool,
) -> str:
    """A script that prints the intercept and coefficients in original units, one to a line.

    Neither library has any other p than 1 and 2, so the script is then one in Python that calls regviz, whatever the
    `language`; `script_language` tells which it will be.
    """
    path, lam = os.fspath(table_path), float(lam)
    mix = _mix(penalty, lam)
    if language not in ("python", "r"):
        raise InputError(f"The language must be python or r, not {language!r}.")
    if mix is None:
        return regviz_script(path, names, target, loss, float(penalty.p), lam, standardize)
    write = r_script if language == "r" else python_script
    return write(path, names, target, loss == "logistic", lam, mix, standardize, stubborn)


def is_stubborn(problem: Problem, penalty: Penalty, lam: float, w: NDArray[np.float64], b: float) -> bool:
    """Whether the libraries would struggle to reach this fit, going by J's least curvature among its non-zeros."""
    used, logistic = np.flatnonzero(w), isinstance(problem, LogisticProblem)
    if not 0 < len(used) <= MANY_FEATURES:
        return logistic or len(used) > 0  # saga stops too early where every coefficient is 0.
    unit, ridge = problem.unit[used], 2 * lam * (1 - penalty.form[0])
    least = np.linalg.eigvalsh((problem.hessian(w, b, used) + ridge * np.eye(len(used))) / np.outer(unit, unit))[0]
    if isinstance(problem, LogisticProblem) and (unit == 1).all():  # saga's step is set by the longest row.
        least = min(least, 0.4 * least * problem.n_rows / np.einsum("ij,ij->i", problem.Z, problem.Z).max())
        # Its noise can hold small coefficients at 0 for a whole pass, and it stops there too.
        if (l1 := lam * penalty.form[0]) > 0 and problem.lambda_top - l1 < problem.n_rows**-0.5:
            return True
    # Among collinear features, only λ moves the fit towards the ones that it should use.
    return bool(least < 1e-3 or lam < 1e-4 * problem.lambda_top)


def script_language(language: str, penalty: Penalty, lam: float) -> str:
    return "python" if _mix(penalty, lam) is None else language


def _mix(penalty: Penalty, lam: float) -> float | None:
    """The penalty as an elastic net, if it is one. At λ = 0 every penalty is."""
    kink, power = penalty.form
    return kink if power == 2 or lam == 0 else None
