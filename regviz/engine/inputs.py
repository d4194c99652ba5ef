"""Turns what a caller passes as X and y into clean arrays, or says plainly what is wrong with it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.engine.arrays import Floats
from regviz.engine.problem import Problem, prepare
from regviz.errors import InputError
from regviz.labels import label_order


def _array(values: Any, name: str) -> np.ndarray:
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked cells. Fill them, or leave out their rows.")
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(f"The rows of {name} differ in length.") from None


def numbers(values: Any, name: str) -> Floats:
    """Lists, arrays and data frames as floats."""
    array = _array(values, name)
    if array.dtype.kind in "cmM":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}.")
    try:
        return np.asarray(array, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold only numbers ({error}).") from None


def labels(values: Any, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels in sort order, and each row's place among them."""
    try:
        distinct, places = np.unique(_array(values, name), return_inverse=True)
    except TypeError:
        raise InputError(f"{name} has missing labels, or labels of different types.") from None
    if (distinct != distinct).any():
        raise InputError(f"{name} has missing labels (NaN).")
    return distinct, places


def require_finite(values: Floats, name: str) -> None:
    if not np.isfinite(values).all():
        place = tuple(int(i) for i in np.argwhere(~np.isfinite(values))[0])
        kind = "missing (NaN)" if np.isnan(values[place]) else "infinite"
        raise InputError(f"{name}{list(place)} is {kind}. Fill it, or leave out its row.") from None


def checked_lambdas(lambdas: Any) -> Floats:
    """A copy of one λ or a list of them."""
    asked = np.array(numbers(lambdas, "λ"), ndmin=1)
    if asked.ndim != 1 or not len(asked) or not 0 <= asked.min() <= asked.max() < np.inf:
        raise InputError("λ must be one or more finite numbers that are 0 or greater.")
    return asked


def column_names(X: Any) -> tuple[str, ...] | None:
    return tuple(map(str, X.columns)) if hasattr(X, "columns") else None


@dataclass(frozen=True, eq=False)
class Sample:
    """X and y, checked for everything but X's finiteness, which `problem` finds out at no extra cost."""

    X: Floats
    y: Floats
    loss: str
    names: tuple[str, ...] | None
    classes: tuple[Any, ...] | None

    @staticmethod
    def read(X: Any, y: Any, loss: str) -> "Sample":
        table, classes = numbers(X, "X"), None
        if loss == "logistic":
            distinct, places = labels(y, "y")
            if len(distinct) == 2 and isinstance(distinct[0], str) and max(distinct, key=label_order) != distinct[1]:
                distinct, places = distinct[::-1], 1 - places
            target, classes = places.astype(float), tuple(distinct.tolist())
            if distinct.dtype.kind == "f" and np.isinf(distinct).any():
                raise InputError("y has an infinite label.")
        else:
            target = numbers(y, "y")
        table = table[:, None] if table.ndim == 1 else table
        target = target[:, 0] if target.shape[1:] == (1,) else target
        if table.ndim != 2 or target.ndim != 1:
            raise InputError(
                f"X must be a table and y one column, but their shapes are {table.shape} and {target.shape}."
            )
        if len(table) != len(target):
            raise InputError(f"X has {len(table)} rows, but y has {len(target)}.")
        if len(table) < 2:
            raise InputError(f"A fit needs at least two rows, and there {'is one' if len(table) else 'are none'}.")
        if table.shape[1] == 0:
            raise InputError("X has no columns.")
        if classes is not None and len(classes) != 2:
            raise InputError(f"Logistic loss needs two classes, but y has {len(classes)}.")
        require_finite(target, "y")
        return Sample(table, target, loss, column_names(X), classes)

    def problem(self, standardize: bool) -> Problem:
        try:
            return prepare(self.X, self.y, self.loss, standardize, fill=False, copy=True)
        except InputError:
            require_finite(self.X, "X")
            raise
