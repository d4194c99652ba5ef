import io
import threading

import pytest
import xlsxwriter
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QLineEdit, QPushButton

from regviz.data.options import ReadOptions, Selection
from regviz.data.source import Source
from regviz.ui.files.import_dialog import ImportDialog

LEFT = Qt.MouseButton.LeftButton
TABLE = "a,b,y\n1,-200,3\n2,5,4\n1,6,9\n2,8,1\n"


@pytest.fixture
def opened(qtbot):
    def opened(content, selection=None, wait=True):
        source = Source.from_text(content) if isinstance(content, str) else Source.from_bytes(content, "a.xlsx")
        dialog = ImportDialog(source, ReadOptions(), selection or Selection())
        qtbot.addWidget(dialog)
        dialog.show()
        if wait:
            settle(qtbot, dialog)
        return dialog

    return opened


def settle(qtbot, dialog):
    qtbot.waitUntil(lambda: not dialog.busy)


def pick(qtbot, dialog, box, label):
    while not box.currentText().startswith(label):
        assert box.currentIndex() < box.count() - 1
        qtbot.keyClick(box, Qt.Key.Key_Down)
    settle(qtbot, dialog)


def shown(dialog, row, column):
    return dialog.model.index(row, column).data()


def test_a_question_is_answered_in_place(qtbot, opened):
    dialog = opened("<b>x</b>;y\n1.234;2\n987;7\n3.500;4")
    assert "“<b>x</b>”, line 2" in dialog.problem.text() and not dialog.open_button.isEnabled()
    assert dialog.tabs.currentWidget() is dialog.lines and "2  1.234;2" in dialog.lines.toPlainText()
    qtbot.mouseClick(dialog.banner.findChildren(QPushButton)[0], LEFT)
    settle(qtbot, dialog)
    assert (shown(dialog, 0, 0), dialog.banner.isVisible(), dialog.view.isVisible()) == ("1234", False, True)
    labels = [label for label in dialog.findChildren(QLabel) if "<b>" in label.text()]
    assert labels and all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    qtbot.mouseClick(dialog.open_button, LEFT)
    assert (dialog.result(), dialog.options) == (QDialog.DialogCode.Accepted, ReadOptions(decimal=","))


def test_enter_takes_in_the_codes_being_typed(qtbot, opened):
    dialog = opened(TABLE)
    qtbot.keyClicks(dialog.form.missing, "-200; refused")
    with qtbot.waitSignal(dialog.accepted):
        qtbot.keyClick(dialog.form.missing, Qt.Key.Key_Return)
    assert dialog.options.missing == ("-200", "refused")
    assert "Filled 1 missing cell" in dialog.notes.toPlainText()


def test_a_column_is_given_a_kind(qtbot, opened):
    dialog = opened(TABLE, Selection("y", ("a", "b")))
    header = dialog.view.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(1) + 20, 10))
    pick(qtbot, dialog, dialog.form.kind, "Text")
    assert dialog.model.headerData(1, Qt.Orientation.Horizontal) == "b\ntext"
    assert (dialog.options.kinds, dialog.selection) == ((("b", "text"),), Selection("y", ("a",)))


def test_separator_and_header_are_overridden(qtbot, opened):
    dialog = opened("u:v\n1:2\n3:4\n5:9\n6:1", Selection("u:v"))
    assert "nothing to fit" in dialog.problem.text()
    pick(qtbot, dialog, dialog.form.separator, "Colon")
    assert (dialog.status.text(), dialog.selection) == ("4 rows × 2 columns", Selection())
    pick(qtbot, dialog, dialog.form.header, "On line")
    qtbot.keyClick(dialog.form.header_line, Qt.Key.Key_Up)
    settle(qtbot, dialog)
    assert (dialog.options.header_row, shown(dialog, 0, 0)) == (2, "3")


def test_a_sheet_is_chosen(qtbot, opened):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        for name, scale in (("First", 1), ("Second", 10)):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["x", scale, 2, 7])
            sheet.write_column(0, 1, ["y", 4, 1, 3])
    dialog = opened(stream.getvalue())
    assert dialog.form.sheet.currentText() == "Automatic: First" and not dialog.form.encoding.isVisible()
    pick(qtbot, dialog, dialog.form.sheet, "Second")
    assert (dialog.options.sheet, shown(dialog, 0, 0)) == ("Second", "10")


def test_closing_stops_the_reading(qtbot, opened, monkeypatch):
    started, threads = threading.Event(), []

    def endless(source, options, selection, progress):
        threads.append(threading.current_thread())
        started.set()
        while True:
            progress(0.5)

    monkeypatch.setattr("regviz.ui.files.import_dialog.preview", endless)
    dialog = opened(TABLE, wait=False)
    assert started.wait(5)
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert not dialog.isVisible() and not threads[0].is_alive()


def test_it_fits_a_small_screen_and_names_its_controls(opened):
    dialog = opened("x" * 500 + TABLE)
    assert dialog.width() <= 1280 and dialog.height() <= 680
    controls = [*dialog.findChildren(QComboBox), dialog.form.findChild(QLineEdit, options=Qt.FindDirectChildrenOnly)]
    assert all(control.accessibleName() for control in [*controls, dialog.view, dialog.notes])
