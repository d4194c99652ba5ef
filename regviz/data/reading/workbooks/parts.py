"""What fastexcel doesn't report of an xlsx sheet: where its XML is, and which of its cells are merged."""

import io
import re
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

from regviz.data.reading.signatures import ZIP
from regviz.data.source import PIECE_BYTES

_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"')


class Part(NamedTuple):
    """A sheet's XML in the archive, and its size unpacked."""

    path: str
    size: int
    visible: bool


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


def merges_of(content: bytes, sheet: str) -> set[Merge]:
    found, overlap = set[Merge](), b""
    if part := sheet_parts(content).get(sheet):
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
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        if "xl/workbook.xml" not in sizes:
            return {}
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): "xl/" + link.attrib["Target"].removeprefix("/").removeprefix("xl/") for link in links}
    parts = {}
    for sheet in sheets:
        path = next((paths.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        parts[sheet.attrib["name"]] = Part(path, sizes.get(path, 0), sheet.get("state", "visible") == "visible")
    return parts
