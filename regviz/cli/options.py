"""Options that several commands share, and the Scene that they describe."""

import argparse
import csv
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from regviz.data.options import KINDS, ReadOptions, Selection
from regviz.errors import InputError

if TYPE_CHECKING:
    from regviz.scene.scene import Scene


def number_between(low: float, high: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"must be a number from {low:g} to {high:g}, not {text!r}")
        return value + 0.0

    return read


def _kind(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if not name or kind not in KINDS:
        raise argparse.ArgumentTypeError(f"must be NAME=KIND, where KIND is one of {', '.join(KINDS)}")
    return name, kind


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row if name)


def add_table_options(parser: argparse.ArgumentParser) -> None:
    columns = parser.add_argument_group("columns")
    columns.add_argument("--target", metavar="NAME", help="the column to predict")
    columns.add_argument(
        "--features", metavar="A,B", type=_names, help='the columns to use; quote a name with a comma: A,"B, C"'
    )
    columns.add_argument("--positive", metavar="CLASS", help="the class that counts as 1, against the rest")
    columns.add_argument("--drop-incomplete", action="store_true", help="leave out rows with a missing feature")
    reading = parser.add_argument_group("reading the file (each is guessed unless given)")
    reading.add_argument("--encoding")
    reading.add_argument("--separator", help="one character, or comma, semicolon, tab, space or pipe")
    reading.add_argument("--decimal", choices=(".", ",", "point", "comma"), metavar="MARK", help="point or comma")
    reading.add_argument("--header-row", type=int, metavar="LINE", help="the line with the names, from 1; 0 for none")
    reading.add_argument("--sheet")
    reading.add_argument("--kind", type=_kind, action="append", default=[], metavar="NAME=KIND", help=", ".join(KINDS))
    reading.add_argument(
        "--missing", action="append", default=[], metavar="CODE", help="another code for a missing value"
    )
    reading.add_argument("--skip-bad-rows", action="store_true", help="leave out rows with too many or shifted fields")


def add_penalty_options(parser: argparse.ArgumentParser) -> None:
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument(
        "--p", type=number_between(0, 4), help="the penalty's exponent: 1 (the default) is lasso, 2 ridge"
    )
    shape.add_argument("--mix", type=number_between(0, 1), help="use the elastic net, with this share of lasso")
    parser.add_argument("--no-standardize", "--no-standardise", action="store_true", help="centre the columns only")


def reading_of(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        encoding=arguments.encoding,
        separator=arguments.separator,
        decimal={"point": ".", "comma": ","}.get(arguments.decimal, arguments.decimal),
        header_row=arguments.header_row,
        sheet=arguments.sheet,
        kinds=tuple(arguments.kind),
        missing=tuple(arguments.missing),
        skip_bad_rows=arguments.skip_bad_rows,
    )


def selection_of(arguments: argparse.Namespace) -> Selection:
    return Selection(arguments.target, arguments.features, arguments.positive, arguments.drop_incomplete)


def scene_of(arguments: argparse.Namespace, step: int | None = None) -> "Scene":
    """The Scene of `arguments.file` (a table, a `.regviz` file, or None for the sandbox), with the penalty options."""
    from regviz.data.source import Source
    from regviz.scene import document
    from regviz.scene.scene import Scene
    from regviz.scene.sources import TableData

    file, reading, selection = arguments.file, reading_of(arguments), selection_of(arguments)
    saved = file is not None and document.is_document(file)
    if (file is None or saved) and (reading, selection) != (ReadOptions(), Selection()):
        raise InputError("The options for columns and for reading need a table as FILE.")
    if saved:
        steps = document.load(file).steps
        if step is not None and not 1 <= step <= len(steps):
            raise InputError(f"--step must be from 1 to {len(steps)} for {file}.")
        scene = steps[(step or 1) - 1].scene
    elif step is not None:
        raise InputError("--step needs a .regviz file.")
    else:
        scene = Scene(TableData(Source.from_path(file), reading, selection)) if file else Scene()
    if arguments.p is not None:
        scene = scene.but(p=arguments.p, mix=None)
    if arguments.mix is not None:
        scene = scene.but(mix=arguments.mix)
    return scene.but(standardize=False) if arguments.no_standardize else scene
