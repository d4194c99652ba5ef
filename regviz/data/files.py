"""Writing a file whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from regviz.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def write_whole(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> Iterator[Path]:
    """Yield an empty temporary file with `path`'s suffix, which takes its place if the block ends without an error."""
    destination = Path(os.path.realpath(path))
    temporary = destination.parent / f".regviz-{secrets.token_hex(6)}{Path(path).suffix}"
    try:
        replacing = destination.exists()
        if replacing:
            _check_replaceable(destination, inputs)
        temporary.touch(exist_ok=False)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if replacing:
            shutil.copymode(destination, temporary)
        temporary.replace(destination)
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _check_replaceable(destination: Path, inputs: Iterable[PathLike | None]) -> None:
    if not destination.is_file():
        raise InputError(f"{destination} is {'a folder' if destination.is_dir() else 'not an ordinary file'}.")
    if any(source and Path(source).exists() and destination.samefile(source) for source in inputs):
        raise InputError(f"{destination} is the file that the data came from; choose another name.")
    if not os.access(destination, os.W_OK):
        raise InputError(f"{destination} is read-only; choose another name.")
