import shutil
import subprocess
import sys

import pytest

from regviz.cli import install_shortcut, main

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, ("desktop-file-validate", "update-mime-database", "gio"))),
    reason="needs a Linux desktop's tools",
)


@pytest.fixture
def share(tmp_path, monkeypatch):
    for variable in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "my home"))
    return tmp_path / "my home"


def output(*command):
    return subprocess.check_output(command, text=True, stderr=subprocess.STDOUT, timeout=60)


def test_the_desktop_opens_saved_files_with_regviz(share, tmp_path):
    assert main(["install-shortcut"]) == main(["install-shortcut"]) == 0
    entry = share / "applications/regviz.desktop"
    assert output("desktop-file-validate", entry) == ""
    assert 'regviz-app" %f' in entry.read_text()
    assert (share / "icons/hicolor/512x512/apps/regviz.png").read_bytes().startswith(b"\x89PNG")
    (tmp_path / "week 1.regviz").write_text("{}")
    assert "application/x-regviz" in output("gio", "info", "-a", "standard::content-type", tmp_path / "week 1.regviz")
    assert output("gio", "mime", "application/x-regviz").splitlines()[0].endswith("regviz.desktop")


@pytest.mark.parametrize("folder", ["my apps", "100% λ", 'it\'s "$HOME" `x` \\ y'])
def test_the_entry_starts_a_program_in_any_folder(share, tmp_path, folder):
    program = tmp_path / folder / "regviz-app"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "got $1"\n')
    program.chmod(0o755)
    entry = install_shortcut.install_on_linux(program)
    assert output("desktop-file-validate", entry) == ""
    assert output("gio", "launch", entry, tmp_path / "a b.regviz") == f"got {tmp_path / 'a b.regviz'}\n"


def test_a_home_that_cant_be_written_to_is_reported(share, capsys):
    share.write_text("a file where the folder should be")
    assert main(["install-shortcut"]) == 2
    assert "could not be added" in capsys.readouterr().err
