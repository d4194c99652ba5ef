"""How a file was read, for `regviz inspect`."""

from typing import Any

import msgspec

from regviz.data.design import build_design
from regviz.data.options import SEPARATOR_NAMES, Selection
from regviz.data.table import Column, Table, counted
from regviz.errors import InputError, printable


def describe(table: Table, selection: Selection) -> dict[str, Any]:
    """Plain values, ready for JSON. The target counts as used. If no fit is possible, `problem` says why."""
    for name in filter(None, (selection.target, *(selection.features or ()))):
        table.column(name)  # a mistyped name is the user's error, and no finding about the file
    description: dict[str, Any] = {"file": table.name, "rows": table.rows}
    try:
        design = build_design(table, selection)
    except InputError as error:
        reasons = {column.name: column.left_out for column in table.columns if column.left_out}
        description |= {"target": selection.target, "problem": str(error), "notes": list(table.notes)}
    else:
        reasons = dict(design.left_out)
        description |= {
            "target": design.target,
            "loss": design.loss,
            "classes": list(design.classes) if design.classes else None,
            "rows_used": len(design.rows),
            "notes": [*table.notes, *design.notes],
        }
    return description | {
        "reading": msgspec.json.decode(msgspec.json.encode(table.reading)),
        "sheets": list(table.sheets),
        "columns": [_describe_column(column, reasons.get(column.name)) for column in table.columns],
    }


def _describe_column(column: Column, reason: str | None) -> dict[str, Any]:
    entry = {"name": column.name, "kind": column.kind, "missing": column.missing, "used": not reason, "reason": reason}
    if column.kind == "number":
        return entry | {"mean": column.mean}
    return entry | {"levels": list(column.levels)} if column.kind == "category" else entry


def format_description(description: dict[str, Any]) -> str:
    columns = description["columns"]
    reading = dict(description["reading"])
    if "separator" in reading:
        names = {mark: name for name, mark in SEPARATOR_NAMES.items()}
        reading["separator"] = names.get(reading["separator"], reading["separator"])
    if "decimal" in reading:
        reading["decimal"] = "point" if reading["decimal"] == "." else "comma"
    if "header_row" in reading:
        reading["header_row"] = reading["header_row"] or "none"
    shown = ("sheet", "encoding", "separator", "decimal", "header_row")
    cells = [("column", "kind", "missing", "mean", "use")]
    for column in columns:
        kind = f"category ({len(column['levels'])})" if "levels" in column else column["kind"]
        use = "target" if column["name"] == description["target"] else "feature"
        mean = f"{column['mean']:.6g}" if "mean" in column else ""
        use = use if column["used"] else f"left out: {column['reason']}"
        cells.append((column["name"], kind, f"{column['missing']:,}", mean, use))
    widths = [min(40, max(len(row[index]) for row in cells)) for index in range(4)]
    lines = [
        f"{description['file']}: {counted(description['rows'], 'row')} × {counted(len(columns), 'column')}",
        ", ".join(f"{key.replace('_', ' ')} {reading[key]}" for key in shown if key in reading),
        "",
        *(f"{a:{widths[0]}}  {b:{widths[1]}}  {c:>{widths[2]}}  {d:>{widths[3]}}  {e}" for a, b, c, d, e in cells),
        "",
        *description["notes"],
        description.get("problem", ""),
    ]
    return "\n".join(map(printable, lines)).rstrip()
