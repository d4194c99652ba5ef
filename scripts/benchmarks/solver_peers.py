"""Times one Python peer on the data in a folder: solver_peers.py PEER TASK FOLDER ROWS TOLERANCE...

It needs NumPy and the peer but not regviz, so that it runs in any environment. For each tolerance it writes
the fits (intercept first, on standardised data) to FOLDER/fits and prints its best time in seconds.
Tolerance 0 stands for the peer's default. solver_peers.R does the same for glmnet.
"""

import importlib
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

Array = np.ndarray


def best_time(job: Callable[[], Any], budget: float = 0.5) -> tuple[float, Any]:
    """The fastest of as many runs as fit in the budget, and the last one's result."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 200:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def standardised(values: Array, order: Any = "C") -> Array:
    centred = np.subtract(values, values.mean(axis=0), order=order)
    centred /= np.sqrt(np.einsum("i...,i...->...", centred, centred) / len(centred))
    return centred


def no_intercept(w: Array) -> Array:
    return np.column_stack([np.zeros(len(w)), w])


def lars_path(library: Any, task: str, X: Array, y: Array, lambdas: Array, options: dict) -> Array:
    Z, t, alphas = standardised(X, "C" if len(X) > X.shape[1] else "F"), standardised(y), lambdas / 2
    gram = Z.T @ Z if len(Z) > Z.shape[1] else None
    knots, _, w = library.lars_path(Z, t, Gram=gram, method="lasso", alpha_min=alphas[-1], max_iter=5000, copy_X=False)
    below = np.clip(np.searchsorted(-knots, -alphas), 1, len(knots) - 1)
    share = (alphas - knots[below]) / (knots[below - 1] - knots[below])
    return no_intercept((w[:, below] * (1 - share) + w[:, below - 1] * share).T)


def lasso_path(library: Any, task: str, X: Array, y: Array, lambdas: Array, options: dict) -> Array:
    effort = {"max_iter": 100_000} if options else {}
    Z, t = standardised(X, "F"), standardised(y)
    return no_intercept(library.lasso_path(Z, t, alphas=lambdas / 2, copy_X=False, **options, **effort)[1].T)


def lasso_cv(library: Any, task: str, X: Array, y: Array, lambdas: Array, options: dict) -> Array:
    return library.LassoCV(cv=10).fit(standardised(X, "F"), y).coef_


def lasso_lars_cv(library: Any, task: str, X: Array, y: Array, lambdas: Array, options: dict) -> Array:
    return library.LassoLarsCV(cv=10).fit(standardised(X, "F"), y).coef_


def adelie(library: Any, task: str, X: Array, y: Array, lambdas: Array, options: dict) -> Array:
    options = {**options, "early_exit": False, "progress_bar": False}
    if task == "logistic":
        if "tol" in options:
            options["irls_tol"] = options["tol"]
        state = library.grpnet(standardised(X, "F"), library.glm.binomial(y), lmda_path=lambdas, **options)
    else:
        state = library.grpnet(
            standardised(X, "F"), library.glm.gaussian(standardised(y)), lmda_path=lambdas / 2, **options
        )
    return np.column_stack([state.intercepts, state.betas.toarray()])


def skglm(library: Any, task: str, X: Array, y: Array, lambdas: Array, options: dict) -> Array:
    penalty, strategy = (library.penalties.L0_5, "fixpoint") if task == "half" else (library.penalties.L1, "subdiff")
    solver = library.solvers.AndersonCD(fit_intercept=False, ws_strategy=strategy, **options)
    Z, t = standardised(X, "F"), standardised(y)
    compiled = library.utils.jit_compilation.compiled_clone
    return no_intercept(
        solver.path(Z, t, compiled(library.datafits.Quadratic()), compiled(penalty(1.0)), lambdas / 2)[1].T
    )


PEERS = {
    "lars_path": ("sklearn.linear_model", lars_path),
    "lasso_path": ("sklearn.linear_model", lasso_path),
    "LassoCV": ("sklearn.linear_model", lasso_cv),
    "LassoLarsCV": ("sklearn.linear_model", lasso_lars_cv),
    "adelie": ("adelie", adelie),
    "skglm": ("skglm", skglm),
}


def main(peer: str, task: str, folder: str, rows: str, *tolerances: str) -> None:
    warnings.simplefilter("ignore")
    module, solve = PEERS[peer]
    library = importlib.import_module(module)
    X, y, lambdas = (np.fromfile(Path(folder, name)) for name in ("X", "y", "lambdas"))
    X = X.reshape(int(rows), -1)
    if peer == "skglm":  # Its compilation is not counted.
        solve(library, task, X[:50, :9], y[:50], lambdas[::20], {})
    for tolerance in map(float, tolerances):
        seconds, fits = best_time(partial(solve, library, task, X, y, lambdas, {"tol": tolerance} if tolerance else {}))
        fits.tofile(Path(folder, "fits"))
        print(seconds, flush=True)
        input()


if __name__ == "__main__":
    main(*sys.argv[1:])
