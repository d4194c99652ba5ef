"""`regviz inspect`: how a file is read."""

import argparse
import json

from regviz.cli.options import add_table_options, reading_of, selection_of
from regviz.data.inspection import describe, format_description
from regviz.data.reader import read_table
from regviz.data.source import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> None:
    table = read_table(Source.from_path(arguments.file), reading_of(arguments))
    description = describe(table, selection_of(arguments))
    print(json.dumps(description, indent=2) if arguments.json else format_description(description))
