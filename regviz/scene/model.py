"""A Model is a Scene's data made ready to fit. It depends on neither λ nor p."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from regviz.data.table import Table
from regviz.engine.parallel import side_by_side
from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.engine.problem import Problem, prepare, quadratic_problem
from regviz.engine.solver import Solver, Trace
from regviz.errors import Progress, ignore_progress
from regviz.scene.memo import Memo, remembered
from regviz.scene.rows import Rows, table_rows
from regviz.scene.scene import Data, Scene
from regviz.scene.sources import Sandbox, TableData

Span = tuple[float, float]
LARGE_CELLS = 100_000


class Course:
    """One penalty's fits over λ: its solver, and the path once something has asked for it."""

    def __init__(self, problem: Problem, penalty: Penalty) -> None:
        self.solver = Solver(problem, penalty)
        self._traced: tuple[Span, Trace] | None = None

    def has_trace(self, span: Span) -> bool:
        return self._traced is not None and self._traced[0] == span

    def trace(self, span: Span, progress: Progress = ignore_progress) -> Trace:
        traced = self._traced
        if traced is None or traced[0] != span:
            traced = self._traced = span, self.solver.trace(*span, progress=progress)
        return traced[1]


@dataclass(frozen=True, eq=False)
class Model:
    data: Data
    standardize: bool
    problem: Problem
    names: tuple[str, ...]
    rows: Rows | None = None
    """None in a sandbox."""
    memo: Memo = field(default_factory=Memo)

    def serves(self, scene: Scene) -> bool:
        return self.data == scene.data and self.standardize == scene.standardize

    @property
    def table(self) -> Table | None:
        return self.rows.origin.table if self.rows and self.rows.origin else None

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(self.names)}

    @property
    def lambda_range(self) -> Span:
        return 1e-4 * self.problem.lambda_top, 100 * self.problem.lambda_top

    @property
    def opening_lambda(self) -> float:
        """Large enough for zeros, and small enough to leave a ball worth looking at."""
        share = 0.4 if self.rows is None else 0.2 if self.problem.loss == "squared" else 0.05
        return float(f"{share * self.problem.lambda_top:.2g}")

    @cached_property
    def notes(self) -> tuple[str, ...]:
        read = self.table.notes if self.table else ()
        return tuple(dict.fromkeys([*read, *(self.rows.notes if self.rows else ())]))

    @cached_property
    def _references(self) -> dict[Penalty, Course]:
        # Held apart from the other penalties, which a drag of p would push out of the memo.
        return {penalty: Course(self.problem, penalty) for penalty in (LASSO, RIDGE)}

    def course(self, penalty: Penalty) -> Course:
        return self._references.get(penalty) or _course(self, penalty)


@remembered
def _course(model: Model, penalty: Penalty) -> Course:
    return Course(model.problem, penalty)


@dataclass(frozen=True, eq=False)
class Survey:
    """What the lasso and ridge paths show of the data. Axes and colours follow it, and so hold still in a drag."""

    pair: tuple[int, ...]
    """The lasso's largest feature as the data opens, and a large one that isn't nearly the same thing."""
    prominent: np.ndarray
    """The features, largest first."""
    low: np.ndarray
    high: np.ndarray


@remembered
def survey(model: Model, *, progress: Progress = ignore_progress) -> Survey:
    jobs = [partial(model.course(penalty).trace, model.lambda_range) for penalty in (LASSO, RIDGE)]
    traces = side_by_side(jobs, model.problem.n_rows * len(model.names) >= LARGE_CELLS, progress)
    lasso, used, ridge = traces[0].compact, traces[0].used, traces[1].w
    low, high = ridge.min(axis=0, initial=0.0), ridge.max(axis=0, initial=0.0)
    low[used], high[used] = np.minimum(low[used], lasso.min(axis=0)), np.maximum(high[used], lasso.max(axis=0))
    if len(low) <= 3 and model.problem.loss == "squared":
        # With p < 1 a coefficient that is left alone goes to its one-feature fit, which may lie beyond both paths.
        alone = [model.problem.slice(0 * low, 0.0, (j,)).minimise(LASSO, 0.0) for j in range(len(low))]
        low, high = np.minimum(low, alone), np.maximum(high, alone)
    last_active, weight = np.zeros((2, len(low)))
    last_active[used] = len(lasso) - (lasso != 0)[::-1].argmax(axis=0)
    opening = model.course(LASSO).solver.at(model.opening_lambda).w
    order = np.lexsort((low - high, -last_active, -np.abs(opening)))
    first, others = int(order[0]), order[1:6]
    alike = np.abs(model.problem.correlations(first)[others]) > 0.8
    pair = (first, *others[np.argsort(alike, kind="stable")][:1].tolist())
    if isinstance(model.data, Sandbox):
        return Survey(pair, np.arange(len(order)), low, high)
    # Its share of each fit, summed over the path: a feature that matters early outranks one that is large only late.
    sizes = np.abs(lasso)
    weight[used] = (1 / np.maximum(sizes.sum(axis=1), 1e-300)) @ sizes
    return Survey(pair, np.lexsort((low - high, -weight)), low, high)


def build_model(scene: Scene, previous: Model | None = None, progress: Progress = ignore_progress) -> Model:
    """The model for `scene`, taking from `previous` whatever is still valid."""
    if previous is not None and previous.serves(scene):
        return previous
    data = scene.data
    if isinstance(data, Sandbox):
        return Model(data, scene.standardize, quadratic_problem(data.matrix(), np.array(data.minimum)), data.names)
    if previous is not None and previous.rows is not None and previous.data == data:
        rows = previous.rows
    elif isinstance(data, TableData):
        rows = table_rows(_table(data, previous, progress), data)
    else:
        rows = data.rows()
    progress(1.0)
    return Model(data, scene.standardize, prepare(rows.X, rows.y, rows.loss, scene.standardize), rows.names, rows)


def _table(data: TableData, previous: Model | None, progress: Progress) -> Table:
    if previous is not None and previous.table is not None and isinstance(previous.data, TableData):  # noqa: SIM102
        if (previous.data.source, previous.data.reading) == (data.source, data.reading):
            return previous.table
    # The reader brings in polars, which a launch doesn't need.
    from regviz.data.reader import read_table

    return read_table(data.source, data.reading, progress)
