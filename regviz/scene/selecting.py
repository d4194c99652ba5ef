"""Edits to a table's target, features and split, as the fields of a Scene that they change."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from regviz.data.options import Selection
from regviz.data.table import Column, Table
from regviz.scene.sources import Split, TableData

Fields = dict[str, Any]
TEST_WORDS = ("test", "testing")


def selecting(data: TableData, **changes: Any) -> Fields:
    """A refit on one pair ends with any such edit, because the pair may no longer be there."""
    return {"data.selection": replace(data.selection, **changes), "data.only": ()}


def targeting(data: TableData, name: str) -> Fields:
    """A fresh look at another target, with the same features."""
    kept = tuple(feature for feature in data.selection.features or () if feature != name)
    fresh = {"lam": None, "selected": None, "pair": None}
    return selecting(data, target=name, features=kept or None, positive=None) | fresh


def splitting(data: TableData, **changes: Any) -> Fields:
    split = data.split.but(**changes)
    same_features = reserved_columns(split).keys() == reserved_columns(data.split).keys()
    return {"data.split": split, "data.only": data.only if same_features else ()}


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
    """The level that says "test", or else the rarest."""
    codes, levels = column.categories()
    named = next((level for level in levels if level.lower() in TEST_WORDS), None)
    return named or levels[int(np.bincount(codes[codes >= 0], minlength=len(levels)).argmin())]
