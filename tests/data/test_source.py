import subprocess
import sys

import msgspec
import pytest

from regviz.data.examples import EXAMPLES, example_for
from regviz.data.source import Source, SourceChanged
from regviz.errors import InputError


def test_a_small_file_travels_with_its_source(tmp_path):
    file = tmp_path / "a.csv"
    file.write_bytes(b"x,y\n1,2\n")
    source = Source.from_path(file)
    file.unlink()
    assert msgspec.json.decode(msgspec.json.encode(source), type=Source).read() == b"x,y\n1,2\n"


def test_a_large_file_must_stay_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr("regviz.data.source.MAX_EMBEDDED_BYTES", 4)
    file = tmp_path / "a.csv"
    file.write_bytes(b"x,y\n1,2\n")
    source = Source.from_path(file)
    assert (source.content, source.read()) == (None, b"x,y\n1,2\n")
    file.write_bytes(b"x,y\n1,3\n")
    with pytest.raises(SourceChanged, match="has changed"):
        source.read()
    file.unlink()
    with pytest.raises(SourceChanged, match="no longer"):
        source.read()


def test_what_is_no_usable_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("regviz.data.source.MAX_FILE_BYTES", 4)
    (tmp_path / "big.csv").write_bytes(b"12345")
    for name, message in (("absent.csv", "no file"), (".", "folder"), ("big.csv", "limit")):
        with pytest.raises(InputError, match=message):
            Source.from_path(tmp_path / name)


def test_an_example_is_known_by_its_bytes():
    assert example_for(Source.from_bytes(EXAMPLES["credit"].source().read(), "copy.csv")).key == "credit"
    assert example_for(Source.from_text("x,y")) is None


def test_launching_imports_no_table_library():
    modules = ", ".join(f"regviz.data.{name}" for name in ("source", "options", "table", "design", "examples", "files"))
    code = f"import sys, {modules}; print({{'polars', 'clevercsv', 'charset_normalizer'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
