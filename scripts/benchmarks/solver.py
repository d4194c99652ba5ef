"""The solver beside its peers, from raw X and y to 100 fits.

Peers run in processes of their own. glmnet uses the Rscript on the PATH. adelie needs an older NumPy,
so it uses the interpreter named by ADELIE_PYTHON, if that is set.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import expit

from regviz.engine.fitting import fit_path
from regviz.engine.validation import cross_validate
from regviz.engine.warmup import warm_up

from .solver_peers import Array, best_time, standardised

SIZES = [(442, 10), (5_000, 200), (200_000, 100), (200, 10_000)]
ACCURACY = 1e-6
TOLERANCES = {
    "lasso_path": [1e-6, 1e-7, 1e-8],
    "glmnet": [1e-12, 1e-13, 1e-14, 1e-15, 1e-16],
    "adelie": [1e-12, 1e-13, 1e-14, 1e-15, 1e-16],
    "skglm": [1e-7],
}
TASKS = {
    "lasso": ("Lasso path", ["lars_path", "lasso_path", "glmnet", "adelie"]),
    "cv": ("10-fold cross-validation, at defaults", ["LassoLarsCV", "LassoCV", "glmnet"]),
    "logistic": ("L1 logistic path", ["glmnet", "adelie"]),
    "half": ("p = ½ path", ["skglm"]),
}
OTHERS: list[dict] = [{"p": p} for p in (0, 0.5, 1.1, 1.5, 2, 4)] + [{"mix": 0.5}]


def make_data(n: int, d: int) -> tuple[Array, Array]:
    """Neighbouring features correlate at 0.7, and up to 20 of them explain three quarters of y's variance."""
    rng = np.random.default_rng(0)
    X, w, count = rng.normal(size=(n, d)), np.zeros(d), min(20, d // 2)
    for j in range(1, d):
        X[:, j] = 0.7 * X[:, j - 1] + 0.51**0.5 * X[:, j]
    w[rng.choice(d, count, replace=False)] = rng.normal(size=count)
    signal = X @ w
    y = signal + rng.normal(size=n) * signal.std() / 3**0.5
    return X * rng.uniform(0.5, 5, size=d) + 3 * rng.normal(size=d), y


@dataclass
class Case:
    """One task on one data set."""

    task: str
    X: Array
    y: Array

    def __post_init__(self) -> None:
        logistic = self.task == "logistic"
        self.y = (self.y > 0) * 1.0 if logistic else self.y
        self.Z, self.target = standardised(self.X), self.y if logistic else standardised(self.y)
        self.settings: dict = {"loss": "logistic"} if logistic else {"p": 0.5 if self.task == "half" else 1.0}
        pull = np.abs((self.target - self.target.mean()) @ self.Z).max() / len(self.y) * (1 if logistic else 2)
        top = 2 * (pull / 3) ** 1.5 if self.task == "half" else pull
        self.lambdas = top * np.geomspace(1, 1e-2 if len(self.y) < self.X.shape[1] else 1e-3, 100)

    def ours(self) -> tuple[float, Array]:
        if self.task == "cv":
            return best_time(partial(cross_validate, self.X, self.y), 1.0)[0], np.empty(0)
        seconds, path = best_time(partial(fit_path, self.X, self.y, lambdas=self.lambdas, **self.settings), 1.0)
        centre, scale = (0.0, 1.0) if self.task == "logistic" else (self.y.mean(), self.y.std())
        b = path.intercept + path.coef @ self.X.mean(axis=0) - centre
        return seconds, np.column_stack([b, path.coef * self.X.std(axis=0)]) / scale

    def quality(self, fits: Array) -> float:
        """For p = ½ the mean objective. Otherwise the worst breach of the optimality conditions, over λ_max."""
        if self.task == "cv":
            return 0.0
        if fits.size != len(self.lambdas) * (self.X.shape[1] + 1):
            return np.inf
        fits, lambdas = fits.reshape(len(self.lambdas), -1), self.lambdas[:, None]
        w, scores = fits[:, 1:], fits[:, :1] + fits[:, 1:] @ self.Z.T
        if self.task == "half":
            return float(np.mean((scores - self.target) ** 2) + np.sum(lambdas * np.abs(w) ** 0.5) / len(w))
        misses = expit(scores) - self.target if self.task == "logistic" else 2 * (scores - self.target)
        gradient = misses @ self.Z / len(self.y)
        breach = np.where(np.abs(w) < 1e-14, np.abs(gradient) - lambdas, np.abs(gradient + lambdas * np.sign(w)))
        return float(breach.max() / self.lambdas[0])

    def describe(self, seconds: float, quality: float) -> str:
        note = {"cv": "", "half": f" (J = {quality:.5f})"}.get(self.task, f" ({quality:.0e})")
        return milliseconds(seconds) + note


def milliseconds(seconds: float) -> str:
    return f"{1e3 * seconds:,.0f}" if seconds > 0.1 else f"{1e3 * seconds:.3g}"


def peer_runs(peer: str, case: Case, folder: Path, limit: float) -> Generator[tuple[float, float], None, None]:
    """(seconds, quality) at the peer's defaults and then at ever tighter tolerances, until the time limit."""
    script = Path(__file__).with_name("solver_peers.R" if peer == "glmnet" else "solver_peers.py")
    program = {"glmnet": "Rscript", "adelie": os.environ.get("ADELIE_PYTHON")}.get(peer) or sys.executable
    if not shutil.which(program):
        return
    tolerances = [0, *TOLERANCES.get(peer, [])]
    command = [program, *map(str, [script, peer, case.task, folder, len(case.y), *tolerances])]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True, bufsize=1) as process:
        assert process.stdin and process.stdout
        timer, deadline = threading.Timer(limit, process.kill), time.monotonic() + limit
        timer.start()
        try:
            for line in process.stdout:
                yield float(line), case.quality(np.fromfile(folder / "fits"))
                if time.monotonic() < deadline - 0.1:
                    print(file=process.stdin)
            if time.monotonic() >= deadline:
                raise TimeoutError
        finally:
            timer.cancel()
            process.kill()


def compare(case: Case, folder: Path) -> str:
    """A table row. A peer is tightened until it is accurate, or slower than one that is."""
    for name, values in [("X", case.X), ("y", case.y), ("lambdas", case.lambdas), ("fits", np.empty(0))]:
        values.tofile(folder / name)
    seconds, fits = case.ours()
    cells, best, bound = [case.describe(seconds, case.quality(fits))], np.inf, np.inf
    for peer in TASKS[case.task][1]:
        runs: list[tuple[float, float]] = []
        limit = 45.0 if best == np.inf else 5 + 2 * best
        try:
            with closing(peer_runs(peer, case, folder, limit)) as results:
                for taken, quality in results:
                    runs.append((taken, quality))
                    if quality <= ACCURACY or case.task == "half":
                        best = min(best, taken)
                    if taken >= best:
                        break
            ending = [] if runs else ["didn't run; is it installed?"]
        except TimeoutError:
            ending = [f"stopped at {limit:.0f} s"]
        if runs and runs[-1][0] < best:
            bound = min(bound, runs[-1][0])
        cells.append(" → ".join([case.describe(*run) for run in runs[:1] + runs[1:][-1:]] + ending))
    fastest = min(best, bound)
    ratio = "no peer" if fastest == np.inf else f"{'over ' if bound < best else ''}{fastest / seconds:.1f}×"
    return table_row([shape(case.X), ratio, *cells])


def shape(X: Array) -> str:
    return f"{X.shape[0]:,} × {X.shape[1]:,}"


def table_row(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def heading(title: str, columns: list[str]) -> None:
    print(f"\n### {title}\n\n{table_row(columns)}\n{table_row(['---'] * len(columns))}", flush=True)


def run(quick: bool = False) -> None:
    """Print Markdown tables. `quick` keeps to the two smaller data sets."""
    warm_up()
    data = [make_data(*size) for size in SIZES[: 2 if quick else None]]
    print("Times are the best of several runs, in ms. In brackets is the worst breach of the optimality conditions")
    print(f"as a share of λ_max. A peer is shown at its defaults → tightened, and counts once it reaches {ACCURACY:g}.")
    with tempfile.TemporaryDirectory() as folder:
        for task, (title, peers) in TASKS.items():
            heading(title, ["Data", "Speed-up on the fastest peer", "regviz", *peers])
            for X, y in data:
                if task != "half" or len(X) < 100_000:
                    print(compare(Case(task, X, y), Path(folder)), flush=True)
    names = [f"{name} = {value}" for settings in OTHERS for name, value in settings.items()]
    heading("Other penalties on their default grids: ms (times the lasso's)", ["Data", "lasso", "XᵀX alone", *names])
    for X, y in data:
        lasso = best_time(partial(fit_path, X, y), 1.0)[0]
        times = [best_time(partial(fit_path, X, y, **settings))[0] for settings in OTHERS]
        gram = best_time(partial(np.matmul, X.T, X))[0] if len(X) > X.shape[1] else None
        cells = [f"{milliseconds(seconds)} ({seconds / lasso:.1f})" for seconds in times]
        alone = f"{milliseconds(gram)} (lasso is {lasso / gram:.2f}× that)" if gram else ""
        print(table_row([shape(X), milliseconds(lasso), alone, *cells]), flush=True)
    subset = best_time(partial(fit_path, *make_data(442, 20), p=0))[0]
    print(f"\nExact best subsets of 20 features: {milliseconds(subset)} ms.")
