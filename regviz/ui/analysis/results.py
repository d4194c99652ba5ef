"""The commands that take results away: CSV tables, predictions and scripts.

`regviz.scene.results` brings in polars, which a launch doesn't need, so each job imports it when it runs.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QInputDialog

from regviz.data.options import Question
from regviz.data.source import Source
from regviz.data.table import counted
from regviz.scene.frame import Frame
from regviz.scene.sources import TableData
from regviz.ui.commands import Command, Entries, Submenu
from regviz.ui.files.exporting import ask_where, frame_on_screen
from regviz.ui.files.opening import TABLE_FILES
from regviz.ui.lanes import Ticket

if TYPE_CHECKING:
    from regviz.ui.window import MainWindow

TABLES = f"Tables ({TABLE_FILES});;All files (*)"


def result_commands(window: "MainWindow") -> Entries:
    def when(applies: Callable[[Frame], object]) -> Callable[[], bool]:
        return lambda: window.session.frame is not None and bool(applies(window.session.frame))

    fit, rows, table = when(bool), when(lambda frame: frame.model.rows), when(lambda frame: frame.model.table)
    return [
        Command("Coefficients as CSV…", partial(export_sheet, window, "coefficients"), enabled=fit),
        Command("Path as CSV…", partial(export_sheet, window, "path"), enabled=fit),
        Command("Cross-validation curve as CSV…", partial(export_sheet, window, "cv-curve"), enabled=rows),
        Command("Predictions as CSV…", partial(export_sheet, window, "predictions"), enabled=rows),
        Command("Predict for a new file…", partial(predict_new_file, window), enabled=table),
        Submenu("Copy as code", [
            Command("Python, with scikit-learn…", partial(copy_as_code, window, "python"), enabled=rows),
            Command("R, with glmnet…", partial(copy_as_code, window, "r"), enabled=rows),
        ]),
    ]  # fmt: skip


def _ask_for_csv(window: "MainWindow", title: str, frame: Frame, what: str) -> Path | None:
    data = frame.scene.data
    stem = Path(data.source.name).stem if isinstance(data, TableData) else "regviz"
    return ask_where(window, title, f"{stem}-{what}.csv", {".csv": "CSV table"})


def export_sheet(window: "MainWindow", what: str) -> None:
    frame = frame_on_screen(window)
    if (path := _ask_for_csv(window, "Export as CSV", frame, what)) is None:
        return
    inputs = window.opener.inputs

    def job(ticket: Ticket) -> None:
        from regviz.data.exports import write_csv
        from regviz.scene.results import SHEETS

        sheet = SHEETS[what](frame, lambda share: ticket.progress(0.9 * share))
        ticket.progress(0.9)
        write_csv(path, sheet, inputs)
        ticket.post(window.say, f"Saved {path.name}.")

    window.session.exporting.enqueue(job, f"Writing {path.name}")


def predict_new_file(window: "MainWindow") -> None:
    frame = frame_on_screen(window)
    name = QFileDialog.getOpenFileName(window, "File to predict for", str(window.opener.folder), TABLES)[0]
    if not name:
        return
    file = Path(name)
    window.opener.protect(file)
    path = ask_where(window, "Save the predictions", f"{file.stem}-predictions.csv", {".csv": "CSV table"})
    if path is None:
        return
    inputs = window.opener.inputs

    def predict(sheet: str | None = None) -> None:
        window.session.exporting.enqueue(partial(job, sheet), f"Predicting for {file.name}")

    def ask_for_sheet(sheets: list[str]) -> None:
        prompt = "Several sheets have the fit’s columns. Predict for:"
        sheet, chosen = QInputDialog.getItem(window, "Choose a sheet", prompt, sheets, editable=False)
        if chosen:
            predict(sheet)

    def job(sheet: str | None, ticket: Ticket) -> None:
        from regviz.data.exports import write_csv
        from regviz.scene.new_rows import read_new_rows
        from regviz.scene.results import new_prediction_sheet

        try:
            new = read_new_rows(frame.model, Source.from_path(file), ticket.progress, sheet)
        except Question as question:
            ticket.post(ask_for_sheet, [label for label, _ in question.answers])
            return
        write_csv(path, new_prediction_sheet(frame, new), inputs)
        news = f"Saved {counted(new.table.rows, 'prediction')} in {path.name}."
        # Notes need reading, and the banner stays until it is dismissed.
        ticket.post(window.banner.tell if new.notes else window.say, " ".join([news, *new.notes[:4]]))

    predict()


def copy_as_code(window: "MainWindow", language: str) -> None:
    frame = frame_on_screen(window)
    if (path := _ask_for_csv(window, "Save the clean table that the script reads", frame, "clean")) is None:
        return
    inputs = window.opener.inputs

    def copy(text: str, news: str) -> None:
        QGuiApplication.clipboard().setText(text)
        window.say(news)

    def job(ticket: Ticket) -> None:
        from regviz.data.code import script_language
        from regviz.scene.results import script_for, write_training_table

        write_training_table(frame, path, inputs)
        in_r = script_language(language, frame.scene.penalty, frame.lam) == "r"
        news = f"Copied {'an R' if in_r else 'a Python'} script that reads {path.name}."
        if language == "r" and not in_r:
            news = f"glmnet has no such penalty. {news}"
        ticket.post(copy, script_for(frame, language, path), news)

    window.session.exporting.enqueue(job, f"Writing {path.name}")
