"""Training and test error against λ."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.solver import Trace
from regviz.scene.held_out import NO_ERROR, ErrorCurves, both_errors, error_curves, rows_with_test_set, scored_rows
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.sources import TableData
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import number


@dataclass(frozen=True, eq=False)
class Errors:
    """The curves, and the current fit's errors."""

    curves: ErrorCurves
    role: Role
    train: float
    test: float
    caption: str


def errors_now(state: State, curves: ErrorCurves, caption: str) -> Errors:
    train, test = both_errors(state.model, state.solution.w, state.solution.b)
    return Errors(curves, role_of(state.penalty), float(train[0]), float(test[0]), caption)


def build(state: State) -> Errors:
    rows, symbol = rows_with_test_set(state), state.scene.symbol
    curves = _curves(state.model, state.trace(state.penalty))
    best = curves.test.argmin()
    least = 10 ** curves.test[best] if curves.test[best] > NO_ERROR else 0.0
    caption = f"The test error is least, {number(least)}, near {symbol} = {number(10 ** curves.x[best], 2)}."
    if (scored := len(scored_rows(state.model)[1])) < len(rows.test_y):
        caption += f" {scored:,} of the {len(rows.test_y):,} test rows are scored."
    if isinstance(state.scene.data, TableData):
        caption += f" Choose {symbol} by cross-validation, or the test score will flatter the fit."
    return errors_now(state, curves, caption)


@remembered
def _curves(model: Model, trace: Trace) -> ErrorCurves:
    return error_curves(model, np.log10(trace.lambdas), *both_errors(model, trace.w, trace.b))
