"""The longest that the event loop goes unanswered, on large data and in every lesson step."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

from benchmarks.dragging import big_window, pull, table_of
from regviz.engine.warmup import warm_up
from regviz.scene.lessons import built_in_lessons
from regviz.ui.widgets.sliders import Slider
from regviz.ui.window import MainWindow

TABLES = (
    (200_000, 100, False),
    (1_000_000, 100, False),
    (200, 10_000, False),
    (500, 50_000, False),
    (50_000, 30, True),
)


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


def run(quick: bool = False) -> None:
    warm_up()
    window = big_window()
    window.session.warm_up()  # As the app does.
    lam, p = window.controls.lambda_slider, window.controls.p_slider
    print("\nEach cell: seconds until the exact result, and the longest stall. A drag itself lasts 1 s.\n")
    print("| Data | Opening | λ drag | p drag, 1 to 1.5 | p drag, 1 to ½ |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for rows, features, two_class in TABLES[::2] if quick else TABLES:
            file = Path(folder) / f"{rows}x{features}.csv"
            table_of(rows, features, two_class).write_csv(file, float_precision=3)
            window.session.change({"p": 1.0})
            acts = (
                partial(window.opener.open_path, file, "y"),
                partial(hurried_drag, lam, 850, 400),
                partial(hurried_drag, p, 100, 150, 45),
                partial(hurried_drag, p, 100, 50, 45),
            )
            cells = ["{:.1f} s, {:.0f} ms".format(*watched(window, act)) for act in acts]
            title = (
                f"{rows:,} × {features:,}{', two classes' if two_class else ''} ({file.stat().st_size / 1e6:.0f} MB)"
            )
            print(f"| {title} | {' | '.join(cells)} |", flush=True)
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
