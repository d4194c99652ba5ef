"""What a user takes away from a fit: tables for CSV files, and scripts."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from regviz.data.code import is_stubborn, script, write_clean_table
from regviz.data.exports import Values
from regviz.data.files import PathLike
from regviz.data.roles import ROW_NUMBER
from regviz.data.table import Table
from regviz.errors import InputError, Progress
from regviz.scene.coefficients import INTERCEPT, classes_of, coefficients_of
from regviz.scene.frame import Frame
from regviz.scene.new_rows import NewRows
from regviz.scene.predicting import predictions
from regviz.scene.rows import Rows
from regviz.scene.state import State
from regviz.scene.validation import finished_validation

Fitted = Frame | State
Sheet = list[tuple[str, Values]]
MAX_LABEL_COLUMNS = 3
UNUSED_LISTED_UP_TO = 1000
"""With more features than this, the path leaves out those that are 0 all along it."""


def _rows(fitted: Fitted) -> Rows:
    if fitted.model.rows is None:
        raise InputError("A sandbox has no rows.")
    return fitted.model.rows


def coefficient_sheet(fitted: Fitted, progress: Progress) -> Sheet:
    found = coefficients_of(fitted.model, fitted.solution)
    states = np.select([found.zero, found.tiny], ["exactly 0", "tiny"], "").tolist()
    return [
        ("feature", [INTERCEPT, *found.names]),
        ("coefficient", np.append(found.intercept, found.original)),
        ("standardised", np.append(np.nan, found.standardised)),
        ("note", [None, *(state or None for state in states)]),
        ("lambda", np.full(len(states) + 1, fitted.solution.lam)),
    ]


def path_sheet(fitted: Fitted, progress: Progress) -> Sheet:
    """The path as it is drawn, from large λ to small, in original units."""
    model = fitted.model
    trace = model.course(fitted.scene.penalty).trace(fitted.lambda_range, progress)
    listed = trace.used if len(model.names) > UNUSED_LISTED_UP_TO else np.arange(len(model.names))
    coef, intercept = model.problem.scaling.among(listed).original(trace.w[::-1, listed], trace.b[::-1])
    lines = [(model.names[j], column + 0.0) for j, column in zip(listed, coef.T, strict=True)]
    return [("lambda", trace.lambdas[::-1]), (INTERCEPT, intercept), *lines]


def validation_sheet(fitted: Fitted, progress: Progress) -> Sheet:
    _rows(fitted)
    found = finished_validation(fitted.model, fitted.scene.penalty, fitted.scene.folding, progress)
    cv, choices = found.cv, found.choices
    rules = [" ".join(rule for rule in choices if choices[rule] == lam) or None for lam in cv.lambdas]
    return [("lambda", cv.lambdas), ("cv_error", cv.mean), ("se", cv.se), ("train_error", cv.train), ("choice", rules)]


def prediction_sheet(fitted: Fitted, progress: Progress) -> Sheet:
    """The training and test rows, in the file's order."""
    rows, classes = _rows(fitted), classes_of(fitted.model)
    count, origin = len(rows.y) + len(rows.test_y), rows.origin
    is_test = origin.is_test if origin else np.arange(count) >= len(rows.y)
    actual, predicted = np.empty(count), np.empty(count)
    for which, X, y in ((~is_test, rows.X, rows.y), (is_test, rows.test_X, rows.test_y)):
        actual[which], predicted[which] = y, predictions(fitted.model, fitted.solution, X)
    labels = _labels(origin.table, origin.design.rows, fitted) if origin else [("row", np.arange(1, count + 1))]
    return [
        *labels,
        ("set", np.where(is_test, "test", "training")),
        ("actual", np.array(classes)[actual.astype(int)] if classes else actual),
        *_predicted(predicted, classes),
        *([] if classes else [("residual", actual - predicted)]),
    ]


def new_prediction_sheet(fitted: Fitted, new: NewRows) -> Sheet:
    predicted = predictions(fitted.model, fitted.solution, new.X)
    return [*_labels(new.table, np.arange(new.table.rows), fitted), *_predicted(predicted, classes_of(fitted.model))]


def _predicted(values: np.ndarray, classes: tuple[str, str] | None) -> Sheet:
    if classes is None:
        return [("predicted", values)]
    return [("predicted", np.array(classes)[(values > 0.5).astype(int)]), (f"probability of {classes[1]}", values)]


def _labels(table: Table, rows: np.ndarray, fitted: Fitted) -> Sheet:
    """Each row's number, its line in the file, and the first few columns that name rows in the fitted table."""
    sheet: Sheet = [("row", rows + 1), ("line", table.lines[rows])]
    columns = (fitted.model.table or table).columns
    naming = [c.name for c in columns if c.kind in ("text", "date") or c.left_out in ("ID", ROW_NUMBER)]
    for column in filter(None, map(table.find, naming[:MAX_LABEL_COLUMNS])):
        if column.codes is not None or column.values is None:
            codes, levels = column.categories()
            sheet.append((column.name, np.array([*levels, None], dtype=object)[codes[rows]]))
        else:
            values = column.values[rows]
            known = np.nan_to_num(values)
            whole = (np.abs(known) < 2**53).all() and not (known % 1).any()
            cells = np.where(np.isnan(values), np.array(None), known.astype(np.int64)) if whole else values
            sheet.append((column.name, cells))
    return sheet


def write_training_table(fitted: Fitted, path: Path, inputs: Iterable[PathLike | None]) -> None:
    """What a script reads: the training rows as numbers, with their gaps filled."""
    rows = _rows(fitted)
    filled = np.where(np.isnan(rows.X), fitted.model.problem.scaling.x_mean, rows.X)
    write_clean_table(path, filled, rows.y, rows.names, rows.target, inputs)


def script_for(fitted: Fitted, language: str, table_path: Path) -> str:
    rows, scene, lam = _rows(fitted), fitted.scene, fitted.solution.lam
    where = table_path.absolute()
    stubborn = is_stubborn(fitted.model.problem, scene.penalty, lam, fitted.solution.w, fitted.solution.b)
    return script(language, where, rows.names, rows.target, rows.loss, scene.penalty, lam, scene.standardize, stubborn)


SHEETS: dict[str, Callable[[Fitted, Progress], Sheet]] = {
    "coefficients": coefficient_sheet,
    "path": path_sheet,
    "cv-curve": validation_sheet,
    "predictions": prediction_sheet,
}
