"""The import dialog: a preview of how a file was read, and a control for every guess."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QTableView,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from regviz.data.options import ReadOptions, Selection
from regviz.data.preview import Preview, preview
from regviz.data.source import Source
from regviz.data.table import Table, counted
from regviz.errors import Cancelled
from regviz.ui.files.import_form import ImportForm
from regviz.ui.files.import_table import TableModel
from regviz.ui.widgets.plain import plain_label

FITTED_COLUMNS = 60


class _Job:
    """One reading of the file. It holds nothing of Qt's, and the dialog polls it."""

    def __init__(self, pool: ThreadPoolExecutor, source: Source, options: ReadOptions, selection: Selection) -> None:
        self.share = 0.0
        self.cancelled = threading.Event()
        self.result: Future[Preview] = pool.submit(self._run, source, options, selection)

    def _run(self, source: Source, options: ReadOptions, selection: Selection) -> Preview:
        self._report(0.0)
        return preview(source, options, selection, self._report)

    def _report(self, share: float) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        self.share = share


class ImportDialog(QDialog):
    """Once accepted, `options` read the file as `table`, and `selection` is what still applies of the one given."""

    def __init__(
        self, source: Source, options: ReadOptions, selection: Selection, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.source, self.options, self.selection = source, options, selection
        self.table: Table | None = None
        self._given_selection = selection
        self._pool = ThreadPoolExecutor(1)
        self._job: _Job | None = None
        self._accept_when_read = False
        self._poll = QTimer(self, interval=15)
        self._poll.timeout.connect(self._check_job)
        self.setWindowTitle(f"Import {source.name}")
        self.resize(1040, 620)
        self._build()
        self._read(options)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def accept(self) -> None:
        """Text still being typed counts, and is read before the dialog closes."""
        self.form.commit()
        if self.busy:
            self._accept_when_read = True
        elif self.open_button.isEnabled():
            super().accept()

    def done(self, result: int) -> None:
        self._poll.stop()
        self.form.blockSignals(True)
        if self._job:
            self._job.cancelled.set()
            self._job = None
        self._pool.shutdown(cancel_futures=True)
        self.model.show(None)
        super().done(result)

    def _build(self) -> None:
        self.form = ImportForm()
        self.form.changed.connect(self._change)
        self.model = TableModel(self)
        self.view = QTableView(wordWrap=False)
        self.view.setTabKeyNavigation(False)
        self.view.setAccessibleName("Preview of the table")
        self.view.setModel(self.model)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.view.selectionModel().currentColumnChanged.connect(lambda index: self._show_column(index.column()))
        self.view.horizontalHeader().sectionClicked.connect(self._select_column)
        self.lines = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.lines.setAccessibleName("First lines of the file")
        self.lines.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("Preview")
        self.tabs.addTab(self.view, "As read")
        self.tabs.addTab(self.lines, "As written")
        self.notes = QPlainTextEdit(readOnly=True)
        self.notes.setFrameShape(QFrame.Shape.NoFrame)
        self.notes.setAccessibleName("Notes on the file")
        self.notes.setFixedHeight(6 * self.fontMetrics().lineSpacing() + 12)

        self.problem = plain_label(wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.answers = QHBoxLayout()
        self.banner = QFrame()
        self.banner.setObjectName("banner")
        self.banner.setStyleSheet("#banner { background: rgba(230, 159, 0, 45); border-left: 3px solid #e69f00; }")
        self.banner.hide()
        asking = QHBoxLayout(self.banner)
        asking.addWidget(self.problem, 1)
        asking.addLayout(self.answers)

        self.status = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Reading the file")
        self.progress.setFixedSize(160, 8)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.open_button = buttons.addButton("Open", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        right = QVBoxLayout()
        right.addWidget(self.banner)
        right.addWidget(self.tabs, 1)
        right.addWidget(self.notes)
        middle = QHBoxLayout()
        middle.setSpacing(16)
        middle.addWidget(self.form)
        middle.addLayout(right, 1)
        bottom = QHBoxLayout()
        bottom.addWidget(self.status)
        bottom.addWidget(self.progress)
        bottom.addWidget(buttons, 1)
        whole = QVBoxLayout(self)
        whole.addLayout(middle, 1)
        whole.addLayout(bottom)
        self.open_button.setDefault(True)

    def _change(self, changes: dict[str, Any]) -> None:
        options = replace(self.options, **changes)
        if options != self.options:
            # Kinds go by column name, and these options change the names.
            renames = changes.keys() & {"sheet", "encoding", "separator", "header_row"}
            self._read(replace(options, kinds=()) if renames else options)

    def _read(self, options: ReadOptions) -> None:
        if self._job:
            self._job.cancelled.set()
        self.options = options
        self._accept_when_read = False
        self._job = _Job(self._pool, self.source, options, self._given_selection)
        self.form.show_options(options)
        self.open_button.setEnabled(True)
        self.status.setText("Reading…")
        self.progress.setValue(0)
        self.progress.show()
        self._poll.start()

    def _check_job(self) -> None:
        assert self._job is not None
        self.progress.setValue(round(100 * self._job.share))
        if self._job.result.done():
            self._poll.stop()
            self.progress.hide()
            self.open_button.setEnabled(False)
            job, self._job = self._job, None
            self._show(job.result.result())
            if self._accept_when_read:
                self._accept_when_read = False
                self.accept()

    def _show(self, shown: Preview) -> None:
        table = self.table = shown.table
        self.selection = shown.selection
        self.form.show_preview(shown)
        self._show_table(shown)
        self.lines.setPlainText("\n".join(f"{number:>4}  {line}" for number, line in enumerate(shown.lines, start=1)))
        self.tabs.setTabVisible(1, bool(shown.lines))
        self.tabs.setTabEnabled(0, table is not None or not shown.lines)
        if self.banner.isVisibleTo(self) or table is None:
            self.tabs.setCurrentWidget(self.lines if table is None and shown.lines else self.view)
        self.notes.setPlainText("\n".join(f"•  {note}" for note in shown.notes))
        self.notes.setVisible(bool(shown.notes))
        self.status.setText(f"{counted(table.rows, 'row')} × {counted(len(table.columns), 'column')}" if table else "")
        self.open_button.setEnabled(shown.problem is None)
        self.problem.setText(shown.problem or "")
        self.banner.setVisible(shown.problem is not None)
        for stale in self.banner.findChildren(QPushButton):
            stale.hide()
            stale.deleteLater()
        for label, options in shown.answers:
            button = QPushButton(label.replace("&", "&&"), autoDefault=False)
            button.clicked.connect(lambda _=False, options=options: self._read(options))
            self.answers.addWidget(button)

    def _show_table(self, shown: Preview) -> None:
        column, scrolled = max(0, self.view.currentIndex().column()), self.view.horizontalScrollBar().value()
        self.model.show(shown.table)
        header, metrics = self.view.horizontalHeader(), self.view.fontMetrics()
        for index, each in enumerate(shown.table.columns[:FITTED_COLUMNS] if shown.table else ()):
            texts = [each.name[:30], each.kind, *(each.text(row)[:24] for row in range(min(20, self.model.rowCount())))]
            header.resizeSection(index, max(map(metrics.horizontalAdvance, texts)) + 28)
        self._select_column(min(column, self.model.columnCount() - 1))
        self.view.horizontalScrollBar().setValue(scrolled)

    def _select_column(self, index: int) -> None:
        self.view.setCurrentIndex(self.model.index(max(0, self.view.rowAt(0)), index))
        self._show_column(index)

    def _show_column(self, index: int) -> None:
        table = self.model.table
        self.form.show_column(table.columns[index] if table and index >= 0 else None)
