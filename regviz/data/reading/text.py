"""Bytes to lines of text."""

import re

import charset_normalizer
import polars as pl

from regviz.errors import InputError, Progress

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
PIECE = 1 << 22
_LINE_END = re.compile(r"\r\n?|\n")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1e]")
_DOCUMENT = re.compile(r'(?i)\s*(?:%PDF-|<\?xml|<!doctype|<html|\{\\rtf|\[?\s*\{\s*"[^"]*"\s*:)')
_FORMATS = "regviz reads CSV, TSV, aligned text, Excel workbooks and Parquet"


def decode(content: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was read with."""
    if encoding is None:
        matches = charset_normalizer.from_bytes(
            content, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False
        )
        # Valid UTF-8 is no accident, though a few symbols such as − can score better as cp1252.
        match = min(matches, key=lambda found: ENCODINGS.index(found.encoding), default=None)
        if match is None:
            raise _not_text(name)
        text, encoding = str(match), match.encoding.replace("_", "-")
    else:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(f"{name} is not in the encoding {encoding}: line {line} can't be decoded.") from None
        except (LookupError, ValueError):
            raise InputError(f"{encoding!r} is not a text encoding; try utf-8, utf-16 or cp1252.") from None
    start = text[:20_000]
    if len(_CONTROL.findall(start)) > len(start) / 50 or len(re.findall("\0+", start)) > len(start) / 4:
        raise _not_text(name)
    if _DOCUMENT.match(start):
        raise InputError(f"{name} is a document (JSON, HTML, XML, RTF or PDF), not a table: {_FORMATS}.")
    return text.removeprefix("\ufeff"), encoding


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is a binary file, or text in an encoding that needs naming (--encoding, or the import options): "
        f"{_FORMATS}."
    )


def split_lines(text: str, progress: Progress) -> pl.Series:
    """Split at any kind of line end, a piece at a time so that other threads get their turn."""
    pieces = []
    start = 0
    while start <= len(text):
        end = _LINE_END.search(text, start + PIECE)
        piece = text[start : end.start() if end else None]
        if "\r" in piece:
            piece = piece.replace("\r\n", "\n").replace("\r", "\n")
        pieces.append(pl.Series([piece.encode(errors="replace")]).cast(pl.String).str.split("\n").explode())
        start = end.end() if end else len(text) + 1
        progress(start / (len(text) + 1))
    return pl.concat(pieces, rechunk=True)


def first_lines(start: bytes, encoding: str | None, count: int = 200) -> tuple[str, ...]:
    """The opening of a file, for a person to look at: what doesn't decode is shown as such."""
    try:
        text = start.decode(encoding or "utf-8", errors="replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        return ()
    return tuple(line[:500] for line in _LINE_END.split(text, count)[:count]) if text else ()
