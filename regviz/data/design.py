"""From a table and the user's selection to the arrays that the engine fits."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from regviz.data.limits import MAX_CELLS, MAX_COLUMNS, MAX_LEVELS
from regviz.data.options import Selection
from regviz.data.redundancy import redundancy_notes
from regviz.data.roles import ROW_NUMBER
from regviz.data.table import (
    MISSING_LEVEL,
    Column,
    Table,
    abbreviations,
    counted,
    listed,
    loose_key,
    quoted,
    shortened,
    spelling_key,
)
from regviz.data.targets import default_class, default_target, possible_classes, target_candidates
from regviz.errors import InputError

__all__ = ["Design", "build_design", "default_target", "target_candidates"]

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]
LARGEST_NUMBER = 1e150
"""Squares of larger numbers overflow."""


class Feature(msgspec.Struct, frozen=True, gc=False):
    """A source column. A category has `levels`: the first is the reference, and each other gets an indicator."""

    column: str
    levels: tuple[str, ...] | None = None

    @property
    def names(self) -> list[str]:
        return [self.column] if self.levels is None else [f"{self.column}={level}" for level in self.levels[1:]]


@dataclass(frozen=True, eq=False)
class Design:
    """`X` keeps NaN in missing number cells, because their fill must be learned from the training rows alone.

    `origins` is the source column of each of `names`, `rows` indexes the table, `classes` is (negative, positive),
    and `left_out` pairs each column that is neither target nor feature with the reason.
    """

    X: Floats
    y: Floats
    names: tuple[str, ...]
    origins: tuple[str, ...]
    target: str
    loss: Literal["squared", "logistic"]
    classes: tuple[str, str] | None
    rows: Rows
    selection: Selection
    left_out: tuple[tuple[str, str], ...]
    notes: tuple[str, ...]
    features: tuple[Feature, ...]

    def encode(self, table: Table) -> Floats:
        """`X` for every row of another table with the same columns. A level that the fit never saw is an error."""
        if absent := [feature.column for feature in self.features if not table.find(feature.column)]:
            raise InputError(f"{table.name} lacks {counted(len(absent), 'column')} of the fit: {listed(absent)}.")
        return _matrix(table, self.features, np.arange(table.rows))

    def trained_on(self, table: Table, training: NDArray[np.bool_]) -> "Design":
        """With each category's reference taken from the `training` rows, so that the rest can't sway a fit."""
        features = []
        for feature in self.features:
            if feature.levels is not None:
                first = int(_recoded(table, table.column(feature.column), feature.levels, self.rows[training]).min())
                levels = feature.levels[first], *feature.levels[:first], *feature.levels[first + 1 :]
                feature = Feature(feature.column, levels)
            features.append(feature)
        if tuple(features) == self.features:
            return self
        names = _distinct([name for feature in features for name in feature.names])
        return replace(self, X=_matrix(table, tuple(features), self.rows), names=names, features=tuple(features))


def build_design(table: Table, selection: Selection) -> Design:
    if table.rows < 2:
        raise InputError(f"{table.name} has only one row of data, and a fit needs at least two.")
    target = table.column(default_target(table) if selection.target is None else selection.target)
    if target.left_out == "time":
        raise InputError(f"{quoted(target.name)} holds times; if they are durations, set its kind to number.")
    if target.kind not in ("number", "category"):
        kind = {"date": "holds dates", "text": "is free text", "empty": "is empty"}[target.kind]
        raise InputError(f"{quoted(target.name)} {kind}, so it can't be the target.")
    columns = _feature_columns(table, target, selection.features)
    rows, notes = _usable_rows(target, columns, selection.drop_incomplete)
    y, classes = _response(target, rows, selection.positive, notes)

    features = tuple(_feature(column, rows) for column in columns)
    names = _distinct([name for feature in features for name in feature.names])
    if not names:
        raise InputError(f"Every chosen feature of {table.name} has a single level, so there is nothing to fit.")
    X = _matrix(table, features, rows)
    origins = tuple(feature.column for feature in features for _ in feature.names)

    used = {column.name for column in (target, *columns)}
    left_out = tuple((c.name, c.left_out or "not chosen") for c in table.columns if c.name not in used)
    notes += _left_out_notes(left_out) + _matrix_notes(X, names) + redundancy_notes(X, y, names, target.name)
    if gappy := [feature.column for feature in features if feature.levels and MISSING_LEVEL in feature.levels]:
        gaps = sum(int((~table.column(name).present()[rows]).sum()) for name in gappy)
        notes.append(f"Gave {counted(gaps, 'missing cell')} the level {MISSING_LEVEL}, in {listed(gappy, 3)}.")
    if single := [feature.column for feature in features if not feature.names]:
        notes.append(f"Constant in the rows used, and so without an indicator: {listed(single)}.")
    X.flags.writeable = y.flags.writeable = False
    chosen = tuple(column.name for column in columns)
    resolved = Selection(target.name, chosen, classes[1] if classes else None, selection.drop_incomplete)
    loss: Literal["squared", "logistic"] = "logistic" if classes else "squared"
    return Design(X, y, names, origins, target.name, loss, classes, rows, resolved, left_out, tuple(notes), features)


def _feature_columns(table: Table, target: Column, chosen: tuple[str, ...] | None) -> list[Column]:
    if chosen is None:
        others = [column for column in table.columns if column is not target]
        # With nothing else to go on, 1, 2, 3, … is the x of a series rather than a label.
        columns = [c for c in others if not c.left_out] or [c for c in others if c.left_out == ROW_NUMBER]
        if not columns:
            reasons = shortened([f"{quoted(c.name)}: {c.left_out}" for c in others[:5]], len(others))
            why = f" ({reasons})" if others else "; if it should have more columns, check the separator"
            raise InputError(f"{table.name} has no usable column to predict {quoted(target.name)} from{why}.")
        return columns
    columns = [column for column in dict.fromkeys(map(table.column, chosen)) if column is not target]
    if not columns:
        raise InputError("Choose at least one feature other than the target.")
    for column in columns:
        if column.kind == "empty":
            raise InputError(f"{quoted(column.name)} is empty, so it can't be a feature.")
    return columns


def _usable_rows(target: Column, columns: list[Column], drop_incomplete: bool) -> tuple[Rows, list[str]]:
    usable = target.present()
    notes = [f"Left out {counted(target.missing, 'row')} without {quoted(target.name)}."] if target.missing else []
    if drop_incomplete:
        before = int(usable.sum())
        for column in columns:
            if column.missing:
                usable &= column.present()
        if dropped := before - int(usable.sum()):
            notes.append(f"Left out {counted(dropped, 'row')} with a missing feature.")
    if usable.sum() < 2:
        which = "are complete" if drop_incomplete else f"have a value for {quoted(target.name)}"
        raise InputError(f"Fewer than two rows {which}, and a fit needs at least two.")
    return np.flatnonzero(usable), notes


def _response(
    target: Column, rows: Rows, positive: str | None, notes: list[str]
) -> tuple[Floats, tuple[str, str] | None]:
    if target.values is not None:
        y = target.values[rows]
        _check_size(target.name, y)
        # The whole column decides, so that leaving rows out never changes the loss.
        present = target.values[target.present()]
        two_valued = present.min() < present.max() and np.isin(present, (present.min(), present.max())).all()
        if not two_valued and positive is None:
            if values := possible_classes(target):
                notes.append(
                    f"{quoted(target.name)} was fitted as a number. If its values {listed(list(values))} are classes, "
                    "choose one to fit against the rest (Counts as 1, or --positive)."
                )
            return y, None
    codes, all_levels = target.categories()
    seen = np.unique(codes[rows])
    levels = [all_levels[code] for code in seen]
    if len(levels) < 2:
        raise InputError(f"{quoted(target.name)} is {quoted(levels[0])} in every row used; a fit needs two classes.")
    if positive is not None and positive not in levels:
        alike = [level for level in levels if spelling_key(level) == spelling_key(positive)]
        if len(alike) != 1:
            raise InputError(f"{quoted(target.name)} has no class {quoted(positive)}; it has {listed(levels, 12)}.")
        positive = alike[0]
    positive = default_class(levels, np.bincount(codes[rows])[seen]) if positive is None else positive
    others = [level for level in levels if level != positive]
    rest = quoted(others[0]) if len(others) == 1 else listed(others, 3)
    notes.append(f"In {quoted(target.name)}, {quoted(positive)} counts as 1 and {rest} as 0.")
    negative = others[0] if len(others) == 1 else f"not {positive}"
    return (codes[rows] == all_levels.index(positive)).astype(float), (negative, positive)


def _feature(column: Column, rows: Rows) -> Feature:
    if column.kind == "number":
        return Feature(column.name)
    seen = (np.flatnonzero(np.bincount(column.categories()[0].take(rows) + 1)) - 1).tolist()
    levels = [column.levels[code] for code in seen if code >= 0]
    if len(levels) > MAX_LEVELS:
        raise InputError(f"{quoted(column.name)} has {len(levels):,} levels, past the limit of {MAX_LEVELS:,}.")
    return Feature(column.name, (*levels, MISSING_LEVEL) if seen[0] < 0 else tuple(levels))


def _distinct(names: list[str]) -> tuple[str, ...]:
    """An indicator's name, such as g=A, may also be that of another column."""
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "′"
        taken[name] = None
    return tuple(taken)


def _matrix(table: Table, features: tuple[Feature, ...], rows: Rows) -> Floats:
    """Column-major, so that each column is written once and in one piece."""
    width = sum(1 if feature.levels is None else len(feature.levels) - 1 for feature in features)
    if width > MAX_COLUMNS or width * len(rows) > MAX_CELLS:
        raise InputError(
            f"With its indicators, {table.name} gives {len(rows):,} rows × {width:,} features, past the limit of "
            f"{MAX_COLUMNS:,} features or {MAX_CELLS:,} cells; leave out the categories with the most levels."
        )
    numbers_only = len(rows) == table.rows and all(feature.levels is None for feature in features)
    if numbers_only and (shared := _as_block([table.column(feature.column) for feature in features])) is not None:
        return shared
    X = np.zeros((len(rows), width), order="F")
    taken = rows if len(rows) < table.rows else slice(None)
    start = 0
    for feature in features:
        column = table.column(feature.column)
        if feature.levels is not None:
            codes = _recoded(table, column, feature.levels, rows)
            indicated = np.flatnonzero(codes > 0)
            X[indicated, start + codes[indicated] - 1] = 1.0
            X[np.flatnonzero(codes < 0), start : start + len(feature.levels) - 1] = np.nan
        elif column.values is not None or column.kind == "empty":
            X[:, start] = np.nan if column.values is None else column.values[taken]
        else:
            examples = listed(list(column.levels[:3]))
            raise InputError(f"{quoted(column.name)} held numbers in the fit, but {table.name} has {examples} there.")
        start += len(feature.names)
    return X


def _as_block(columns: list[Column]) -> Floats | None:
    """Number columns that lie side by side in the table's memory are a matrix already, and need no copy."""
    arrays = [column.values for column in columns if column.values is not None]
    block = arrays[0].base if len(arrays) == len(columns) else None
    if not isinstance(block, np.ndarray) or block.shape[1:] != arrays[0].shape or not block.flags.c_contiguous:
        return None
    offsets = np.array([array.ctypes.data for array in arrays]) - block.ctypes.data
    if (np.diff(offsets) != arrays[0].nbytes).any() or any(array.base is not block for array in arrays):
        return None
    first = offsets[0] // arrays[0].nbytes
    shared = block[first : first + len(arrays)].T
    shared.flags.writeable = False
    return shared


def _recoded(table: Table, column: Column, levels: tuple[str, ...], rows: Rows) -> Rows:
    """Each row's index into `levels`, which may come from another table. It is −1 for a gap that is no level."""
    codes, own = column.categories()
    own = (*own, MISSING_LEVEL)  # where the code −1 points
    index = {level: position for position, level in enumerate(levels)}
    alike, words = defaultdict(list), abbreviations({spelling_key(level) for level in levels if level != MISSING_LEVEL})
    for position, level in enumerate(levels):
        alike[loose_key(level, words)].append(position)
    unique = {key: found[0] for key, found in alike.items() if len(found) == 1}
    recoded = np.array([index.get(level, unique.get(loose_key(level, words), -1)) for level in own])[codes[rows]]
    if (unseen := rows[(recoded < 0) & (codes[rows] >= 0)]).size:
        found = listed([own[code] for code in np.unique(codes[unseen])])
        raise InputError(
            f"In {table.name}, {quoted(column.name)} has {found} (first in data row {unseen[0] + 1}), which the fit "
            f"never saw; it knows {listed(list(levels))}."
        )
    return recoded


def _check_size(name: str, values: Floats) -> None:
    if (np.abs(values) > LARGEST_NUMBER).any():
        raise InputError(f"{quoted(name)} has numbers beyond {LARGEST_NUMBER:g}, too large to fit; rescale it.")


def _left_out_notes(left_out: tuple[tuple[str, str], ...]) -> list[str]:
    automatic = [(name, reason) for name, reason in left_out if reason != "not chosen"]
    shown = [f"{quoted(name)} ({reason})" for name, reason in automatic[:12]]
    return [f"Left out {shortened(shown, len(automatic))}."] if automatic else []


def _matrix_notes(X: Floats, names: tuple[str, ...]) -> list[str]:
    low, high = np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    for column in np.flatnonzero(np.fmax(high, -low) > LARGEST_NUMBER):
        _check_size(names[column], X[:, column])
    notes = []
    gaps = np.zeros(X.shape[1], int)
    for column in np.flatnonzero(np.isnan(X.sum(axis=0))):
        gaps[column] = np.isnan(X[:, column]).sum()
    if gaps.any():
        where = listed([names[column] for column in np.argsort(-gaps, kind="stable") if gaps[column]], 3)
        notes.append(f"Filled {counted(int(gaps.sum()), 'missing cell')} with the training mean, in {where}.")
    if constant := [names[column] for column in np.flatnonzero(~(low < high))]:
        notes.append(f"Constant in the rows used, and so with a coefficient of 0: {listed(constant)}.")
    return notes
