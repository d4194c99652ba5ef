"""The sizes past which a file is refused at once, before it can exhaust the memory."""

from regviz.errors import InputError

MAX_FILE_BYTES = 2_500_000_000
MAX_UNPACKED_WORKBOOK_BYTES = 1_000_000_000
MAX_LINE_CHARACTERS = 50_000_000
MAX_COLUMNS = 100_000
MAX_LEVELS = 1_000
MAX_CELLS = 250_000_000
"""Rows × columns, of a table and of a design matrix: 2 GB as float64."""

MAX_EMBEDDED_BYTES = 5_000_000
"""Not a refusal: a file up to this size travels inside a saved scene, and a larger one is referred to by its path."""


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has {columns:,} columns, past the limit of {MAX_COLUMNS:,}.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"{name} has {rows:,} rows × {columns:,} columns, past the limit of {MAX_CELLS:,} cells.")
