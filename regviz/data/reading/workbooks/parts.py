"""What fastexcel doesn't report of an xlsx sheet: where its XML is, and which of its cells are merged."""

import io
import re
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

from regviz.data.reading.signatures import ZIP
from regviz.data.source import PIECE_BYTES

XML_CELL_BYTES = 30
"""About how much XML a cell takes."""
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"')


class Part(NamedTuple):
    """A sheet's XML in the archive, and its size unpacked. Hidden sheets and charts don't show cells."""

    path: str
    size: int
    shows_cells: bool


class Merge(NamedTuple):
    """Counted from 0, with `bottom` included."""

    column: int
    top: int
    bottom: int


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def merges_in(xml: bytes) -> set[Merge]:
    """Those within one column. Wider ones are titles or remarks."""
    return {
        Merge(column_number(left) - 1, int(top) - 1, int(bottom) - 1)
        for left, top, right, bottom in _MERGE.findall(xml)
        if left == right
    }


def merges_of(content: bytes, part: Part | None) -> set[Merge]:
    found, overlap = set[Merge](), b""
    if part:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(part.path) as stream:
            while piece := stream.read(PIECE_BYTES):
                found |= merges_in(overlap + piece)
                overlap = piece[-50:]
    return found


def sheet_parts(content: bytes) -> dict[str, Part]:
    """By the sheets' names. Formats other than xlsx have none."""
    if not content.startswith(ZIP):
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = {entry.filename.lower(): entry for entry in archive.infolist()}
        if "xl/workbook.xml" not in entries:
            return {}
        sheets = ElementTree.fromstring(archive.read(entries["xl/workbook.xml"])).iterfind("{*}sheets/{*}sheet")
        links = {
            link.get("Id"): link for link in ElementTree.fromstring(archive.read(entries["xl/_rels/workbook.xml.rels"]))
        }
    parts = {}
    for sheet in sheets:
        link = next((links.get(value) for key, value in sheet.items() if key.endswith("}id")), None)
        if link is None:
            continue
        if entry := entries.get("xl/" + link.attrib["Target"].lower().removeprefix("/").removeprefix("xl/")):
            shows_cells = sheet.get("state", "visible") == "visible" and link.get("Type", "").endswith("/worksheet")
            parts[sheet.attrib["name"]] = Part(entry.filename, entry.file_size, shows_cells)
    return parts
