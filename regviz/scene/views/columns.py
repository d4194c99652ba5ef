"""Columns: what was read from the file, and what became of each column."""

from dataclasses import dataclass

from regviz.data.options import Selection
from regviz.data.table import Column, Table, counted
from regviz.data.targets import possible_classes, target_candidates
from regviz.errors import InputError
from regviz.scene.coefficients import data_notes
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.selecting import reserved_columns
from regviz.scene.sources import TableData
from regviz.scene.state import State

AS_NUMBER = "(none: fit the number)"


@dataclass(frozen=True, eq=False)
class Columns:
    table: Table
    fitted: Selection
    """With every choice filled in."""
    notes: str
    targets: tuple[str, ...]
    classes: tuple[str, ...]
    """Those that could count as 1. Where the target could be either, the first is `AS_NUMBER`."""
    roles: dict[str, str]
    """The columns that can't be features, and what they are instead."""
    has_gaps: bool
    search_keys: tuple[str, ...]


def build(state: State) -> Columns:
    return _columns(state.model)


@remembered
def _columns(model: Model) -> Columns:
    if model.rows is None or model.rows.origin is None or not isinstance(model.data, TableData):
        raise InputError("Choose an example or open a file to see its columns.")
    table, design = model.rows.origin.table, model.rows.origin.design
    reserved = {table.column(name).name: use for name, use in reserved_columns(model.data.split).items()}
    empty = {column.name: "empty" for column in table.columns if column.kind == "empty"}
    size = (
        f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')} were read. "
        f"The fit uses {counted(len(model.rows.y), 'row')} and {counted(len(model.names), 'feature')}."
    )
    return Columns(
        table=table,
        fitted=design.selection,
        notes="\n• ".join([size, *data_notes(model)]),
        targets=tuple(name for name in target_candidates(table) if name not in reserved),
        classes=_classes(table.column(design.target), design.classes is not None),
        roles=empty | reserved | {design.target: "target"},
        has_gaps=any(table.column(name).missing for name in design.selection.features or ()),
        search_keys=tuple(column.name.casefold() for column in table.columns),
    )


def _classes(target: Column, classified: bool) -> tuple[str, ...]:
    levels = tuple(target.categories()[1]) if classified else possible_classes(target)
    return (AS_NUMBER, *levels) if target.kind == "number" and len(levels) > 2 else levels
