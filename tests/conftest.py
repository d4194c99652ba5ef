import os
import tempfile

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
_home = tempfile.TemporaryDirectory(prefix="regviz-tests-")
os.environ["REGVIZ_HOME"] = _home.name


@pytest.fixture
def open_window(qapp, caplog):
    """Opens 1280×720 windows as `regviz.show` does. An unexpected error in one of them fails the test."""
    from PySide6.QtCore import QEvent

    import regviz

    qapp.setStyle("Fusion")
    windows = []

    def open_one(data=None, target=None):
        window = regviz.show(data, target, block=False)
        windows.append(window)
        window.resize(1280, 720)
        window.activateWindow()
        window.wait_idle()
        return window

    yield open_one
    for window in windows:
        window.lesson.document = None
        window.close()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [record for record in caplog.get_records("call") if record.name == "regviz" and record.exc_info]


@pytest.fixture
def window(open_window):
    """The window as it first opens, on the two-feature sandbox."""
    return open_window()
