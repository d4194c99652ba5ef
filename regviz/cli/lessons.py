"""`regviz lessons`: the built-in course."""

import argparse
from pathlib import Path

from regviz.scene.lessons import built_in_lessons, export_lessons


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--export", type=Path, metavar="DIR", help="write the lessons there as .regviz files")


def run(arguments: argparse.Namespace) -> None:
    if arguments.export is not None:
        print(*export_lessons(arguments.export), sep="\n")
    else:
        for number, lesson in enumerate(built_in_lessons().values(), 1):
            print(f"{number:2}. {lesson.title} ({len(lesson.steps)} steps)")
