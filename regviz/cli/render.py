"""`regviz render`: a figure, with no display."""

import argparse
import re
from pathlib import Path

from regviz.cli.options import add_penalty_options, add_table_options, number_between, scene_of
from regviz.errors import InputError
from regviz.scene.catalog import VIEWS
from regviz.scene.frame import finished_frame
from regviz.scene.scene import MAX_LAMBDA
from regviz.scene.sources import TableData
from regviz.ui.files.rendering import render

FORMATS = (".png", ".svg", ".pdf", ".gif")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{3,4})[x×](\d{3,4})", text)
    if match is None or not (400 <= int(match[1]) <= 8000 and 320 <= int(match[2]) <= 8000):
        raise argparse.ArgumentTypeError("must be WIDTHxHEIGHT, from 400x320 to 8000x8000")
    return int(match[1]), int(match[2])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    views = [name for name, view in VIEWS.items() if not view.side]
    parser.add_argument("file", metavar="FILE", nargs="?", help="a table or a .regviz file; the sandbox if left out")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=", ".join(FORMATS))
    parser.add_argument("--step", type=int, metavar="N", help="which step of a .regviz file, from 1")
    parser.add_argument("--lambda", dest="lam", type=number_between(0, MAX_LAMBDA), metavar="X")
    parser.add_argument(
        "--view", action="append", choices=views, metavar="NAME", help=f"up to four of: {', '.join(views)}"
    )
    parser.add_argument("--size", type=_size, metavar="WxH", help="1920x1080 by default, and 1280x720 for a GIF")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--sweep", choices=("lambda", "p"), help="what a GIF moves; lambda by default")
    add_penalty_options(parser)
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> None:
    suffix, views = arguments.output.suffix.lower(), tuple(dict.fromkeys(arguments.view or ()))
    if suffix not in FORMATS:
        raise InputError(f"The output’s name must end in one of {', '.join(FORMATS)}.")
    if arguments.sweep and suffix != ".gif":
        raise InputError("--sweep needs an output that ends in .gif.")
    if len(views) > 4:
        raise InputError("A figure holds at most four views.")
    scene = scene_of(arguments, arguments.step)
    scene = scene.but(side=None, views=views or scene.views, lam=scene.lam if arguments.lam is None else arguments.lam)
    size = arguments.size or ((1280, 720) if suffix == ".gif" else (1920, 1080))
    inputs = [arguments.file, scene.data.source.path if isinstance(scene.data, TableData) else None]
    render(
        finished_frame(scene), arguments.output, size, arguments.dark, "p" if arguments.sweep == "p" else "lam", inputs
    )
