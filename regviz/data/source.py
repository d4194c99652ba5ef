"""Where a table comes from: a file, pasted text or a data frame, pinned by a checksum."""

import io
import os
import stat
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Self

import msgspec

from regviz.data.limits import MAX_EMBEDDED_BYTES, MAX_FILE_BYTES
from regviz.errors import InputError

PIECE_BYTES = 1 << 21
"""A file is handled in pieces this large, so that no step holds up other threads, or needs it all in memory."""


class SourceChanged(InputError):
    """The file that a source refers to has moved, or holds other data than it did."""


class Source(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The bytes of a table. A small one carries them; a large one is read again from `path`."""

    name: str
    checksum: str
    path: str | None = None
    content: bytes | None = None

    def __repr__(self) -> str:
        return f"Source({self.name!r}, {self.checksum!r}, {self.path!r})"

    @classmethod
    def from_bytes(cls, content: bytes, name: str, path: str | None = None) -> Self:
        return cls(_printable(name), _checksum(len(content), zlib.crc32(content)), path, content)

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Self:
        file = Path(path).absolute()
        try:
            size = _checked_size(file)
            if size <= MAX_EMBEDDED_BYTES:
                return cls.from_bytes(file.read_bytes(), file.name, str(file))
            crc = 0
            with file.open("rb") as stream:
                while block := stream.read(PIECE_BYTES):
                    crc = zlib.crc32(block, crc)
        except FileNotFoundError:
            raise InputError(f"There is no file {_printable(str(file))}.") from None
        except OSError as error:
            raise InputError(f"{_printable(str(file))} can't be read: {error.strerror}.") from None
        return cls(_printable(file.name), _checksum(size, crc), str(file))

    @classmethod
    def from_text(cls, text: str, name: str = "Pasted table") -> Self:
        """A range pasted from a spreadsheet."""
        return cls.from_bytes(text.encode("utf-8-sig", errors="replace"), name)

    @classmethod
    def from_frame(cls, frame: Any, name: str = "Data frame") -> Self:
        """A pandas or polars data frame, stored as Parquet so that every number keeps all its bits."""
        from regviz.data.reading.frames import to_polars

        stored = io.BytesIO()
        to_polars(frame).write_parquet(stored, compression="lz4", statistics=False)
        return cls.from_bytes(stored.getvalue(), name)

    @property
    def size(self) -> int:
        return len(self.content) if self.content is not None else int(self.checksum.partition("-")[0])

    def read(self) -> bytes:
        """The bytes, which are those that the checksum was taken from."""
        return self.content if self.content is not None else b"".join(self.pieces())

    def pieces(self, checked: bool = True) -> Iterator[bytes]:
        """`read`, a piece at a time. A change to the file is noticed by the end, if it is `checked`."""
        if self.content is not None:
            yield from iter(partial(io.BytesIO(self.content).read, PIECE_BYTES), b"")
            return
        file = Path(self.path or "")
        crc = 0
        try:
            size = _checked_size(file)
            if self.checksum.startswith(f"{size}-"):
                with file.open("rb") as stream:
                    while piece := stream.read(PIECE_BYTES):
                        crc = zlib.crc32(piece, crc) if checked else 0
                        yield piece
        except (OSError, ValueError):
            raise SourceChanged(f"{self.name} is no longer at {self.path}, or can't be read there.") from None
        if checked and _checksum(size, crc) != self.checksum:
            raise SourceChanged(f"{self.path} has changed since it was opened; open it again to use the new data.")

    def start(self) -> bytes:
        """The first piece, which tells the format."""
        return next(self.pieces(), b"")


def _checksum(size: int, crc: int) -> str:
    """Length and CRC-32. It only has to notice edits, and a cryptographic hash would slow every large file."""
    return f"{size}-{crc:08x}"


def _printable(name: str) -> str:
    """A file name may hold bytes that are not text, which JSON and Qt both refuse."""
    return name.encode(errors="replace").decode()


def _checked_size(file: Path) -> int:
    status = file.stat()
    if stat.S_ISDIR(status.st_mode):
        raise InputError(f"{file} is a folder, not a file.")
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{file} is not an ordinary file; save the data to one first.")
    if status.st_size > MAX_FILE_BYTES:
        raise InputError(f"{file.name} is {status.st_size / 1e9:.2f} GB, past the limit of {MAX_FILE_BYTES / 1e9} GB.")
    return status.st_size
