"""Each feature through the command line or Python, at one size and at ten times that size."""

import ctypes
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import regviz
from benchmarks.dragging import table_of
from regviz.engine.penalties import LASSO
from regviz.engine.resampling import selection_frequency
from regviz.engine.warmup import warm_up

FIT = ("fit", "--target", "y", "--lambda")
MEMORY_SHAPES = (
    (200_000, 100),
    (5_000, 200),
    (200, 10_000),
    (500, 2_500),
    (1_500, 1_000),
    (1_000, 1_000),
    (300_000, 3),
)


def untidy(rows: int) -> pl.DataFrame:
    """Twenty number columns with a tenth of their cells missing, and categories of 5 and 100 levels."""
    rng, table = np.random.default_rng(0), table_of(rows, 20)
    holed = (pl.when(pl.Series(rng.random(rows) > 0.1)).then(pl.col(f"x{j}")) for j in range(20))
    levels = {f"of{count}": pl.Series(rng.integers(count, size=rows)).cast(pl.String) + "a" for count in (5, 100)}
    return table.with_columns(*holed, **levels)


def two_class(rows: int) -> pl.DataFrame:
    return table_of(rows, 20, two_class=True)


def plain(rows: int) -> pl.DataFrame:
    return table_of(rows, 20)


COMMANDS: dict[str, tuple[Callable[[int], pl.DataFrame], tuple[str, ...]]] = {
    "inspect": (plain, ("inspect",)),
    "fit at one λ": (plain, (*FIT, "0.01")),
    "fit at λ_min": (plain, (*FIT, "min")),
    "fit at λ_min, with gaps and 105 levels": (untidy, (*FIT, "min")),
    "fit at λ_min, two classes": (two_class, (*FIT, "min")),
    "fit with p = ½, two classes": (two_class, (*FIT, "0.01", "--p", "0.5")),
    "fit the best subset of 20": (plain, (*FIT, "0.01", "--p", "0")),
    "fit, and export the path and predictions": (plain, (*FIT, "0.01", "--path", "a.csv", "--predictions", "b.csv")),
    "render a PDF": (plain, ("render", "-o", "a.pdf")),
    "render a GIF": (plain, ("render", "-o", "a.gif")),
}

CALLS: dict[str, Callable[[np.ndarray, np.ndarray], object]] = {
    "fit_path, ridge": lambda X, y: regviz.fit_path(X, y, p=2),
    "fit_path, elastic net": lambda X, y: regviz.fit_path(X, y, mix=0.5),
    "fit_path, two classes, p = ½": lambda X, y: regviz.fit_path(X, y > 0, p=0.5, loss="logistic"),
    "cross_validate, p = 0": lambda X, y: regviz.cross_validate(X, y, p=0),
    "cross_validate, two classes": lambda X, y: regviz.cross_validate(X, y > 0, loss="logistic"),
    "selection over 100 resamples": lambda X, y: selection_frequency(
        X, y, "squared", True, LASSO, np.geomspace(1, 0.001)
    ),
}


def command_cost(words: tuple[str, ...], table: pl.DataFrame) -> str:
    with tempfile.TemporaryDirectory() as folder:
        table.write_csv(Path(folder) / "table.csv", float_precision=4)
        started = time.perf_counter()
        command = [sys.executable, "-m", "regviz", words[0], "table.csv", *words[1:]]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        return f"{time.perf_counter() - started:.2f}"


def call_cost(call: Callable[[np.ndarray, np.ndarray], object], table: pl.DataFrame) -> str:
    X, y = table.drop("y").to_numpy(), table["y"].to_numpy()
    started = time.perf_counter()
    call(X, y)
    return f"{time.perf_counter() - started:.3f}"


def added_bytes(call: Callable[[], object]) -> int:
    """The rise in resident memory at its peak. tracemalloc would miss LAPACK's workspace."""

    def peak() -> int:
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    call()  # Any imports and kernels are loaded.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = peak()
    call()
    return peak() - before


def peak_memory() -> None:
    options: dict[str, dict[str, Any]] = {
        "lasso": {},
        "ridge": {"p": 2},
        "p = ½": {"p": 0.5},
        "elastic net": {"mix": 0.5},
        "logistic lasso": {"loss": "logistic"},
        "logistic p = ½": {"loss": "logistic", "p": 0.5},
    }
    print(f"\n| Peak memory of `fit_path`, in sizes of X | {' | '.join(options)} |\n|---|{'--:|' * len(options)}")
    for rows, features in MEMORY_SHAPES:
        table, cells = table_of(rows, features), []
        X, y = table.drop("y").to_numpy(order="c"), table["y"].to_numpy()
        for keywords in options.values():
            fit = partial(regviz.fit_path, X, y > 0 if "loss" in keywords else y, **keywords)
            cells.append(f"{added_bytes(fit) / X.nbytes:.1f}")
        print(f"| {rows:,} × {features:,} | {' | '.join(cells)} |", flush=True)


def run(quick: bool = False) -> None:
    warm_up()
    sizes = (1_000, 10_000) if quick else (1_000, 10_000, 100_000)
    print(
        f"\n| Seconds, on 20 features | {' | '.join(f'{rows:,} rows' for rows in sizes)} |\n|---|{'--:|' * len(sizes)}"
    )
    for title, (make, words) in COMMANDS.items():
        print(f"| `regviz` {title} | {' | '.join(command_cost(words, make(rows)) for rows in sizes)} |", flush=True)
    for title, call in CALLS.items():
        print(f"| {title} | {' | '.join(call_cost(call, plain(rows)) for rows in sizes)} |", flush=True)
    peak_memory()
