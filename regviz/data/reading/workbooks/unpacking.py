"""XML out of an archive and into one. zlib-ng inflates in well under half the time that zipfile takes."""

import io
import struct
import zipfile
from collections.abc import Iterable, Iterator
from itertools import takewhile

from zlib_ng import zlib_ng

_LOCAL_HEADER = struct.Struct("<26xHH")
"""It ends with the lengths of the two fields that stand between it and the data."""


def unpacked(content: bytes, path: str, sizes: Iterable[int]) -> Iterator[bytes]:
    """In blocks of up to these `sizes`, which never run out. Damage is noticed by the end."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(path) as stream:
        entry = archive.getinfo(path)
        if entry.compress_type != zipfile.ZIP_DEFLATED:
            yield from takewhile(len, map(stream.read, sizes))
            return
    start = entry.header_offset + _LOCAL_HEADER.size + sum(_LOCAL_HEADER.unpack_from(content, entry.header_offset))
    packed, inflater = memoryview(content)[start:], zlib_ng.decompressobj(-zlib_ng.MAX_WBITS)
    size = checksum = 0
    for most in sizes:
        offered = packed[: most // 2]  # What the inflater leaves of it is copied.
        block = inflater.decompress(offered, most)
        packed = packed[len(offered) - len(inflater.unconsumed_tail) :]
        size, checksum = size + len(block), zlib_ng.crc32(block, checksum)
        yield block
        if inflater.eof or size > entry.file_size or not (block or offered):
            break
    if (size, checksum) != (entry.file_size, entry.CRC):
        raise zipfile.BadZipFile(f"{path} is not as it was saved.")


def regrouped(blocks: Iterable[bytes], end: bytes) -> Iterator[bytes]:
    """The same bytes, cut only after an `end`."""
    held = list[bytes]()
    for block in blocks:
        before, found, rest = block.rpartition(end)
        if found:
            yield b"".join([*held, before, found])
            held.clear()
        held.append(rest)
    yield b"".join(held)


def packed(parts: dict[str, list[bytes]]) -> bytes:
    """An archive without compression. Each part comes in chunks, which are copied only once."""
    written = _Chunks()
    with zipfile.ZipFile(written, "w") as archive:
        for path, chunks in parts.items():
            with archive.open(path, "w") as part:
                part.writelines(chunks)
    return b"".join(written.chunks)


class _Chunks:
    """A file that keeps what it is given."""

    def __init__(self) -> None:
        self.chunks = list[bytes]()

    def write(self, chunk: bytes) -> int:
        self.chunks.append(chunk)
        return len(chunk)

    def flush(self) -> None: ...

    def close(self) -> None: ...
