"""Drags beside matplotlib, launch times, idle CPU and memory. It needs a 1920×1080 display, and Linux for memory."""

import os
import subprocess
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer

from benchmarks.dragging import big_window, frame_times, table_of
from regviz.engine.warmup import warm_up
from regviz.scene.catalog import VIEWS
from regviz.scene.frame import Frame
from regviz.scene.starts import STARTS

LAMBDA_DRAG, P_DRAG = (300, 850), (5, 260)

LAUNCH = """
import sys, time
from PySide6.QtCore import QTimer
from regviz.cli import main
from regviz.ui.shell import desktop

def watch(window):
    def tell(what):
        QTimer.singleShot(0, lambda: (window.repaint(), print(what, time.time(), flush=True)))
    tell("shown")
    window.session.frame_ready.connect(lambda frame: (tell("live"), QTimer.singleShot(1, window.close)))
    return window

desktop.open_window = lambda *arguments, plain=desktop.open_window: watch(plain(*arguments))
main([])
"""


def drags(moves: int) -> None:
    from benchmarks.baseline import redraw_times

    print(
        "\n| Data | Drag | Median, ms | 95th percentile, ms | matplotlib, ms | Times faster |"
        "\n|---|---|--:|--:|--:|--:|"
    )
    titles = ("Two-feature sandbox", "Hitters", "Diabetes", "Credit (simulated)", "Longley", "Breast cancer")
    for title in (*titles, "200 × 19", "200,000 × 19"):
        window = big_window(None if title in STARTS else table_of(int(title.split()[0].replace(",", "")), 19))
        if title in STARTS:
            window.opener.open_data(STARTS[title]())
            window.wait_idle()
        frames: list[Frame] = []
        window.session.frame_ready.connect(frames.append)
        start = window.session.scene
        for name, slider, span in (
            ("λ", window.controls.lambda_slider, LAMBDA_DRAG),
            ("p", window.controls.p_slider, P_DRAG),
        ):
            window.session.replace(start)
            window.wait_idle()
            frames.clear()
            median, late = 1e3 * np.percentile(frame_times(window, slider, *span, moves), (50, 95))
            window.wait_idle()
            theirs = 1e3 * np.median(redraw_times([f for f in frames if f.complete][::4], window.board.size()))
            print(
                f"| {title} | {name} | {median:.1f} | {late:.1f} | {theirs:.0f} | {theirs / median:.1f} |", flush=True
            )
        window.close()


def two_class_drags() -> None:
    """Log-loss has no summary of its rows, so these frames grow with the data."""
    print("\n| Two classes | Median frame of a λ drag, ms |\n|---|--:|")
    for rows in (200, 20_000, 200_000):
        window = big_window(table_of(rows, 19, two_class=True))
        times = frame_times(window, window.controls.lambda_slider, *LAMBDA_DRAG, 60)
        print(f"| {rows:,} × 19 | {1e3 * np.median(times):.1f} |", flush=True)
        window.close()


def studied_drags() -> None:
    """Each new p sets off cross-validation or resampling in the background."""
    print("\n| Hitters, showing | Median frame of a p drag, ms |\n|---|--:|")
    window = big_window()
    window.opener.open_data(STARTS["Hitters"]())
    window.wait_idle()
    start = window.session.scene
    for view in ("validation", "stability", "coefficients", "choosing"):
        window.session.replace(start.but(side=view) if VIEWS[view].side else start.showing(view))
        window.wait_idle()
        times = frame_times(window, window.controls.p_slider, *P_DRAG, 120)
        print(f"| {VIEWS[view].title} | {1e3 * np.median(times):.1f} |", flush=True)
    window.close()


def launch(cache: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as home:
        started = time.time()
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache, "REGVIZ_HOME": home}
        said = subprocess.run(
            [sys.executable, "-P", "-c", LAUNCH], env=environment, capture_output=True, text=True, check=True
        )
    moments = dict(line.split() for line in reversed(said.stdout.splitlines()))
    return float(moments["shown"]) - started, float(moments["live"]) - started


def launches(repeats: int) -> None:
    print("\n| Launch | Window shown, s | First solution drawn, s |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as cache:
        print("| The very first | {:.2f} | {:.2f} |".format(*launch(cache)))
        print("| Later ones | {:.2f} | {:.2f} |".format(*np.median([launch(cache) for _ in range(repeats)], axis=0)))


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def endurance(frames: int, loads: int) -> None:
    """From a very first launch, which compiles every kernel."""
    examples = sorted(Path(str(files("regviz.resources") / "examples")).glob("*.csv"))
    window = big_window()
    window.session.warm_up()  # As the app does.
    while any(lane.running for lane in window.session.lanes):
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def load(count: int) -> None:
        for turn in range(count):
            window.opener.open_path(examples[turn % len(examples)])
            window.wait_idle()

    print("\n| After | Resident memory, MB |\n|---|--:|")
    print(f"| Opening on the sandbox | {megabytes():.0f} |")
    load(len(examples))
    print(f"| Opening every example | {megabytes():.0f} |")
    load(loads - 1)
    print(f"| {loads} more file loads | {megabytes():.0f} |")
    for half in (1, 2):
        frame_times(window, window.controls.lambda_slider, *LAMBDA_DRAG, frames // 4)
        frame_times(window, window.controls.p_slider, *P_DRAG, frames // 4)
        print(f"| {half * frames // 2:,} drag frames | {megabytes():.0f} |")
    window.wait_idle()
    for seconds in (2, 5):
        loop, used = QEventLoop(), time.process_time()
        QTimer.singleShot(1000 * seconds, loop.quit)
        loop.exec()
    print(f"\nAn idle window used {1e3 * (time.process_time() - used):.1f} ms of CPU in 5 s.")
    window.close()


def run(quick: bool = False) -> None:
    warm_up()
    launches(2 if quick else 5)
    # In a process of its own, so that neither matplotlib nor the other benchmarks are counted.
    script = f"from benchmarks.window import endurance; endurance{(400, 10) if quick else (10_000, 100)}"
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
        subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[1], env=environment, check=True)
    drags(40 if quick else 240)
    two_class_drags()
    studied_drags()
