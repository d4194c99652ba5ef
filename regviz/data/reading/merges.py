"""The merged cells of an xlsx sheet, which the workbook library doesn't report."""

import io
import re
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

from regviz.data.reading.signatures import ZIP
from regviz.data.source import PIECE_BYTES

_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"')


class Merge(NamedTuple):
    """Counted from 0, with `bottom` included."""

    column: int
    top: int
    bottom: int


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def vertical_merges(content: bytes, sheet: str) -> list[Merge]:
    """Those within one column. Wider ones are titles or remarks."""
    if not content.startswith(ZIP):
        return []
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return []
        found, overlap = set(), b""
        with archive.open(_part(archive, sheet)) as stream:
            while piece := stream.read(PIECE_BYTES):
                found.update(_MERGE.findall(overlap + piece))
                overlap = piece[-50:]
    return sorted(
        Merge(column_number(left) - 1, int(top) - 1, int(bottom) - 1)
        for left, top, right, bottom in found
        if left == right
    )


def _part(archive: zipfile.ZipFile, sheet: str) -> str:
    entries = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    entry = next(entry for entry in entries if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(item.attrib["Target"] for item in links if item.get("Id") == link)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")
