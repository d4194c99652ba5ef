import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import PySide6
import pytest

import system_libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")


@pytest.fixture
def apt_calls(tmp_path, monkeypatch):
    """A system that lacks one library, and whose apt-get only writes down its arguments."""
    calls = tmp_path / "calls"
    (tmp_path / "apt-get").write_text(f'#!/bin/sh\necho "$@" >> "{calls}"\n')
    (tmp_path / "apt-get").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(system_libraries, "DEBIAN_PACKAGES", {"libc.so.6": "libc6", "libabsent.so.0": "libabsent0"})
    return calls


def test_root_installs_what_is_missing(apt_calls, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert system_libraries.provide()
    assert apt_calls.read_text().splitlines() == ["update", "install -y --no-install-recommends libabsent0"]


def test_anyone_else_is_told_one_command(apt_calls, monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert not system_libraries.provide()
    (command,) = re.findall(r"sudo .*", capsys.readouterr().err)
    assert command.endswith("libabsent0'") and not apt_calls.exists()


@pytest.mark.skipif(not shutil.which("readelf"), reason="binutils is not installed")
def test_the_list_covers_what_qt_links_to():
    qt = Path(PySide6.__file__).parent / "Qt"
    binaries = [qt / f"lib/libQt6{name}.so.6" for name in ("Core", "Gui", "Widgets", "DBus", "XcbQpa", "WaylandClient")]
    listing = subprocess.check_output(["readelf", "-d", *binaries, qt / "plugins/platforms/libqxcb.so"], text=True)
    needed = {name for name in re.findall(r"NEEDED.*\[(.*)\]", listing) if not (qt / "lib" / name).exists()}
    # These are on every system, or come with a listed library.
    given = re.compile(r"ld-linux|lib(c|m|z|dl|rt|pthread|gcc_s|stdc\+\+|xcb|gthread-2\.0)\.so")
    assert "libxcb-cursor.so.0" in needed
    assert {name for name in needed if not given.match(name)} <= set(system_libraries.DEBIAN_PACKAGES)
