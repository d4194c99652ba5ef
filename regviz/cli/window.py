"""`regviz [FILE]`: the window."""

import argparse
import gc
import os
import sys

from regviz import __version__
from regviz.cli import complain
from regviz.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help="a table or a saved .regviz file")
    parser.add_argument("--target", metavar="NAME", help="the column to predict")
    parser.add_argument("--self-test", action="store_true", help="check that this installation works, and exit")
    parser.add_argument("--version", action="version", version=f"regviz {__version__}")


def run(arguments: argparse.Namespace) -> int:
    if arguments.self_test:
        from regviz.ui.shell.self_test import self_test

        return self_test()
    # Started from an icon there is nobody to read standard error, so a bad file is reported in the window.
    return _launch(arguments.file, arguments.target, from_icon=sys.stderr is None)


def main() -> int:
    """`regviz-app [FILE]`, which menu entries and file managers start. On Windows it has no console."""
    try:
        return _launch(next(iter(sys.argv[1:]), None), None, from_icon=True)
    except InputError as error:
        return complain(error)


def _launch(file: str | None, target: str | None, from_icon: bool) -> int:
    # A second BLAS thread would fight the GUI thread for a core, and on a busy machine slows a solve a hundredfold.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make little garbage but many objects, and searching them is a tenth of the launch.
    gc.disable()
    try:
        from regviz.ui.shell.desktop import run_app
    finally:
        gc.freeze()
        gc.enable()
    return run_app(file, target, from_icon)
