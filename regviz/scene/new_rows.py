"""The rows of another file, read and encoded as the fitted ones were."""

from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from regviz.data.design import Design
from regviz.data.options import Question, ReadOptions
from regviz.data.reader import read_table
from regviz.data.reading.signatures import is_workbook
from regviz.data.source import Source
from regviz.data.table import MISSING_LEVEL, Table, counted, listed, quoted
from regviz.data.units import require_same_unit
from regviz.engine.progress import part_of, portion
from regviz.errors import InputError, Progress, ignore_progress
from regviz.scene.model import Model
from regviz.scene.sources import TableData


@dataclass(frozen=True, eq=False)
class NewRows:
    """`X` has the model's columns, with NaN for the training mean."""

    table: Table
    X: np.ndarray
    notes: tuple[str, ...]


def read_new_rows(
    model: Model, source: Source, progress: Progress = ignore_progress, sheet: str | None = None
) -> NewRows:
    """Only the columns that the fit uses need be there. No row is skipped: a bad one is an error.

    Raises `Question` if no `sheet` is given, and several would do.
    """
    data, origin = model.data, model.rows.origin if model.rows else None
    if origin is None or not isinstance(data, TableData):
        raise InputError("Predicting for a new file needs a fit to a table.")
    design, columns = _fitted_part(origin.design, np.arange(len(origin.design.names))[origin.columns])
    needed = {feature.column for feature in design.features}
    kinds = tuple((name, kind) for name, kind in data.reading.kinds if name in needed)
    notes = []
    if sheet is None and is_workbook(source.start()):
        sheet = _find_sheet(source, needed, origin.table, data.reading.header_row, portion(progress, 0.0, 0.5))
        notes = [f"Read the sheet {quoted(sheet)}, which has the fit’s columns."] if sheet else []
        progress = portion(progress, 0.5, 1.0)
    same_layout = msgspec.structs.replace(
        data.reading, decimal=origin.table.reading.decimal, kinds=kinds, sheet=sheet, skip_bad_rows=False
    )
    any_layout = ReadOptions(decimal=same_layout.decimal, kinds=kinds, sheet=sheet, missing=same_layout.missing)

    def encoded(options: ReadOptions) -> tuple[Table, np.ndarray]:
        table = _read_phrases(origin.table, design, source, options, progress)
        table = table or _read_like(origin.table, source, options, progress)
        return table, design.encode(table)[:, columns]

    try:
        table, X = encoded(same_layout)
    except InputError:
        # What the columns mean carries over, but the first file's separator or header row may not.
        if any_layout == same_layout:
            raise
        table, X = encoded(any_layout)
    for feature in design.features:
        require_same_unit(origin.table.column(feature.column), table.column(feature.column), table.name)
    if data.rescaled in model.index:
        X[:, model.index[data.rescaled]] *= data.factor
    gaps = sum(
        table.column(feature.column).missing
        for feature in design.features
        if MISSING_LEVEL not in (feature.levels or ())
    )
    filled = [f"Filled {counted(gaps, 'missing cell')} with the training mean."] if gaps else []
    return NewRows(table, X, (*notes, *table.notes, *filled))


def _fitted_part(design: Design, fitted: np.ndarray) -> tuple[Design, np.ndarray]:
    """The design of only those source columns that give the `fitted` columns, and where those are in it."""
    needed = {design.origins[j] for j in fitted}
    kept = [j for j, name in enumerate(design.origins) if name in needed]
    features = tuple(feature for feature in design.features if feature.column in needed)
    return replace(design, features=features), np.searchsorted(kept, fitted)


def _find_sheet(source: Source, needed: set[str], fitted: Table, header: int | None, progress: Progress) -> str | None:
    """The sheet that has most of the `needed` columns, or None if there is nothing to choose by."""
    from regviz.data.reading.workbooks.opening import sheet_names  # fastexcel is large, and few files need it.

    def count_columns(sheet: str, header: int | None, progress: Progress) -> int:
        # What is wrong with a sheet's rows is said once it has been chosen.
        options = ReadOptions(sheet=sheet, header_row=header, decimal=".", skip_bad_rows=True)
        with suppress(InputError):
            return len([*filter(read_table(source, options, progress, fitted).find, needed)])
        return 0

    sheets = sheet_names(source.read(), source.name)
    if len(sheets) == 1:
        return None
    counts = {
        sheet: max(count_columns(sheet, row, part_of(progress, index, len(sheets))) for row in {header, None})
        for index, sheet in enumerate(sheets)
    }
    found = [sheet for sheet in sheets if counts[sheet] == len(needed)]
    if len(found) > 1:
        raise Question(
            f"{source.name} has the fit’s columns on {len(found)} sheets: {listed(found, 12)}.",
            "Choose one with --predict-sheet.",
            tuple((sheet, ReadOptions(sheet=sheet)) for sheet in found),
        )
    return max(sheets, key=counts.__getitem__) if any(counts.values()) else None


def _read_phrases(
    fitted: Table, design: Design, source: Source, options: ReadOptions, progress: Progress
) -> Table | None:
    """A file of just the fit's one category has no separator, though spaces or commas in its levels look like one."""
    feature, *others = design.features
    if not others and any(set(level) & set(" ,;|") for level in feature.levels or ()):
        with suppress(InputError):
            table = _read_like(fitted, source, msgspec.structs.replace(options, separator="tab"), progress)
            return table if len(table.columns) == 1 and table.find(feature.column) else None
    return None


def _read_like(fitted: Table, source: Source, options: ReadOptions, progress: Progress) -> Table:
    try:
        # A few rows often can't show whether 1,234 is a thousand. The fitted file has, if this one is written alike.
        table = read_table(source, options, progress, fitted)
        unlike = table.marks - fitted.marks - {options.decimal} or table.reading.separator != fitted.reading.separator
        if options.decimal and unlike:
            table = read_table(source, msgspec.structs.replace(options, decimal=None), progress, fitted)
    except Question as question:
        raise InputError(f"{question.prompt} Make that plain in {source.name}, and try again.") from None
    if fitted.reading.header_row == 0 and len(table.columns) != len(fitted.columns):
        raise InputError(
            f"{fitted.name} has no column names, so {table.name} needs the same "
            f"{counted(len(fitted.columns), 'column')} in the same order; it has {len(table.columns):,}."
        )
    return table
