"""The `regviz` command. Each subcommand is a module with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from regviz.errors import InputError, printable

COMMANDS = {
    "fit": "fit a table and print the coefficients",
    "inspect": "show how a file is read",
    "render": "draw a figure to a file, with no display",
    "lessons": "list the built-in lessons, or export them to edit",
    "install-shortcut": "add regviz to the desktop's menu",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def complain(error: InputError) -> int:
    """One line on standard error, and the exit status of a user's mistake."""
    print("regviz:", printable(str(error)), file=sys.stderr)
    return 2


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = Parser(prog=f"regviz {name}", description=f"{COMMANDS[name].capitalize()}.")
    else:
        name, listing = "window", "\n".join(f"  regviz {name:18}{text}" for name, text in COMMANDS.items())
        parser = Parser(
            prog="regviz",
            description="See how regularization works.",
            epilog=f"other commands, each with its own --help:\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Not every console has a λ.
    command = import_module(f"regviz.cli.{name.replace('-', '_')}")
    command.add_arguments(parser)
    try:
        return int(command.run(parser.parse_args(words)) or 0)
    except InputError as error:
        return complain(error)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
