"""Where the sheets of an xlsx workbook are in its archive, which fastexcel doesn't report."""

import io
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

from regviz.data.reading.signatures import ZIP

XML_CELL_BYTES = 30
"""About how much XML a cell takes."""


class Part(NamedTuple):
    """A sheet's XML in the archive, and its size unpacked. Hidden sheets and charts don't show cells."""

    path: str
    size: int
    shows_cells: bool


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
