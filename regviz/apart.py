"""Running a job in a second process, where it can't hold up the window and can be stopped at any moment.

multiprocessing would run the user's script again in that process, unless the script guards against it.
"""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import redirect_stdout
from typing import Any, TypeVar

from regviz.errors import InputError, Progress

ARGUMENTS = ["-P", "-m", "regviz.apart"]
"""Given these, Python runs `serve`, and so must the built app."""
POLL_SECONDS = 0.02
Item = TypeVar("Item")


class Died(Exception):
    """The process ended without an answer, as when the memory runs out."""


def run_apart(job: Callable[[], Iterable[Item]], seconds: float, progress: Progress) -> list[Item]:
    """`list(job())`. Each item crosses on its own, so keep them small. Progress goes by the `seconds` expected."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYINSTALLER_RESET_ENVIRONMENT": "1"}
    command, pipe, started = [sys.executable, *ARGUMENTS], subprocess.PIPE, time.monotonic()
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        try:
            answer = pool.submit(_ask, process, job)
            while not wait([answer], POLL_SECONDS).done:
                progress(1 - math.exp(-1.5 * (time.monotonic() - started) / seconds))
            return answer.result()
        finally:
            process.kill()


def _ask(process: "subprocess.Popen[bytes]", job: Callable[[], Iterable[Item]]) -> list[Item]:
    assert process.stdin and process.stdout
    items = []
    try:
        # A writer of its own, so that nothing unsent is left for `process` to trip over as it closes.
        with open(process.stdin.fileno(), "wb", closefd=False) as request:
            pickle.dump(job, request)
        while (item := pickle.load(process.stdout)) is not None:
            if isinstance(item, InputError):
                raise item
            items.append(item)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise Died from error
    return items


def serve() -> None:
    """The second process's side."""
    with open(0, "rb", closefd=False) as request, open(1, "wb") as answer, redirect_stdout(sys.stderr):
        job: Callable[[], Iterable[Any]] = pickle.load(request)
        threading.Thread(target=_end_with_parent, daemon=True).start()
        try:
            for item in job():
                pickle.dump(item, answer)
        except InputError as error:
            pickle.dump(error, answer)
        pickle.dump(None, answer)


def _end_with_parent() -> None:
    os.read(0, 1)  # returns once the parent's end of the pipe has closed
    os._exit(1)


if __name__ == "__main__":
    serve()
