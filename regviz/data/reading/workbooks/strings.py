"""A workbook's table of shared strings, where it is too long to be read again with every piece of a sheet.

It is read once, itself in pieces. A cell that refers to it is loaded as a mark and the string's number.
"""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from regviz.data.reading.workbooks.unpacking import regrouped

_MARK = "\ufdd0"
"""Unicode keeps this code for a program's own use, so that it is in no text."""
LAST = "The last string"
_REFERENCE = re.compile(rb' t="s"([^<>]*>(?:[^<]*</?f\b[^>]*>)*\s*<v>)(?!<)')
_END = re.compile(rb"</si>|<si\s*/>")


def with_marks(xml: bytes) -> bytes:
    """`re.sub` takes several times as long to fill in a group."""
    parts, mark = _REFERENCE.split(xml), _MARK.encode()
    parts[1::2] = [b' t="str"' + rest + mark for rest in parts[1::2]]
    return b"".join(parts)


def without_marks(texts: pl.Series, strings: pl.Series) -> pl.Series:
    if strings.is_empty() or not (marked := texts.str.starts_with(_MARK)).any():
        return texts
    numbers = texts.filter(marked).str.strip_prefix(_MARK).cast(pl.UInt32)
    return texts.scatter(marked.arg_true(), strings.gather(numbers))


def short_tables(blocks: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Tables that end in `LAST`, each with a sheet that lists its strings."""
    opening = b""
    for xml in regrouped(blocks, b"</si>"):
        if count := len(_END.findall(xml)):
            table = b"%b%b<si><t>%b</t></si></sst>" % (opening, xml.partition(b"</sst>")[0], LAST.encode())
            rows = b'<row><c t="s"><v>%d</v></c></row>' * (count + 1) % tuple(range(count + 1))
            yield table, b"<worksheet><sheetData>%b</sheetData></worksheet>" % rows
            opening = b"<sst>"
