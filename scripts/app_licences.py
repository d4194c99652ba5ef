"""The licence of everything that goes into the built app, in one text."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

NOTICE_NAMES = ("LICEN", "COPYING", "NOTICE")


def notices(sources: Iterable[str]) -> str:
    """`sources` are the paths of the bundled files."""
    bundled = {Path(source) for source in sources}
    sections = [_python(), *sorted(_packages(bundled)), *sorted(_system_libraries(bundled))]
    return "\n\n".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}\n" for title, text in sections)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> tuple[str, str]:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return f"Python {sys.version.split()[0]}", _read(Path(folder, "LICENSE.txt"))


def _packages(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    for package in metadata.distributions():
        paths = [Path(str(file.locate())) for file in package.files or ()]
        if not bundled.isdisjoint(paths):
            texts = [
                _read(path)
                for path in paths
                if path.name.upper().startswith(NOTICE_NAMES) and path.suffix not in (".py", ".pyc")
            ]
            fields = package.metadata
            stated = fields.get_all("License-Expression") or fields.get_all("License") or []
            yield f"{package.name} {package.version}", "\n\n".join(dict.fromkeys(texts or stated))


def _system_libraries(bundled: set[Path]) -> Iterator[tuple[str, str]]:
    """On Debian and Ubuntu, the copyright file of each package that a library was copied from."""
    patterns = [f"*/{path.parent.name}/{path.name}" for path in bundled if str(path).startswith(("/lib", "/usr/lib"))]
    if patterns and shutil.which("dpkg-query"):
        found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
        for package in {line.split(":")[0] for line in found.splitlines()}:
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _read(notice)
