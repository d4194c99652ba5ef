"""Getting data in, and what happens when that goes wrong."""

import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication, QFileDialog

import regviz
from regviz.scene.starts import STARTS
from tests.ui.driving import LEFT, change, choose, drag_slider, layout_faults, press

TABLE = "x,kind,y\n1,a,2.5\n4,b,3.1\n2,a,\n7,c,9.2\n3,b,4\n9,c,11\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.csv").write_text(TABLE)
    return tmp_path / "mine.csv"


@pytest.mark.parametrize("title", STARTS)
def test_everything_in_the_data_list_opens(window, title):
    window.toolbar.data.textActivated.emit(title)
    window.wait_idle()
    assert window.session.frame.scene.data.title == title
    assert layout_faults(window) == []


def test_open_reads_a_file_and_says_what_was_left_out(window, file, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *arguments: (str(file), ""))
    press(window, "Ctrl+O")
    assert window.session.frame.model.names == ("x", "kind=b", "kind=c")
    assert window.toolbar.notes.text().startswith("5 rows, 3 features. Left out 1 row")
    window.toolbar.target.textActivated.emit("x")
    window.wait_idle()
    assert window.session.frame.model.names == ("kind=b", "kind=c", "y")


def test_a_file_dropped_on_a_plot_opens(window, file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file))])
    how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window.windowHandle(), QDragEnterEvent(QPointF(300, 300), *how))
    QApplication.sendEvent(window.windowHandle(), QDropEvent(QPointF(300, 300), *how))
    window.wait_idle()
    assert window.session.frame.scene.data.title == "mine.csv"


def test_a_pasted_range_opens(window):
    QGuiApplication.clipboard().setText(TABLE.replace(",", "\t"))
    press(window, "Ctrl+V")
    assert window.session.frame.model.rows.y.tolist() == [2.5, 3.1, 9.2, 4, 11]


def test_show_takes_a_data_frame_and_fits_what_fit_path_fits(open_window):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40, 4)), columns=list("abcd"))
    shown = change(open_window(frame, "b"), lam=0.05)
    coef, _ = shown.model.problem.scaling.original(shown.solution.w, shown.solution.b)
    assert coef == pytest.approx(regviz.fit_path(frame[list("acd")], frame["b"]).at(0.05).coef)


def test_show_raises_a_callers_mistake(qapp, file):
    with pytest.raises(ValueError, match="no column “why”"):
        regviz.show(file, "why", block=False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)) * 9, "binary"), (b"x,y\n1,2\n", "row"), (None, "no file")],
)
def test_a_bad_file_gets_a_message_and_the_screen_stays(window, tmp_path, content, cause):
    choose(window, "Longley")
    before = window.session.frame.scene
    if content is not None:
        (tmp_path / "bad.csv").write_bytes(content)
    window.opener.open_path(tmp_path / "bad.csv")
    window.wait_idle()
    assert cause in window.banner.message.text()
    assert window.session.frame.scene == before


def test_an_ambiguous_file_asks_and_the_answer_opens_it(open_window, tmp_path):
    (tmp_path / "q.csv").write_text("x\ty\n1,234\t1\n2,500\t5\n7,125\t3\n3,375\t9\n")
    window = open_window(tmp_path / "q.csv")
    assert "1,234" in window.banner.message.text()
    QTest.mouseClick(window.banner.buttons[0], LEFT)
    window.wait_idle()
    assert window.session.frame.model.rows.X[0, 0] in (1234, 1.234)


def test_a_drag_does_not_wait_for_a_load_and_cancel_keeps_the_screen(window):
    release = threading.Event()
    window.session.open("slow.csv", lambda: release.wait(20) and window.session.scene.with_data(STARTS["Hitters"]()))
    window.findChild(QAbstractSlider, "lambda_slider").setValue(0)
    window.wait_idle(background=False)
    assert window.session.frame.lam == 0
    QTest.mouseClick(window.activity.cancel, LEFT)
    release.set()
    window.wait_idle()
    assert window.session.frame.scene.data.title == "Two-feature sandbox"


def test_users_names_are_drawn_as_typed(open_window):
    names = ["<b>x</b>", "R&D", "{0}", "=1+1", 'a"); quit("']
    window = open_window(pd.DataFrame(np.random.default_rng(1).normal(size=(30, 6)), columns=[*names, "y"]), "y")
    drag_slider(window.controls.lambda_slider, 300)
    assert set(names) <= {text for text, _ in window.board.panel("path").texts}


def test_an_unexpected_error_keeps_the_window_and_the_work(window, monkeypatch, caplog):
    with monkeypatch.context() as broken:
        broken.setattr("regviz.scene.views.path.build", lambda state: 1 / 0)
        change(window, lam=0.3)
    assert "ZeroDivisionError" in window.banner.message.text()
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
    assert change(window, p=2.0).lam == 0.3


@pytest.mark.parametrize("ending", ["window.close()", "pass"])
def test_quitting_in_mid_solve_exits_cleanly(ending):
    script = f"""
import numpy as np, polars as pl, regviz
window = regviz.show(pl.DataFrame(np.random.default_rng(0).normal(size=(80, 1500))), "column_0", block=False)
window.wait_idle()
window.controls.p_slider.setValue(130)
assert window.session.live.running
{ending}
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)


def test_a_blocking_window_spares_the_callers_objects_a_collection_until_it_closes():
    script = """
import gc, regviz
from PySide6.QtCore import QTimer
from regviz.ui.app import application
mine = [[]]
def tell():
    print(any(each is mine for each in gc.get_objects()))
application()
QTimer.singleShot(0, lambda: (tell(), application().closeAllWindows()))
regviz.show()
tell()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=True)
    assert done.stdout.split() == ["False", "True"]


def test_importing_regviz_and_fitting_loads_no_qt():
    script = "import sys, regviz; regviz.fit_path([[1], [2], [4]], [1, 2, 3]); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
