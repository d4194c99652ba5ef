"""What outlasts a launch: settings, recent files and unsaved work."""

import subprocess
import sys

from regviz.data.source import Source
from regviz.scene.document import Document, Step, load, save
from regviz.scene.scene import Scene
from regviz.scene.sources import TableData
from regviz.ui.shell.desktop import Desk
from tests.ui.driving import change

KILLED = """
import os, sys
from pathlib import Path
import regviz
from regviz.scene.document import Document, Step
from regviz.ui.shell.desktop import Desk
from regviz.ui.app import application

window = regviz.show(block=False)
desk = Desk(window, Path(sys.argv[1]))
window.lesson.open(Document((Step(title="Precious"),)), saved=False)
window.session.change({"lam": 0.123})
while not desk.recovery.copy.exists():
    application().processEvents()
os._exit(9)
"""


def test_work_is_offered_back_after_the_process_is_killed(window, tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path], timeout=200).returncode == 9
    Desk(window, tmp_path).recovery.offer()
    assert "unsaved work" in window.banner.message.text()
    window.banner.buttons[0].click()
    window.wait_idle()
    assert (window.lesson.step.title, window.lesson.unsaved, window.session.frame.lam) == ("Precious", True, 0.123)


def test_a_running_windows_work_is_not_offered_and_a_clean_quit_leaves_only_its_last_state(
    open_window, tmp_path, qtbot
):
    first, second = open_window(), open_window()
    recovery = Desk(first, tmp_path).recovery
    change(first, lam=0.25)
    qtbot.waitUntil(recovery.copy.exists)
    other = Desk(second, tmp_path).recovery
    other.offer()
    assert not second.banner.isVisible()
    first.close()
    assert not recovery.copy.exists()
    other.reopen_last()
    assert second.session.scene.lam == 0.25


def test_recent_files_and_the_look_are_remembered(open_window, tmp_path):
    table = tmp_path / "a, b & c.csv"
    table.write_text("x,y\n1,2\n2,5\n4,6\n")
    first = open_window()
    Desk(first, tmp_path)
    first.opener.open_path(table)
    first.wait_idle()
    first.set_dark(True)
    first.board.halves.setSizes([400, 879])
    first.close()
    second = open_window()
    assert Desk(second, tmp_path).recent == [table]
    assert second.theme.dark
    assert second.board.halves.sizes()[0] < 0.8 * second.board.halves.sizes()[1]
    second.commands.actions["Reset the layout"].trigger()
    left, right = second.board.halves.sizes()
    assert abs(left - right) <= 1


def test_damaged_settings_stop_nothing(window, tmp_path):
    (tmp_path / "settings.ini").write_bytes(b"geometry=@ByteArray(\\x1\\xff)\nhalves=7\n[recent]\n0=a,b\n[\x00\xfe")
    (tmp_path / "unsaved-1.regviz").write_text("{")
    desk = Desk(window, tmp_path)
    desk.recovery.offer()
    window.banner.buttons[0].click()
    assert "damaged" in window.banner.message.text()
    assert desk.recent == []
    assert change(window, lam=0.2).lam == 0.2


def test_a_crash_copy_is_kept_until_its_table_has_been_found(window, tmp_path):
    gone = Source("big.csv", "9-00000000", str(tmp_path / "big.csv"))
    save(Document((Step(Scene(TableData(gone), lam=0.5)),)), tmp_path / "unsaved-1.regviz")
    Desk(window, tmp_path).recovery.offer()
    window.banner.buttons[0].click()
    window.wait_idle()
    assert "no longer at" in window.banner.message.text()
    assert load(tmp_path / "unsaved-1.regviz").steps[0].scene.lam == 0.5
