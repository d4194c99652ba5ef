"""Opening a workbook, within the limits and without holding up the window."""

import io
import re
import zipfile
from functools import partial
from itertools import repeat

import fastexcel

from regviz.apart import Died, run_apart
from regviz.data.limits import MAX_CELLS, MAX_UNPACKED_WORKBOOK_BYTES
from regviz.data.reading.grid import Grid
from regviz.data.reading.signatures import ZIP
from regviz.data.reading.workbooks.cutting import Cutter
from regviz.data.reading.workbooks.grid import SheetGrid
from regviz.data.reading.workbooks.loading import Block
from regviz.data.reading.workbooks.markup import column_number, stated_corner
from regviz.data.reading.workbooks.parts import XML_CELL_BYTES
from regviz.data.reading.workbooks.sheets import Sheet, damage_reported, read_sheet
from regviz.data.reading.workbooks.unpacking import regrouped, unpacked
from regviz.data.source import PIECE_BYTES
from regviz.data.table import quoted
from regviz.engine.progress import portion
from regviz.errors import InputError, Progress

FEW_CELLS = 60_000
"""fastexcel can't be interrupted, and holds the GIL as it hands cells over. More than these are read in
small pieces or, failing that, in a process of their own."""
CELLS_PER_SECOND = 1_000_000
BINARY_CELL_BYTES = 10
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^>]*>\s*<(?:v|f|is)\b')


def sheet_names(content: bytes, name: str) -> tuple[str, ...]:
    _checked_cells(content, name)
    with damage_reported(name):
        return tuple(fastexcel.read_excel(content).sheet_names)


def sheet_grid(content: bytes, name: str, sheet: str | None, progress: Progress) -> tuple[Grid, Sheet]:
    cells, loading = _checked_cells(content, name), portion(progress, 0.0, 0.9)
    with damage_reported(name):
        cutter = Cutter.of(content, sheet)
    job = partial(read_sheet, cutter, name, sheet)
    try:
        if cells <= FEW_CELLS or (cutter.long and cutter.longest_step() <= PIECE_BYTES):
            *found, facts = job(loading)
        else:
            *found, facts = run_apart(job, 0.4 + cells / CELLS_PER_SECOND, loading)
    except Died as error:
        raise InputError(f"Reading {name} broke off, perhaps for lack of memory; save the sheet as CSV.") from error
    assert isinstance(facts, Sheet)
    if not (blocks := [block for block in found if isinstance(block, Block)]):
        raise InputError(f"The sheet {quoted(facts.name)} of {name} is empty.")
    return SheetGrid.of(blocks, facts.merges, portion(progress, 0.9, 1.0)), facts


def _checked_cells(content: bytes, name: str) -> int:
    """Roughly how many there are. A sheet is loaded as one dense block, however small its file."""
    if not content.startswith(ZIP):
        return len(content) // BINARY_CELL_BYTES
    with damage_reported(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        if size > MAX_UNPACKED_WORKBOOK_BYTES:
            limit = MAX_UNPACKED_WORKBOOK_BYTES / 1e9
            raise InputError(f"{name} unpacks to more than the limit of {limit:g} GB; save the sheet as CSV.")
        cells = size // XML_CELL_BYTES
        for part in archive.namelist():
            if part.startswith("xl/worksheets/") and part.endswith(".xml"):
                with archive.open(part) as stream:
                    column, row = stated_corner(stream.read(4096))
                if column_number(column) * row > MAX_CELLS:
                    column, row = _filled_corner(content, part)
                if (cells := max(cells, column_number(column) * row)) > MAX_CELLS:
                    cell = f"{column.decode()}{row}"
                    raise InputError(f"A sheet of {name} reaches cell {cell}, past the limit of {MAX_CELLS:,} cells.")
        return cells


def _filled_corner(content: bytes, part: str) -> tuple[bytes, int]:
    """The last column and the last row that hold anything."""
    columns, last = {b"A"}, 1
    for rows in regrouped(unpacked(content, part, repeat(PIECE_BYTES)), b"row>"):
        if found := _FILLED_CELL.findall(rows):
            columns.update(column for column, _ in found)
            last = int(found[-1][1])
    return max(columns, key=column_number), last
