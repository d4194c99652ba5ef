"""All that the import dialog shows for one set of options, whether or not they read the file."""

from dataclasses import dataclass
from typing import Literal

from regviz.data.design import build_design
from regviz.data.options import Question, ReadOptions, Selection
from regviz.data.reader import read_table
from regviz.data.reading.signatures import is_parquet, is_workbook
from regviz.data.reading.text import first_lines
from regviz.data.reading.workbooks.opening import sheet_names
from regviz.data.source import Source
from regviz.data.table import Table
from regviz.errors import InputError, Progress

Format = Literal["text", "workbook", "parquet"]


@dataclass(frozen=True, eq=False)
class Preview:
    """`lines` are the first lines of a text file. With a `problem`, the file can't be fitted under these options."""

    format: Format
    sheets: tuple[str, ...]
    lines: tuple[str, ...]
    table: Table | None
    selection: Selection
    notes: tuple[str, ...]
    problem: str | None
    answers: tuple[tuple[str, ReadOptions], ...]


def preview(source: Source, options: ReadOptions, selection: Selection, progress: Progress) -> Preview:
    kind: Format = "text"
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    answers: tuple[tuple[str, ReadOptions], ...] = ()
    table = problem = None
    start = b""
    try:
        opening = source.start()
        if is_workbook(opening):
            kind = "workbook"
            sheets = sheet_names(source.read(), source.name)
        elif is_parquet(opening):
            kind = "parquet"
        else:
            start = opening[:200_000]
        table = read_table(source, options, progress)
        notes = table.notes
        selection = _still_valid(selection, table)
        notes += build_design(table, selection).notes
    except Question as question:
        problem, answers = question.prompt, question.answers
    except InputError as error:
        problem = str(error)
    lines = first_lines(start, (table.reading if table else options).encoding)
    return Preview(kind, sheets, lines, table, selection, notes, problem, answers)


def _still_valid(selection: Selection, table: Table) -> Selection:
    """What remains of a selection that was made under other options. The rest goes back to its default."""
    usable = {column.name for column in table.columns if column.kind in ("number", "category")}
    features = selection.features
    if features is not None and set(features) <= table.by_name.keys():
        kinds = dict(table.reading.kinds)
        features = tuple(name for name in features if name in usable or kinds.get(name) is None)
        features = tuple(name for name in features if table.column(name).kind != "empty") or None
    else:
        features = None
    if selection.target is None or selection.target not in usable:
        return Selection(None, features if selection.target is None else None, None, selection.drop_incomplete)
    known = selection.positive is not None and selection.positive in table.column(selection.target).categories()[1]
    return Selection(selection.target, features, selection.positive if known else None, selection.drop_incomplete)
