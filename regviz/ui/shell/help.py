"""The manual, the list of keys and the About box. All of it is on this machine."""

import html
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence, QTextCursor, QTextDocument, QTextFormat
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
    browser = _reader(window, "regviz manual", 72, 52)
    browser.sourceChanged.connect(lambda: _space_out(browser.document(), window.fontInfo().pixelSize()))
    browser.setSource(QUrl.fromLocalFile(str(files("regviz.docs") / "index.md")))


def _space_out(page: QTextDocument, em: int) -> None:
    """Qt sets Markdown with no room between blocks, or in a table's cells."""
    block = page.begin()
    while block.isValid():
        cursor, layout = QTextCursor(block), block.blockFormat()
        if table := cursor.currentTable():
            cells = table.format()
            if not cells.bottomMargin():
                cells.setCellPadding(0.35 * em)
                cells.setMargin(0.5 * em)
                table.setFormat(cells)
        elif layout.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            layout.setLeftMargin(1.5 * em)
        else:
            layout.setTopMargin((1.3 if layout.headingLevel() else 0.3 if block.textList() else 0.6) * em)
            layout.setBottomMargin((0.3 if block.textList() else 0.6) * em)
        cursor.setBlockFormat(layout)
        block = block.next()


def _show_licence(parent: QWidget, link: QUrl) -> None:
    file = Path(link.toLocalFile())
    _reader(parent, file.stem, 56, 40).setPlainText(file.read_text(encoding="utf-8"))


def show_keys(window: "MainWindow") -> None:
    cells = []
    for command in window.commands.keyed:
        keys = QKeySequence.listFromString(command.keys)[0].toString(QKeySequence.SequenceFormat.NativeText)
        title = f"Layer: {command.title}" if keys in "123456789" else command.title.rstrip("…")
        cells.append(f"<td align=right><b>{html.escape(keys)}</b></td><td>{html.escape(title)}</td>")
    depth = -(-len(cells) // 3)
    rows = "".join(f"<tr>{''.join(cells[row::depth])}</tr>" for row in range(depth))
    _reader(window, "Keys", 80, 38).setHtml(f"<table cellpadding=3 width=100%>{rows}</table>")


def show_about(window: QWidget) -> None:
    credits = "".join(f"<li><b>{html.escape(e.title)}</b>: {html.escape(e.credit)}</li>" for e in EXAMPLES.values())
    folder = Path(str(files("regviz.resources") / "licenses"))
    notices = ", ".join(f"<a href='{file.as_uri()}'>{file.stem}</a>" for file in sorted(folder.glob("*.txt")))
    browser = _reader(window, "About regviz", 50, 38)
    browser.setOpenLinks(False)
    browser.anchorClicked.connect(lambda link: _show_licence(window, link))
    browser.setHtml(
        f"<h2>regviz {__version__}</h2><p>See how regularization works. Free software under the MIT licence.</p>"
        "<p>Built on Qt and PySide6 (LGPL 3), pyqtgraph, NumPy, SciPy, Numba and Polars, "
        "and set in Inter and STIX Two.</p>"
        f"<h3>Example data</h3><ul>{credits}</ul><h3>Licence texts</h3><p>{notices}</p>"
    )
