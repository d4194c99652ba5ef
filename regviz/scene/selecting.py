"""Edits to a table's target, features and split, as the fields of a Scene that they change."""

import re
from typing import Any

import numpy as np
from msgspec.structs import replace

from regviz.data.options import Selection
from regviz.data.table import Column, Table
from regviz.scene.model import Model
from regviz.scene.sources import Split, TableData

Fields = dict[str, Any]
_TRAIN, _TEST = re.compile(r"(?i)train|learn|in.?sample"), re.compile(r"(?i)test|valid|hold|held")
YES, NO = ("1", "true", "t", "yes", "y"), ("0", "false", "f", "no", "n")


def selecting(data: TableData, **changes: Any) -> Fields:
    """A refit on one pair ends with any such edit, because the pair may no longer be there."""
    return {"data.selection": replace(data.selection, **changes), "data.only": ()}


def targeting(data: TableData, name: str, model: Model) -> Fields:
    """A fresh look at another target, with the same features. The last target joins them, as it does by default."""
    kept = tuple(feature for feature in data.selection.features or () if feature != name)
    before = model.table.find(data.selection.target or model.rows.target) if model.table and model.rows else None
    if kept and before is not None and not before.left_out and before.name not in (name, *kept):
        kept += (before.name,)
    fresh = {"lam": None, "selected": None, "pair": None}
    return selecting(data, target=name, features=kept or None, positive=None) | fresh


def splitting(data: TableData, **changes: Any) -> Fields:
    split = data.split.but(**changes)
    same_features = reserved_columns(split).keys() == reserved_columns(data.split).keys()
    return {"data.split": split, "data.only": data.only if same_features else ()}


def split_still_valid(split: Split, table: Table) -> Split:
    """What remains of a split once the file is read in another way."""
    if split.group_column is not None and not table.find(split.group_column):
        split = split.but(group_column=None)
    marker = table.find(split.test_column) if split.test_column is not None else None
    if marker is None or marker.kind == "empty":
        return split.but(test_column=None, test_value="")
    return split.but(test_value=marker.level_like(split.test_value) or likely_test_value(marker))


def reserved_columns(split: Split) -> dict[str, str]:
    """The columns that split the rows, and what for."""
    uses = {split.group_column: "groups the folds", split.test_column: "marks the test set"}
    return {name: use for name, use in uses.items() if name is not None}


def chosen_features(table: Table, selection: Selection, fitted: Selection) -> set[str]:
    """The columns that `selection` asks for, which may be ahead of the `fitted` one."""
    if selection.features is not None:
        names = set(selection.features)
        return names | {column.name for name in names.difference(table.by_name) if (column := table.find(name))}
    if selection.target in (None, fitted.target):
        return set(fitted.features or ())
    return {column.name for column in table.columns if not column.left_out}


def likely_test_value(column: Column) -> str:
    """The level that says "test", or that answers the column's name that way; else the rarest that isn't "train"."""
    codes, levels = column.categories()
    sizes = np.bincount(codes[codes >= 0], minlength=len(levels))
    trains, tests = bool(_TRAIN.search(column.name)), bool(_TEST.search(column.name))
    answer = () if trains == tests or len(levels) != 2 else YES if tests else NO

    def rank(code: int) -> tuple[bool, bool, bool, bool, int]:
        level = levels[code].lower()
        return (
            level not in answer,
            "test" not in level,
            not _TEST.search(level),
            bool(_TRAIN.search(level)),
            sizes[code],
        )

    return levels[min(range(len(levels)), key=rank)]
