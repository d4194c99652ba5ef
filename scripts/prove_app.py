"""Use the built Linux app as a stranger would, and check it: python scripts/prove_app.py

The archive is unpacked in a read-only folder with a space in its name, and started from elsewhere with an empty PATH,
as `nobody` if this script is run as root. It needs Xvfb, openbox, xdotool and strace, and leaves dist/proof.png.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import environment
from build_app import DIST, archive_path
from environment import ROOT

SIZE = 1280, 720
ROWS = 400
PATIENCE = 600
"""Seconds. A first launch on a busy machine compiles for a long time."""


def check(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED {claim}")
    print("ok    ", claim, flush=True)


def wait_for(condition: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            sys.exit(f"FAILED to see {what}")
        time.sleep(0.2)
    return result


@contextmanager
def running(command: list[Any], **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, text=True, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, 15)


@contextmanager
def virtual_screen() -> Iterator[str]:
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1440x900x24"]
    with running(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        assert xvfb.stdout is not None
        display = os.environ["DISPLAY"] = f":{xvfb.stdout.readline().strip()}"
        with running(["openbox"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            wait_for(lambda: xdotool("get_num_desktops"), "the window manager")
            yield display


def xdotool(*words: object) -> str:
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True, timeout=60).stdout.strip()


def slider_track(table: Path) -> list[tuple[int, int]]:
    """Pixels along the λ slider, measured on an offscreen twin of the window, so that they follow the layout."""
    from PySide6.QtCore import QPoint

    from regviz.ui.app import application, show

    application(headless=True)
    window = show(table, block=False)
    window.resize(*SIZE)
    window.wait_idle()
    slider = window.controls.lambda_slider
    places = [QPoint(round(slider.x_of(slider.maximum() * k / 20)), slider.height() // 3) for k in range(4, 19)]
    track = [(point.x(), point.y()) for point in (slider.mapTo(window, place) for place in places)]
    window.close()
    return track


class Stranger:
    """An ordinary user with a new home, no Python, and the app in a folder that they can't write to."""

    def __init__(self, folder: Path, display: str) -> None:
        self.home, self.apps = folder / "home", folder / "read only"
        self.program, self.table = self.apps / "regviz/regviz", self.home / "my data.csv"
        self.trace, self.log = self.home / "sockets.txt", self.home / "output.txt"
        self.cache = self.home / ".cache/regviz"
        folder.chmod(0o755)
        self.apps.mkdir()
        self.home.mkdir()
        subprocess.run(["tar", "-xf", archive_path(), "-C", self.apps], check=True)
        subprocess.run(["chmod", "-R", "a-w", self.apps], check=True)
        lines = (ROOT / "resources/examples/diabetes.csv").read_bytes().splitlines(keepends=True)
        self.table.write_bytes(b"".join(lines[: 1 + ROWS]))
        variables = {"HOME": str(self.home), "PATH": str(folder / "nowhere"), "DISPLAY": display, "LANG": "C.UTF-8"}
        self.options: dict[str, Any] = {"env": variables, "cwd": "/"}
        if os.geteuid() == 0:
            shutil.chown(self.home, "nobody")
            self.options |= {"user": "nobody", "group": "nogroup", "extra_groups": []}

    def command(self, *arguments: object) -> list[Any]:
        watch = [shutil.which("strace"), "-f", "--seccomp-bpf", "-qq", "-e", "trace=socket", "-A", "-o", self.trace]
        return [*watch, self.program, *arguments]

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(self.command(*arguments), capture_output=True, text=True, timeout=1800, **self.options)

    @contextmanager
    def window(self, file: Path, title: str, directory: Path) -> Iterator[str]:
        """Launch the app as an icon does, yield its window's id, and quit with Ctrl+Q."""
        variables = self.options["env"] | {"NUMBA_DEBUG_CACHE": "1"}
        options = self.options | {"env": variables, "cwd": directory}
        with self.log.open("w") as log, running(self.command(file), stdout=log, stderr=log, **options) as app:

            def found() -> str:
                if app.poll() is not None:
                    sys.exit(f"FAILED to start:\n{self.log.read_text()}")
                return xdotool("search", "--onlyvisible", "--name", title)

            window = wait_for(found, "the window")
            xdotool("windowsize", window, *SIZE, "windowactivate", "--sync", window)
            self._traced = Path(f"/proc/{app.pid}/task/{app.pid}/children").read_text().split()[0]
            self.wait_until_idle()
            yield window
            xdotool("windowactivate", "--sync", window, "key", "ctrl+q")
            check(app.wait(PATIENCE) == 0, "it quits with status 0")

    def wait_until_idle(self) -> None:
        def ticks() -> int:
            """The app's, and those of its finished compilers."""
            return sum(map(int, Path(f"/proc/{self._traced}/stat").read_text().split()[13:17]))

        def compiling() -> bool:
            try:
                return any(task.read_text() for task in Path(f"/proc/{self._traced}/task").glob("*/children"))
            except OSError:  # A thread has just ended.
                return True

        def idle() -> bool:
            before = ticks()
            time.sleep(2)
            return ticks() - before < 3 and not compiling()

        wait_for(idle, "the app come to rest")

    def export(self, window: str, path: Path) -> str:
        xdotool("key", "ctrl+e")
        dialog = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", "Export figure"), "the dialog")
        xdotool("windowactivate", "--sync", dialog, "key", "ctrl+a", "type", path)
        xdotool("key", "Return")
        wait_for(path.exists, path.name)
        xdotool("windowactivate", "--sync", window)
        return path.read_text(encoding="utf-8")


def prove_window(user: Stranger, display: str) -> None:
    from PIL import ImageGrab

    track, all_zero = slider_track(user.table), "10 of 10 coefficients are 0"
    kept: dict[Path, int] = {}
    for launch, directory in enumerate((Path("/"), user.home)):
        with user.window(user.table, user.table.name, directory) as window:
            for name, places in (("strong", track), ("weak", track[:-8:-1])):
                xdotool("mousemove", "--window", window, *places[0], "mousedown", 1)
                for place in places[1:]:
                    xdotool("mousemove", "--window", window, *place, "sleep", 0.03)
                xdotool("mouseup", 1)
                user.wait_until_idle()
                ImageGrab.grab(xdisplay=display).save(DIST / "proof.png")
                svg = user.export(window, user.home / f"{name} {launch}.svg")
                check("<svg" in svg and (all_zero in svg) == (name == "strong"), f"a drag to a {name} λ is in the SVG")
        saved, loaded = (user.log.read_text().count(f"[cache] data {verb}") for verb in ("saved", "loaded"))
        before, kept = kept, {file: file.stat().st_mtime_ns for file in user.cache.rglob("*.nbc")}
        if launch == 0:
            check(kept and saved == 0, f"the first launch compiles {len(kept)} kernels, all in other processes")
        else:
            check(loaded > 0 and kept == before, f"the second, from another folder, loads {loaded} and compiles none")
    with user.window(user.home / "missing.csv", "regviz$", user.home):
        ImageGrab.grab(xdisplay=display).save(DIST / "proof-bad-file.png")
    errors = (user.home / ".local/state/regviz/regviz.log").read_text()
    check(not errors, f"no launch logs an error, and a missing file doesn't stop one {errors}")


def prove_commands(user: Stranger) -> None:
    fit = user.run("fit", user.table, "--target", "progression", "--lambda", "0.1", "--json")
    check(fit.returncode == 0 and json.loads(fit.stdout)["rows"] == ROWS, f"fit prints its result {fit.stderr}")
    figure = user.home / "figure.png"
    check(user.run("render", user.table, "-o", figure).returncode == 0 and figure.exists(), "render draws a figure")
    check(user.run(user.home / "missing.csv").returncode == 2, "from a script, a missing file gives status 2")
    user.run("install-shortcut")
    entry = (user.home / ".local/share/applications/regviz.desktop").read_text()
    check(f'Exec="{user.program}"' in entry, "install-shortcut adds a menu entry")
    for _ in range(2):
        test = user.run("--self-test")
        print(test.stdout + test.stderr)
        check(test.returncode == 0 and "xcb" in test.stdout, "--self-test passes on the X server")
    check("Nothing was compiled." in test.stdout, "a second --self-test compiles nothing")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, virtual_screen() as display:
        user = Stranger(Path(folder), display)
        prove_window(user, display)
        prove_commands(user)
        sockets = [line for line in user.trace.read_text().splitlines() if "socket(" in line]
        check(sockets and all("AF_UNIX" in line for line in sockets), f"all {len(sockets)} sockets opened are local")


if __name__ == "__main__":
    if not archive_path().exists():
        sys.exit("Build the app first: python scripts/build_app.py")
    python = environment.prepare("app", "app")
    if Path(sys.prefix) != python.parent.parent:
        environment.hand_over(python, __file__)
    main()
