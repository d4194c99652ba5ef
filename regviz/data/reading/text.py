"""Bytes to lines of text."""

import codecs
import math
import re
from collections.abc import Iterator

import charset_normalizer
import numpy as np
import polars as pl

from regviz.data.limits import MAX_LINE_CHARACTERS
from regviz.data.reading.blocks import in_parallel
from regviz.data.source import PIECE_BYTES, Source
from regviz.errors import InputError, Progress

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_LINE_END = re.compile(r"\r\n?|\n")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1e]")
_DOCUMENT = re.compile(r'(?i)\s*(?:%PDF-|<\?xml|<!doctype|<html|<table[ >]|\{\\rtf|\[?\s*\{\s*"[^"]*"\s*:)')
_FORMATS = "regviz reads CSV, TSV, aligned text, Excel workbooks and Parquet"


def read_lines(source: Source, encoding: str | None, progress: Progress) -> tuple[pl.Series, str]:
    """The lines, at any kind of line end, and the encoding that they were read with."""
    encoding = encoding or _encoding_of(source)
    return pl.concat(list(in_parallel(_split, _whole_lines(source, encoding, progress))), rechunk=True), encoding


def _whole_lines(source: Source, encoding: str, progress: Progress) -> Iterator[bytes]:
    """The text as UTF-8, in stretches of lines that each end in \\n."""
    rest, lines = "", 0
    try:
        "".encode(encoding)  # refuses codecs that are not for text
        for index, text in enumerate(codecs.iterdecode(source.pieces(), encoding)):
            if not index:
                text = text.removeprefix("\ufeff")
                _check_start(text[:20_000], source.name)
            text = rest + text
            # A final \r may be half of \r\n, so it waits for the next piece.
            end = text.rfind("\n") + 1
            end = max(end, text.rfind("\r", end, -1) + 1)
            stretch, rest = _with_newlines(text[:end]), text[end:]
            if len(rest) > MAX_LINE_CHARACTERS:
                raise InputError(f"{source.name} has a line past the limit of {MAX_LINE_CHARACTERS:,} characters.")
            lines += int(np.count_nonzero(np.frombuffer(stretch, np.uint8) == ord("\n")))
            yield stretch
            progress(min(1.0, (index + 1) * PIECE_BYTES / source.size))
    except UnicodeDecodeError as error:
        line = lines + error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source.name} is not in the encoding {encoding}: line {line} can't be decoded.") from None
    except InputError:
        raise
    except (LookupError, ValueError):
        raise InputError(f"{encoding!r} is not a text encoding; try utf-8, utf-16 or cp1252.") from None
    yield _with_newlines(rest) + b"\n"


def _encoding_of(source: Source) -> str:
    """Judged on the first piece that has more than ASCII, up to its last whole line or number."""
    piece = next((piece for piece in source.pieces(checked=False) if not piece.isascii()), b"?")
    ends = (end for end in range(PIECE_BYTES, 0, -2) if piece[end - 1] <= ord("9"))
    sample = piece[: next(ends, None)] if len(piece) == PIECE_BYTES else piece
    # Tables look like noise to its measures of prose, so these settings leave only "which of them decodes it?"
    match = charset_normalizer.from_bytes(
        sample, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _not_text(source.name)
    return match.encoding.replace("_", "-")


def _check_start(start: str, name: str) -> None:
    if len(_CONTROL.findall(start)) > len(start) / 50 or len(re.findall("\0+", start)) > len(start) / 4:
        raise _not_text(name)
    if _DOCUMENT.match(start):
        raise InputError(f"{name} is a document (JSON, HTML, XML, RTF or PDF), not a table: {_FORMATS}.")


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is a binary file, or text in an encoding that needs naming (--encoding, or the import options): "
        f"{_FORMATS}."
    )


def _with_newlines(text: str) -> bytes:
    stretch = text.encode(errors="replace")
    return stretch.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in stretch else stretch


def _split(stretch: bytes) -> pl.Series:
    return pl.Series([stretch]).cast(pl.String).str.split("\n").explode().head(-1)


def first_lines(start: bytes, encoding: str | None, count: int = 200) -> tuple[str, ...]:
    """The opening of a file, for a person to look at: what doesn't decode is shown as such."""
    try:
        text = start.decode(encoding or "utf-8", errors="replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        return ()
    return tuple(line[:500] for line in _LINE_END.split(text, count)[:count]) if text else ()
