"""The import dialog's controls, one for each of the reader's guesses."""

import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from regviz.data.options import KINDS, SEPARATOR_NAMES, ReadOptions
from regviz.data.preview import Preview
from regviz.data.table import Column, counted, quoted
from regviz.ui.widgets.plain import plain_label

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, no byte-order mark",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
SEPARATORS = {mark: name.capitalize() for name, mark in SEPARATOR_NAMES.items()} | {":": "Colon", "~": "Tilde"}
DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
AUTOMATIC = "Automatic"


class _Choice(QComboBox):
    """The first entry leaves the choice to the reader, and says what it chose."""

    def __init__(self, labels: dict[str, str]) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.addItem(AUTOMATIC)
        for value, label in labels.items():
            self.addItem(label, value)

    def choose(self, value: str | None) -> None:
        if value is not None and self.findData(value) < 0:
            self.addItem(value, value)
        self.setCurrentIndex(0 if value is None else self.findData(value))

    def show_guess(self, value: str | None) -> None:
        label = self.itemText(self.findData(value)).split(": ")[0] if self.findData(value) > 0 else value
        self.setItemText(0, f"{AUTOMATIC}: {label}" if value and self.currentIndex() == 0 else AUTOMATIC)


class ImportForm(QWidget):
    changed = Signal(object)
    """The `ReadOptions` fields that the user changed, as a dict."""

    def __init__(self) -> None:
        super().__init__()
        self._options = ReadOptions()
        self._column: Column | None = None
        self.sheet = _Choice({})
        self.encoding = _Choice(ENCODINGS)
        self.separator = _Choice(SEPARATORS)
        self.decimal = _Choice(DECIMALS)
        self.header = _Choice({"none": "None", "line": "On line…"})
        self.header_line = QSpinBox(minimum=1, maximum=1_000_000)
        self.header_line.setKeyboardTracking(False)
        self.missing = QLineEdit(placeholderText="such as -200; refused")
        self.skip_bad_rows = QCheckBox("Leave out &broken rows")
        self.column_name = plain_label(wrap=True)
        self.column_name.setStyleSheet("font-weight: 600; margin-top: 14px;")
        self.kind = _Choice({kind: kind.capitalize() for kind in KINDS})
        self.column_facts = plain_label(wrap=True)

        self.setFixedWidth(max(300, 44 * self.fontMetrics().averageCharWidth()))
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._add("&Sheet", self.sheet)
        self._add("&Encoding", self.encoding)
        self._add("Se&parator", self.separator)
        self._add("&Decimal mark", self.decimal)
        self._add("&Header", self.header)
        self._add("Header &line", self.header_line)
        self._add("&Missing codes", self.missing)
        self._rows.addRow(self.skip_bad_rows)
        self._rows.addRow(self.column_name)
        self._add("Column &kind", self.kind)
        self._rows.addRow(self.column_facts)
        self._rows.setRowVisible(self.sheet, False)
        self.show_column(None)

        for field in ("sheet", "encoding", "separator", "decimal"):
            box = getattr(self, field)
            box.activated.connect(lambda _, field=field, box=box: self.changed.emit({field: box.currentData()}))
        self.header.activated.connect(self._choose_header)
        self.header_line.valueChanged.connect(self._choose_header)
        self.missing.editingFinished.connect(self.commit)
        self.skip_bad_rows.clicked.connect(lambda checked: self.changed.emit({"skip_bad_rows": checked}))
        self.kind.activated.connect(self._choose_kind)

    def commit(self) -> None:
        """Take in the missing codes as typed. A comma separates them only with a space after it: -200,0 is one."""
        if self.missing.isModified():
            self.missing.setModified(False)
            codes = (code.strip() for code in re.split(r";|,\s", self.missing.text()))
            self.changed.emit({"missing": tuple(code for code in codes if code)})

    def show_options(self, options: ReadOptions) -> None:
        self._options = options
        self.sheet.choose(options.sheet)
        self.encoding.choose(options.encoding)
        self.separator.choose(SEPARATOR_NAMES.get(options.separator or "", options.separator))
        self.decimal.choose(options.decimal)
        self.header.choose({None: None, 0: "none"}.get(options.header_row, "line"))
        self._rows.setRowVisible(self.header_line, bool(options.header_row))
        self._set_header_line(options.header_row or self.header_line.value())
        if not self.missing.isModified():
            self.missing.setText("; ".join(options.missing))
        self.skip_bad_rows.setChecked(options.skip_bad_rows)

    def show_preview(self, preview: Preview) -> None:
        for name in preview.sheets:
            self.sheet.choose(name)
        self.sheet.choose(self._options.sheet)
        self._rows.setRowVisible(self.sheet, preview.format == "workbook")
        for box in (self.encoding, self.separator):
            self._rows.setRowVisible(box, preview.format == "text")
        for widget in (self.header, self.skip_bad_rows):
            self._rows.setRowVisible(widget, preview.format != "parquet")
        reading = preview.table.reading if preview.table else ReadOptions()
        for field in ("sheet", "encoding", "separator", "decimal"):
            getattr(self, field).show_guess(getattr(reading, field))
        self.header.show_guess({None: None, 0: "none"}.get(reading.header_row, f"line {reading.header_row}"))
        self._set_header_line(reading.header_row or self.header_line.value())

    def show_column(self, column: Column | None) -> None:
        self._column = column
        for widget in (self.column_name, self.kind, self.column_facts):
            self._rows.setRowVisible(widget, column is not None or bool(self._options.kinds))
        if column is None:
            self.column_name.setText("Every column")
            self.column_facts.setText("Choose Automatic to undo the kinds that you set.")
            self.kind.show_guess(None)
            self.kind.setCurrentIndex(-1)
            return
        self.column_name.setText(quoted(column.name))
        self.kind.choose(dict(self._options.kinds).get(column.name))
        self.kind.show_guess(column.kind)
        facts = [
            f"Mean {column.mean:.6g}" if column.kind == "number" else counted(len(column.levels), "distinct value")
        ]
        facts.append(f"{column.missing:,} missing" if column.missing else "none missing")
        left_out = f" Left out by default: {column.left_out}." if column.left_out else ""
        self.column_facts.setText(f"{', '.join(facts)}.{left_out}\n\nClick another column to change its kind.")

    def _add(self, label: str, widget: QWidget) -> None:
        widget.setAccessibleName(label.replace("&", ""))
        self._rows.addRow(label, widget)

    def _set_header_line(self, line: int) -> None:
        self.header_line.blockSignals(True)
        self.header_line.setValue(line)
        self.header_line.blockSignals(False)

    def _choose_header(self) -> None:
        row = {None: None, "none": 0, "line": self.header_line.value()}[self.header.currentData()]
        self.changed.emit({"header_row": row})

    def _choose_kind(self) -> None:
        kinds = {**dict(self._options.kinds), self._column.name: self.kind.currentData()} if self._column else {}
        self.changed.emit({"kinds": tuple((name, kind) for name, kind in kinds.items() if kind)})
