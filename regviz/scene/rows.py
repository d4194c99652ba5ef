"""A design matrix, split into the training rows and a test set that no fit ever sees."""

from dataclasses import dataclass

import msgspec
import numpy as np

from regviz.data.design import Design, build_design
from regviz.data.table import Table, counted, listed, quoted
from regviz.engine.validation import holdout
from regviz.errors import InputError
from regviz.scene.sources import Split, TableData


@dataclass(frozen=True, eq=False)
class Rows:
    """`X` and `y` are the training rows; NaN in `X` stands for the training mean."""

    names: tuple[str, ...]
    target: str
    X: np.ndarray
    y: np.ndarray
    test_X: np.ndarray
    test_y: np.ndarray
    loss: str = "squared"
    notes: tuple[str, ...] = ()
    groups: np.ndarray | None = None
    origin: "TableOrigin | None" = None
    """None for simulated rows."""


@dataclass(frozen=True, eq=False)
class TableOrigin:
    table: Table
    design: Design
    is_test: np.ndarray
    """One flag for each row of the design."""
    columns: list[int] | slice
    """The design's columns that are fitted."""


def table_rows(table: Table, data: TableData) -> Rows:
    design = _design_without_split_columns(table, data)
    is_test = _test_rows(table, design, data.split)
    if is_test.any():
        design = design.trained_on(table, ~is_test)
    columns: list[int] | slice = slice(None)
    if data.only:
        if unknown := [name for name in data.only if name not in design.names]:
            raise InputError(f"{table.name} has no feature {listed(unknown)}.")
        columns = [design.names.index(name) for name in data.only]
    X = design.X[:, columns]
    names = data.only or tuple(design.names)
    if data.rescaled in names:
        X = X * np.where(np.array(names) == data.rescaled, data.factor, 1.0)
    train = ~is_test if is_test.any() else slice(None)
    group = data.split.group_column
    return Rows(
        names=names,
        target=design.target,
        X=X[train],
        y=design.y[train],
        test_X=X[is_test],
        test_y=design.y[is_test],
        loss=design.loss,
        notes=(*design.notes, *_split_notes(table, design, data.split, is_test)),
        groups=table.column(group).labels()[design.rows][train] if group else None,
        origin=TableOrigin(table, design, is_test, columns),
    )


def _design_without_split_columns(table: Table, data: TableData) -> Design:
    design = build_design(table, data.selection)
    reserved = {table.column(name).name for name in (data.split.test_column, data.split.group_column) if name}
    if design.target in reserved:
        raise InputError(f"{quoted(design.target)} is the target, so it can't also split the rows.")
    if reserved.isdisjoint(design.origins):
        return design
    features = tuple(name for name in dict.fromkeys(design.origins) if name not in reserved)
    return build_design(table, msgspec.structs.replace(design.selection, features=features))


def _test_rows(table: Table, design: Design, split: Split) -> np.ndarray:
    if split.test_column is not None:
        marker = table.column(split.test_column)
        codes, levels = marker.categories()
        if (value := marker.level_like(split.test_value)) is None:
            raise InputError(
                f"{quoted(split.test_column)} is never {quoted(split.test_value)}; it holds {listed(list(levels))}."
            )
        is_test = codes[design.rows] == levels.index(value)
    elif split.test_share == 0:
        return np.zeros(len(design.y), dtype=bool)
    elif split.group_column is not None:
        # Whole groups are held out: a group on both sides would leak into the test score.
        groups = np.unique(table.column(split.group_column).labels()[design.rows], return_inverse=True)[1]
        is_test = holdout(np.zeros(groups.max() + 1), split.test_share, split.seed, False)[groups]
    else:
        is_test = holdout(design.y, split.test_share, split.seed, design.loss == "logistic")
    if np.count_nonzero(~is_test) < 2:
        raise InputError("That test set leaves fewer than two rows to fit.")
    return is_test


def _split_notes(table: Table, design: Design, split: Split, is_test: np.ndarray) -> list[str]:
    notes = []
    if is_test.any():
        notes.append(f"{counted(int(is_test.sum()), 'row')} kept aside as a test set.")
    elif split.test_column is not None:
        notes.append(f"There is no test set: every row marked {quoted(split.test_value)} was left out.")
    elif split.test_share > 0:
        notes.append(f"There is no test set: the {'groups' if split.group_column else 'rows'} are too few.")
    if split.group_column is not None:
        column = table.column(split.group_column)
        groups, name = column.labels()[design.rows], quoted(column.name)
        if (gaps := int((~column.present()[design.rows]).sum())) > 1:
            notes.append(f"The {gaps:,} rows without {name} count as one group.")
        if shared := len(np.intersect1d(groups[is_test], groups[~is_test])):
            notes.append(f"The test set shares {counted(shared, 'group')} of {name} with the training rows.")
    return notes
