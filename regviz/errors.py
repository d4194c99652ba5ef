"""What every layer may raise, and how long jobs report progress and get cancelled."""

from collections.abc import Callable


class InputError(ValueError):
    """A mistake in what the user gave us. The message is one plain sentence that names the cause."""


def printable(text: str) -> str:
    """Users' text on one line, with no control character that could drive a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


class Cancelled(Exception):
    """Raised by a progress callback to abandon the job that called it."""


Progress = Callable[[float], None]
"""Called now and then with the finished share, 0 to 1. It may raise `Cancelled`."""


def ignore_progress(share: float) -> None:
    """The `Progress` of a job that nobody watches."""
