"""The manual, the list of keys and the About box. All of it is on this machine."""

import html
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from regviz import __version__
from regviz.data.examples import EXAMPLES

if TYPE_CHECKING:
    from regviz.ui.window import MainWindow


def _reader(parent: QWidget, title: str, width: int, height: int) -> QTextBrowser:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    browser = QTextBrowser()
    browser.setAccessibleName(title)
    browser.setOpenExternalLinks(True)
    browser.document().setDocumentMargin(16)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    back = buttons.addButton("Back", QDialogButtonBox.ButtonRole.ResetRole)
    back.setVisible(False)
    back.clicked.connect(browser.backward)
    browser.backwardAvailable.connect(back.setVisible)
    column = QVBoxLayout(dialog)
    column.addWidget(browser)
    column.addWidget(buttons)
    em = parent.fontInfo().pixelSize()
    dialog.resize(min(width * em, parent.width()), min(height * em, parent.height()))
    dialog.show()
    return browser


def show_manual(window: QWidget) -> None:
    index = Path(str(files("regviz.docs") / "index.md"))
    _reader(window, "regviz manual", 72, 52).setSource(QUrl.fromLocalFile(str(index)))


def show_keys(window: "MainWindow") -> None:
    cells = []
    for command in window.commands.keyed:
        keys = QKeySequence.listFromString(command.keys)[0].toString(QKeySequence.SequenceFormat.NativeText)
        title = f"Layer: {command.title}" if keys in "123456789" else command.title.rstrip("…")
        cells.append(f"<td align=right><b>{html.escape(keys)}</b></td><td>{html.escape(title)}</td>")
    depth = -(-len(cells) // 3)
    rows = "".join(f"<tr>{''.join(cells[row::depth])}</tr>" for row in range(depth))
    _reader(window, "Keys", 76, 30).setHtml(f"<table cellpadding=3 width=100%>{rows}</table>")


def show_about(window: QWidget) -> None:
    credits = "".join(f"<li><b>{html.escape(e.title)}</b>: {html.escape(e.credit)}</li>" for e in EXAMPLES.values())
    folder = Path(str(files("regviz.resources") / "licenses"))
    notices = ", ".join(f"<a href='{file.as_uri()}'>{file.stem}</a>" for file in sorted(folder.glob("*.txt")))
    browser = _reader(window, "About regviz", 50, 38)
    browser.setHtml(
        f"<h2>regviz {__version__}</h2><p>See how regularization works. Free software under the MIT licence.</p>"
        "<p>Built on Qt and PySide6 (LGPL 3), pyqtgraph, NumPy, SciPy, Numba and Polars, "
        "and set in Inter and STIX Two.</p>"
        f"<h3>Example data</h3><ul>{credits}</ul><h3>Licence texts</h3><p>{notices}</p>"
    )
