"""Where the built app starts. One program serves both the command line and the icon."""

import os
import stat
import sys

import platformdirs

from regviz import apart, cli
from regviz.cli import window


def opens_file_from_icon(arguments: list[str]) -> bool:
    """A desktop passes one file, and gives the program neither a terminal nor a pipe to complain to."""
    if len(arguments) != 1 or arguments[0] in cli.COMMANDS or arguments[0].startswith("-"):
        return False
    return sys.stderr is None or not (sys.stderr.isatty() or stat.S_ISFIFO(os.fstat(sys.stderr.fileno()).st_mode))


if __name__ == "__main__":
    if sys.argv[1:] == apart.ARGUMENTS:
        apart.serve()
        sys.exit()
    # The app's own folder may be read-only, and on macOS a write there would break its signature.
    os.environ.setdefault("NUMBA_CACHE_DIR", platformdirs.user_cache_dir("regviz", appauthor=False))
    if sys.platform == "linux":  # The programs that regviz starts, such as a browser, need the system's libraries.
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    sys.exit(window.main() if opens_file_from_icon(sys.argv[1:]) else cli.main())
