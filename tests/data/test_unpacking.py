"""A part of an archive comes out as it went in, or not at all."""

import io
import struct
import zipfile
import zlib
from itertools import repeat

import pytest

from regviz.data.reading.workbooks.unpacking import unpacked

XML = b"".join(b'<row r="%d"/>' % row for row in range(5000)) + b" " * 50_000


def archive(compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as written:
        written.writestr("other", b"first")
        with written.open("sheet", "w", force_zip64=True) as part:
            part.write(XML)
    return stream.getvalue()


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("size", [7, 1000, len(XML), 10**6])
def test_the_blocks_make_up_the_part(compression, size):
    blocks = list(unpacked(archive(compression), "sheet", repeat(size)))
    assert b"".join(blocks) == XML and max(map(len, blocks)) <= size


def test_a_wrong_checksum_is_noticed():
    content = archive().replace(struct.pack("<I", zlib.crc32(XML)), b"1234")
    with pytest.raises(zipfile.BadZipFile):
        list(unpacked(content, "sheet", repeat(1000)))


def test_unpacking_stops_at_the_stated_size():
    content, blocks = archive().replace(struct.pack("<I", len(XML)), struct.pack("<I", 2500)), []
    with pytest.raises(zipfile.BadZipFile):
        for block in unpacked(content, "sheet", repeat(1000)):
            blocks.append(block)
    assert sum(map(len, blocks)) <= 3500
