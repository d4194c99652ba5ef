"""A large xlsx sheet, cut between its rows into small workbooks.

fastexcel reads a sheet in one go, on one core. Pieces use several, give true progress, and can be given up.
"""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

from regviz.data.reading.workbooks.markup import Layout, column_number, most_values, stated_corner, without_errors
from regviz.data.reading.workbooks.parts import Part, sheet_parts
from regviz.data.reading.workbooks.strings import short_tables, with_marks
from regviz.data.reading.workbooks.unpacking import packed, unpacked

HEAD_BYTES = 1 << 17
PIECE_BYTES = 1 << 20
"""Much more, and the memory that a piece took goes back to the system, to be fetched afresh for the next."""
PIECE_ROWS = 100
"""At the least, since a piece has a cost for each column."""
TIMES_SHARED = 3
"""A piece is at least so many times the size of the shared parts, which are read again for each."""
FEW_STRINGS_BYTES = PIECE_BYTES // TIMES_SHARED
MOST_CELL_BYTES = 200
"""A sheet with more XML for each cell that it claims is not taken at its word."""
TOP_LEFT = "The row above"
_ROW_ABOVE = b'<row r="%d"><c r="A%d" t="inlineStr"><is><t>' + TOP_LEFT.encode() + b"</t></is></c></row>"
_BEFORE_ROWS = re.compile(rb'(.*?<sheetData>)\s*<row [^>]*?\br="', re.DOTALL)
_BETWEEN_ROWS = re.compile(rb'</row>(?=\s*<row [^>]*?\br="(\d+)")')
_AFTER_ROWS = b"</sheetData></worksheet>"
_ROW_TAG_BYTES = 60
# Strings, styles and links, but not sheets, pictures or the order of calculation.
_SHARED = re.compile(r"(?i)(?:xl/)?(?:_rels/)?(?!calcChain)[^/]*\.(?:xml|rels)")


class Piece(NamedTuple):
    """The XML from the row `top` on, counted from 0. The first and the last piece have all that is around the rows."""

    rows: bytes
    top: int


class LongSheet(NamedTuple):
    """`opening` is its XML before the first row. It has cells, unless `most_cells` is infinite."""

    opening: bytes
    piece_bytes: int
    most_cells: float


@dataclass(frozen=True, eq=False)
class Cutter:
    """The `parts` of the sheets of interest, by name. All but the `long` ones are read whole.

    `strings` is the path of the shared strings, if they are read apart from the sheets.
    """

    content: bytes
    parts: dict[str, Part]
    long: dict[str, LongSheet]
    strings: str | None

    @classmethod
    def of(cls, content: bytes, sheet: str | None) -> "Cutter":
        """For one sheet, or for all that show cells."""
        every = sheet_parts(content).items()
        parts = {name: part for name, part in every if name == sheet or (sheet is None and part.shows_cells)}
        strings = _many_strings(content) if parts else None
        long = {name: each for name, part in parts.items() if (each := _long_sheet(content, part, strings))}
        return cls(content, parts, long, strings if long else None)

    def longest_step(self) -> int:
        """The most XML that fastexcel gets at once."""
        return max([sum(part.size for part in self._whole()), *(each.piece_bytes for each in self.long.values())])

    def remainder(self) -> bytes:
        """The workbook, with the cells of only the sheets that are read whole."""
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            return self._packed({part.path: [archive.read(part.path)] for part in self._whole()})

    def mended(self, sheet: str) -> bytes:
        """The workbook with only this sheet's cells, less those with errors."""
        path = self.parts[sheet].path
        return self._packed({path: [without_errors(b"".join(self._blocks(path, PIECE_BYTES)))]})

    def layout(self, sheet: str) -> Layout:
        return Layout.of(self._blocks(self.parts[sheet].path, PIECE_BYTES)) if sheet in self.parts else Layout()

    def pieces(self, sheet: str) -> Iterator[Piece]:
        """The first is short, since its header makes it slow to read."""
        top, held = 0, list[bytes]()
        for block in self._blocks(self.parts[sheet].path, self.long[sheet].piece_bytes):
            if cut := _BETWEEN_ROWS.match(block, block.rfind(b"</row>", 0, -_ROW_TAG_BYTES)):
                yield Piece(without_errors(b"".join([*held, memoryview(block)[: cut.end()], _AFTER_ROWS])), top)
                top, held, block = int(cut[1]) - 1, [], block[cut.end() :]
            held.append(block)
        yield Piece(without_errors(b"".join(held)), top)

    def workbook(self, sheet: str, piece: Piece) -> bytes:
        """A later piece gets `TOP_LEFT` above it, which fixes its place whichever of its cells are empty."""
        above = self.long[sheet].opening + _ROW_ABOVE % (piece.top, piece.top) if piece.top else b""
        return self._packed({self.parts[sheet].path: [above, piece.rows]})

    def string_lists(self) -> Iterator[tuple[bytes, str]]:
        """Workbooks, each with a sheet of that name that lists the next of the `strings`."""
        if self.strings:
            sheet = next(iter(self.long))
            for table, rows in short_tables(self._blocks(self.strings, FEW_STRINGS_BYTES)):
                yield packed(self._shared | {self.strings: [table], self.parts[sheet].path: [rows]}), sheet

    def _blocks(self, path: str, size: int) -> Iterator[bytes]:
        return unpacked(self.content, path, chain([HEAD_BYTES], repeat(size)))

    def _whole(self) -> list[Part]:
        return [part for name, part in self.parts.items() if name not in self.long]

    def _packed(self, sheets: dict[str, list[bytes]]) -> bytes:
        if self.strings:
            sheets = {path: list(map(with_marks, chunks)) for path, chunks in sheets.items()}
        return packed(self._shared | sheets)

    @cached_property
    def _shared(self) -> dict[str, list[bytes]]:
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            return {entry.filename: [archive.read(entry)] for entry in _shared_entries(archive, self.strings)}


def _shared_entries(archive: zipfile.ZipFile, strings: str | None) -> list[zipfile.ZipInfo]:
    return [entry for entry in archive.infolist() if _SHARED.fullmatch(entry.filename) and entry.filename != strings]


def _many_strings(content: bytes) -> str | None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            if entry.filename.lower() == "xl/sharedstrings.xml" and entry.file_size > FEW_STRINGS_BYTES:
                with archive.open(entry) as stream:
                    return entry.filename if b"</si>" in stream.read(HEAD_BYTES) else None
    return None


def _long_sheet(content: bytes, part: Part, strings: str | None) -> LongSheet | None:
    """None if it is small, or its rows have no numbers."""
    if part.size <= PIECE_BYTES:
        return None
    with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(part.path) as stream:
        head = stream.read(HEAD_BYTES)
        shared = sum(entry.file_size for entry in _shared_entries(archive, strings))
    piece_bytes = max(PIECE_BYTES, PIECE_ROWS * len(head) // (1 + head.count(b"</row>")), TIMES_SHARED * shared)
    opening = _BEFORE_ROWS.match(head)
    if not opening or part.size <= piece_bytes:
        return None
    column, row = stated_corner(opening[1])
    cells = column_number(column) * row
    credible = part.size <= cells * MOST_CELL_BYTES and most_values(head[opening.end() :])
    return LongSheet(opening[1], piece_bytes, cells if credible else math.inf)
