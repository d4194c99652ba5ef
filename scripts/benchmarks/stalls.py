"""The longest that the event loop goes unanswered, on large data and in every lesson step."""

import gc
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from PySide6.QtCore import QEventLoop, Qt, QTimer

from benchmarks.dragging import big_window, pull, table_of
from regviz.engine.warmup import warm_up
from regviz.scene.catalog import VIEWS
from regviz.scene.lessons import built_in_lessons
from regviz.ui.widgets.sliders import Slider
from regviz.ui.window import MainWindow


def with_text(rows: int) -> pl.DataFrame:
    """Four features among IDs, dates, quoted names and a category."""
    rng, row = np.random.default_rng(0), pl.int_range(rows)
    return table_of(rows, 4).with_columns(
        id=row,
        date=pl.Series(rng.integers(15_000, 19_000, rows)).cast(pl.Date),
        name="Name" + pl.Series(rng.integers(10**7, size=rows)).cast(pl.String) + ", J",
        city=pl.Series(rng.choice(["Paris", "New York", "Lagos", "Lima"], rows)),
    )


def with_money(rows: int) -> pl.DataFrame:
    """Mostly currency signs, thousands marks and percentages: the slowest kind of file per megabyte."""
    rng = np.random.default_rng(0)
    formats = {"${:,.2f}": 8, "€{:,.2f}": 7, "{:,.0f}": 13, "${:,.0f}": 18, "{:.1f}%": 2}
    return table_of(rows, 2).with_columns(
        pl.Series(f"amount {k}", list(map(form.format, rng.lognormal(size, 1.5, rows).tolist())))
        for k, (form, size) in enumerate(formats.items())
    )


TABLES: dict[str, Callable[[], pl.DataFrame]] = {
    "200,000 × 100": partial(table_of, 200_000, 100),
    "1,000,000 × 100": partial(table_of, 1_000_000, 100),
    "200 × 10,000": partial(table_of, 200, 10_000),
    "500 × 50,000": partial(table_of, 500, 50_000),
    "2,000 × 2,000": partial(table_of, 2_000, 2_000),
    "50,000 × 30, two classes": partial(table_of, 50_000, 30, two_class=True),
    "1,350,000 × 9, with text": partial(with_text, 1_350_000),
    "1,350,000 × 8, with money": partial(with_money, 1_350_000),
}
WORKBOOKS: dict[str, Callable[[], pl.DataFrame]] = {
    "300,000 × 25, a workbook": partial(table_of, 300_000, 25),
    "750,000 × 20, a workbook of short numbers": lambda: table_of(750_000, 20).select(pl.all().round(3)),
}


def watched(window: MainWindow, act: Callable[[], object]) -> tuple[float, float]:
    """The seconds until the window is idle again, and its longest stall in ms."""
    beats, heart = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    act()
    window.wait_idle()
    heart.stop()
    beats.append(time.perf_counter())
    return beats[-1] - beats[0], 1e3 * max(later - earlier for earlier, later in pairwise(beats))


def hurried_drag(slider: Slider, low: int, high: int, moves: int = 60) -> None:
    """Sixty moves a second, whether or not the picture keeps up."""
    loop = QEventLoop()
    for _ in pull(slider, low, high, moves):
        QTimer.singleShot(16, loop.quit)
        loop.exec()


def every_view(window: MainWindow) -> float:
    """The longest stall, in ms, in a view's first second and then a short drag of λ. Slow studies are cancelled."""
    start, longest = window.session.scene, 0.0

    def visit(view: str) -> None:
        window.session.replace(start.but(side=view) if VIEWS[view].side else start.showing(view))
        loop, deadline = QEventLoop(), time.perf_counter() + 1
        while not window.session.idle and time.perf_counter() < deadline:
            QTimer.singleShot(20, loop.quit)
            loop.exec()
        hurried_drag(window.controls.lambda_slider, 700, 600, 3)
        window.session.replace(start)

    for view in VIEWS:
        longest = max(longest, watched(window, partial(visit, view))[1])
    return longest


def run(quick: bool = False) -> None:
    warm_up()
    window = big_window()
    gc.freeze()  # The app's launch does both of these.
    window.session.warm_up()
    lam, p = window.controls.lambda_slider, window.controls.p_slider
    print("\nEach cell: seconds until the exact result, and the longest stall. A drag itself lasts 1 s.\n")
    print("| Data | Opening | λ drag | p drag, 1 to 1.5 | p drag, 1 to ½ | Any view |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for title, make in list(TABLES.items())[::2] if quick else (TABLES | WORKBOOKS).items():
            file = Path(folder) / f"{title}.{'xlsx' if title in WORKBOOKS else 'csv'}"
            if title in WORKBOOKS:
                make().write_excel(file)
            else:
                make().write_csv(file, float_precision=3)
            window.session.change({"p": 1.0})
            acts = (
                partial(window.opener.open_path, file, "y"),
                partial(hurried_drag, lam, 850, 400),
                partial(hurried_drag, p, 100, 150, 45),
                partial(hurried_drag, p, 100, 50, 45),
            )
            cells = ["{:.1f} s, {:.0f} ms".format(*watched(window, act)) for act in acts]
            window.session.change({"p": 1.0})
            window.wait_idle()
            cells.append(f"{every_view(window):.0f} ms")
            print(f"| {title} ({file.stat().st_size / 1e6:.0f} MB) | {' | '.join(cells)} |", flush=True)
            file.unlink()

    print("\n| Lesson | Longest stall on a new step, ms | In a λ drag, ms |\n|---|--:|--:|")
    for lesson in built_in_lessons().values():
        window.lesson.open(lesson)
        window.wait_idle()
        arriving, dragging = [], [0.0]
        for index, step in enumerate(lesson.steps):
            arriving.append(watched(window, partial(window.lesson.go, index))[1])
            if step.scene.offers("lam"):
                dragging.append(watched(window, partial(hurried_drag, lam, 300, 850, 8 if quick else 30))[1])
        print(f"| {lesson.title} | {max(arriving):.0f} | {max(dragging):.0f} |", flush=True)
    window.close()
