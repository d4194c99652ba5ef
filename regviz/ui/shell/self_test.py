"""`regviz --self-test`: use the window as a person would, and check what comes out. It keeps no settings."""

import logging
import sys
import traceback
import zipfile
from collections.abc import Callable
from importlib.resources import files
from itertools import product
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from numba.core.event import install_recorder
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest

from regviz.engine.kernels.compiling import compiled_apart
from regviz.errors import InputError
from regviz.scene.catalog import VIEWS
from regviz.scene.frame import Frame, Unavailable
from regviz.scene.lessons import built_in_lessons
from regviz.scene.scene import Scene
from regviz.scene.starts import STARTS
from regviz.ui.app import application, open_window, require_display
from regviz.ui.files.rendering import render
from regviz.ui.window import log

LAMBDA = 0.05
PENALTIES = (1.0, None), (2.0, None), (1.0, 0.5), (1.5, None), (0.5, None), (0.0, None)
"""Each is (p, mix)."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def optimality_gap(X: np.ndarray, y: np.ndarray, frame: Frame, two_class: bool = False) -> float:
    """How far the fit is from ∇R + λ·pen′ = 0 or, at p = 0, from the best subset. It uses nothing of the engine."""
    w, lam, p, mix = frame.solution.w, frame.lam, frame.scene.p, frame.scene.mix
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    y = y if two_class else (y - y.mean()) / y.std()
    if p == 0:
        subsets = [X * kept for kept in product((0, 1), repeat=len(w))]
        rivals = [np.linalg.lstsq(columns, y)[0].round(12) for columns in subsets]
        costs = [np.mean((y - X @ v) ** 2) + lam * np.count_nonzero(v) for v in (w, *rivals)]
        return float(costs[0] - min(costs))
    residual = 1 / (1 + np.exp(-X @ w - frame.solution.b)) - y if two_class else 2 * (X @ w - y)
    gradient, size = X.T @ residual / len(y), np.where(w == 0, 1, np.abs(w))
    slope = p * size ** (p - 1) if mix is None else mix + 2 * (1 - mix) * size
    kink = mix if mix is not None else np.inf if p < 1 else float(p == 1)
    return float(np.where(w == 0, np.abs(gradient) - lam * kink, np.abs(gradient + lam * slope * np.sign(w))).max())


def write_workbook(table: pl.DataFrame, path: Path) -> None:
    """The least that counts as an .xlsx file: the app has no library that writes one."""
    schemas = "http://schemas.openxmlformats.org"
    relations = f"{schemas}/officeDocument/2006/relationships"
    header = "".join(f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in table.columns)
    rows = [header, *("".join(f"<c><v>{value}</v></c>" for value in row) for row in table.rows())]
    body = "".join(f"<row>{row}</row>" for row in rows)
    sheets = '<sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{relations}">{sheets}</workbook>')
        book.writestr("xl/sheet.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>")
        for name, kind, target in (
            ("_rels/.rels", "officeDocument", "xl/workbook.xml"),
            ("xl/_rels/workbook.xml.rels", "worksheet", "sheet.xml"),
        ):
            link = f'<Relationship Id="rId1" Type="{relations}/{kind}" Target="{target}"/>'
            book.writestr(name, f"<Relationships>{link}</Relationships>")


class Trial:
    """A window, a small table whose fits can be checked, and the things to try on them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        random = np.random.default_rng(0)
        self.X = random.normal(size=(80, 4))
        self.y = self.X @ [2.0, -1.0, 0.5, 0.0] + random.normal(size=80)
        self.table = pl.DataFrame(self.X, schema=list("abcd")).with_columns(y=self.y)
        self.window = open_window()
        self.window.show()

    def checks(self) -> dict[str, Callable[[], None]]:
        return {
            "open a CSV file": self.open_csv,
            "drag the slider": self.drag,
            "solve each kind of penalty": self.solve_penalties,
            "export SVG, PNG, PDF and GIF": self.export,
            "open Excel and Parquet files": self.open_other_formats,
            "fit two classes": self.fit_two_classes,
            "draw every view": self.visit_views,
            "step through every lesson": self.visit_lessons,
            "find the manual": lambda: expect((files("regviz.docs") / "index.md").is_file(), "it is missing"),
        }

    def settled(self) -> Frame:
        window = self.window
        window.wait_idle()
        window.grab()  # A window that is covered isn't painted otherwise.
        frame = window.session.frame
        expect(
            frame is not None and frame.scene == window.session.scene,
            f"{window.session.scene.visible_views} weren't drawn",
        )
        assert frame is not None
        return frame

    def load(self, name: str, write: Callable[[Path], object]) -> None:
        write(self.folder / name)
        self.window.opener.open_path(self.folder / name, "y")
        frame = self.settled()
        expect(frame.scene.data.title == name and frame.model.names == tuple("abcd"), f"{name} didn't load")

    def solve(self, p: float = 1.0, mix: float | None = None, two_class: bool = False) -> None:
        self.window.session.change({"lam": LAMBDA, "p": p, "mix": mix})
        frame = self.settled()
        gap = optimality_gap(self.X, self.y > 0 if two_class else self.y, frame, two_class)
        expect(gap < 1e-5 and frame.solution.w.any(), f"the fit at p = {p}, mix = {mix} is {gap:.2g} from optimal")

    def open_csv(self) -> None:
        self.load("table.csv", self.table.write_csv)

    def drag(self) -> None:
        window, slider, left = self.window, self.window.controls.lambda_slider, Qt.MouseButton.LeftButton
        places = [
            slider.mapTo(window, QPoint(round(slider.x_of(share * slider.maximum())), slider.height() // 3))
            for share in (0.1, 0.5, 0.95)
        ]
        QTest.mousePress(window.windowHandle(), left, pos=places[0])
        before = self.settled()
        for place in places[1:]:
            QTest.mouseMove(window.windowHandle(), place)
        QTest.mouseRelease(window.windowHandle(), left, pos=places[-1])
        after = self.settled()
        expect(before.solution.w.all() and not after.solution.w.any(), "the drag didn't shrink the fit to zero")

    def solve_penalties(self) -> None:
        for p, mix in PENALTIES:
            self.solve(p, mix)
        for compare in ("loss", "lambda"):  # Matching the loss is what loads SciPy's root finder.
            self.window.session.change({"compare": compare})
            self.solve()

    def export(self) -> None:
        self.solve()
        paths = {kind: self.folder / f"figure.{kind}" for kind in ("svg", "png", "pdf", "gif")}
        for path in paths.values():
            render(self.settled(), path, (800, 450))
        expect(QSvgRenderer(str(paths["svg"])).isValid() and b"<path" in paths["svg"].read_bytes(), "the SVG is empty")
        pdf = paths["pdf"].read_bytes()
        expect(pdf.startswith(b"%PDF") and b"/FontFile" in pdf, "the PDF has no text")
        with Image.open(paths["png"]) as still, Image.open(paths["gif"]) as animation:
            expect(still.size == (800, 450) and np.asarray(still).std() > 5, "the PNG is blank")
            expect(getattr(animation, "n_frames", 1) > 10, "the GIF doesn't move")

    def open_other_formats(self) -> None:
        self.load("table.xlsx", lambda path: write_workbook(self.table, path))
        self.solve()
        # A large sheet is read by a second process. Repeating every row leaves the fit as it is.
        self.load("large.xlsx", lambda path: write_workbook(pl.concat([self.table] * 300), path))
        self.solve()
        self.load("table.parquet", self.table.write_parquet)
        self.solve()

    def fit_two_classes(self) -> None:
        self.load("classes.csv", self.table.with_columns(y=np.where(self.y > 0, "yes", "no")).write_csv)
        self.solve(1.0, two_class=True)
        self.solve(2.0, two_class=True)

    def visit_views(self) -> None:
        """Each view on the first of the built-in data that it applies to."""
        unseen = set(VIEWS)
        for start in STARTS.values():
            scene = Scene().with_data(start())
            for view in (*scene.views[:1], *sorted(unseen)):
                self.window.session.replace(scene.showing(view))
                frame = self.settled()
                expect(frame.scene.data == scene.data, f"{scene.data.title} didn't load")
                if not isinstance(frame.parts[view], Unavailable):
                    unseen.discard(view)
        expect(not unseen, f"nothing was drawn for {', '.join(sorted(unseen))}")

    def visit_lessons(self) -> None:
        lessons = built_in_lessons()
        expect(lessons, "there are no lessons")
        for name, lesson in lessons.items():
            self.window.lesson.open(lesson)
            for index, step in enumerate(lesson.steps):
                self.window.lesson.go(index, revealed=True)
                expect(self.settled().scene == (step.answer_scene or step.scene), f"{name} stops at step {index + 1}")


def _passes(title: str, check: Callable[[], None], errors: BufferingHandler) -> bool:
    try:
        check()
    except Exception:
        log.exception(title)
    print("FAILED" if errors.buffer else "ok    ", title, flush=True)
    for record in errors.buffer[:3]:
        print("".join(traceback.format_exception(*record.exc_info)) if record.exc_info else record.getMessage())
    passed = not errors.buffer
    errors.flush()
    return passed


def self_test() -> int:
    """Returns the exit status: 0 if every check passed, or else 1."""
    try:
        require_display()
    except InputError:
        application(headless=True)
    # The window survives an error in a slot or a worker, and only logs it.
    errors = BufferingHandler(capacity=sys.maxsize)
    errors.setLevel(logging.ERROR)
    log.addHandler(errors)
    sys.excepthook = lambda kind, error, trace: log.error("Unexpected error", exc_info=error)
    try:
        with TemporaryDirectory(prefix="regviz-") as folder, install_recorder("numba:compile") as recorder:
            trial = Trial(Path(folder))
            print(f"Testing regviz on Qt's {application().platformName()} platform.", flush=True)
            results = [_passes(title, check, errors) for title, check in trial.checks().items()]
            trial.window.close()
    finally:
        sys.excepthook = sys.__excepthook__
        log.removeHandler(errors)
    functions = {event.data["dispatcher"].py_func for _, event in recorder.buffer} | compiled_apart
    kernels = sum(function.__module__.startswith("regviz.") for function in functions)
    print(f"Kernels compiled: {kernels}." if functions else "Nothing was compiled.")
    print(f"{sum(results)} of {len(results)} checks passed.")
    return 0 if all(results) else 1
