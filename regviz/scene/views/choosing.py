"""Choose λ: the folds, the test set, and several models compared on the same folds."""

from dataclasses import dataclass

import numpy as np

from regviz.data.table import counted
from regviz.engine.penalties import LASSO, RIDGE
from regviz.engine.solver import Solution
from regviz.errors import InputError, Progress
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.predicting import error_name, held_out_error
from regviz.scene.scene import Folding
from regviz.scene.selecting import reserved_columns
from regviz.scene.sources import TableData
from regviz.scene.state import State, is_zero
from regviz.scene.validation import TITLE, folds_of, validated
from regviz.scene.words import penalty_name

MAX_OFFERED = 2000
"""Entries in a list to choose from. Columns that label rows come first."""


@dataclass(frozen=True)
class Contender:
    """One model's errors. All but the name is None while its folds are being fitted."""

    name: str
    lam: float | None = None
    error: float | None = None
    se: float | None = None
    test_error: float | None = None
    used: int | None = None
    """The number of non-zero coefficients."""
    finite: bool = True


@dataclass(frozen=True, eq=False)
class Splitters:
    """The columns that could group the folds or mark a test set, and the values of the one that marks it."""

    columns: tuple[str, ...] = ()
    values: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Choosing:
    splitters: Splitters
    choices: dict[str, float]
    contenders: tuple[Contender, ...]
    has_test: bool
    caption: str


def build(state: State) -> Choosing:
    rows, splitters = state.rows, _splitters(state.model)
    has_test = len(rows.test_y) > 0
    try:
        found = {penalty: validated(state, penalty) for penalty in state.penalties}
        plain = state.study(TITLE, _unregularized, state.scene.folding) or tuple(map(Contender, _names(state.model)))
    except InputError as error:
        # The controls stay, because they are how to get folds that work.
        return Choosing(splitters, {}, (), has_test, str(error))
    contenders = list(plain)
    for penalty in dict.fromkeys([RIDGE, LASSO, state.penalty]):
        result, name = found[penalty], penalty_name(penalty)
        if result is None or result.best is None:
            contenders.append(Contender(name))
        else:
            contenders.append(_contender(name, state.model, result.best, *result.least))
    current = found[state.penalty]
    caption = (
        f"Each penalty is at its own {state.scene.symbol} min. Errors are the {error_name(state.model)} on the same "
        f"folds of {counted(len(rows.y), 'training row')}"
        + (f", and on {counted(len(rows.test_y), 'test row')} that nothing else sees." if has_test else ".")
    )
    return Choosing(splitters, current.choices if current else {}, tuple(contenders), has_test, caption)


def _names(model: Model) -> tuple[str, str]:
    return "the mean", "no penalty" if model.problem.loss == "logistic" else "least squares"


def _contender(name: str, model: Model, fit: Solution, error: float, se: float) -> Contender:
    return Contender(name, fit.lam, error, se, held_out_error(model, fit), int((~is_zero(fit)).sum()), fit.finite)


def _unregularized(model: Model, folding: Folding, progress: Progress, publish: object) -> tuple[Contender, ...]:
    """The two extremes: no feature at all, and every feature with no penalty."""
    folds, solver, (mean, free) = folds_of(model, folding), model.course(LASSO).solver, _names(model)
    empty = solver.at(2 * model.problem.lambda_top)
    cv = folds.validate(LASSO, [0.0], progress)
    return (
        Contender(mean, np.inf, *folds.baseline(), held_out_error(model, empty), 0),
        _contender(free, model, solver.at(0.0, progress), float(cv.mean[0]), float(cv.se[0])),
    )


@remembered
def _splitters(model: Model) -> Splitters:
    table, data = model.table, model.data
    if table is None or model.rows is None or not isinstance(data, TableData):
        return Splitters()
    columns = [column for column in table.columns if column.kind != "empty" and column.name != model.rows.target]
    columns.sort(key=lambda column: (column.kind == "number", not column.left_out))
    marker = data.split.test_column
    values = (*table.column(marker).categories()[1][:MAX_OFFERED], data.split.test_value) if marker else ()
    names = [*(column.name for column in columns[:MAX_OFFERED]), *reserved_columns(data.split)]
    return Splitters(tuple(dict.fromkeys(names)), tuple(dict.fromkeys(values)))
