"""The virtual environments that the other scripts make for themselves. Needs only the standard library."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - any Python may be the one that starts a script.
    sys.exit(f"regviz needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

ROOT = Path(__file__).resolve().parent.parent
PINS = Path("scripts", "pins.txt")


def prepare(name: str, extras: str = "", root: Path = ROOT) -> Path:
    """Return the Python of `.venv-NAME`, with the project and its `extras` installed at the pinned versions.

    The stamp is written last, so an install that was interrupted leaves none, and is begun afresh.
    """
    folder = root / f".venv-{name}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / "installed.txt"
    # An environment can be updated, but it survives neither a move nor a change of Python.
    place = _digest(sys.version, sys.base_prefix, str(root))
    content = _digest(extras, *((root / file).read_text(encoding="utf-8") for file in ("pyproject.toml", PINS)))
    installed = stamp.read_text().split() if stamp.exists() and python.exists() else []
    if installed == [place, content]:
        return python

    print(f"Installing regviz's libraries in {folder}. The first time, this takes a few minutes.", file=sys.stderr)
    try:
        stamp.unlink(missing_ok=True)
        if place not in installed:
            venv.create(folder, clear=True, symlinks=os.name != "nt", with_pip=True)
        _install(python, extras, root)
        stamp.write_text(f"{place}\n{content}\n")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The installation failed: {error}\nRun the same command to try again.")
    except KeyboardInterrupt:
        sys.exit("The installation was interrupted. Run the same command to try again.")
    return python


def _digest(*texts: str) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()


def _install(python: Path, extras: str, root: Path) -> None:
    options = ["--disable-pip-version-check", "--prefer-binary", "--constraint", str(PINS)]
    # pip talks on standard error, which keeps the output of `run.py fit --json` clean.
    command = [str(python), "-m", "pip", "install", *options, "--editable", f".[{extras}]" if extras else "."]
    subprocess.run(command, cwd=root, stdout=sys.stderr, check=True)
    shutil.rmtree(root / "regviz.egg-info", ignore_errors=True)


def hand_over(python: Path, *arguments: str) -> None:
    """End this script by running `python`, whose exit status becomes the script's."""
    command = [str(python), *arguments]
    if os.name == "nt":  # There, exec would return to the prompt at once.
        sys.exit(subprocess.call(command))
    os.execv(python, command)
