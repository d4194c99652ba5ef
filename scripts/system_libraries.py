"""What Qt needs from a Linux system, which pip can't install."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys

# Qt's X11 plugin needs most of these, so a test that draws offscreen runs without them.
DEBIAN_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libzstd.so.1": "libzstd1",
}


def missing_libraries() -> list[str]:
    missing = []
    for library in DEBIAN_PACKAGES:
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(library)
    return missing


def install_command(libraries: list[str]) -> str | None:
    """The shell command that installs `libraries`, if this system's package manager is a known one."""
    if shutil.which("apt-get"):
        packages = shlex.join(DEBIAN_PACKAGES[library] for library in libraries)
        return f"apt-get update; apt-get install -y --no-install-recommends {packages}"
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):  # RPM finds a package by the library that it provides.
            return f"{manager} install -y " + " ".join(f'"{library}()(64bit)"' for library in libraries)
    return None


def provide() -> bool:
    """Install what is missing when run as root, or else say how to. Returns whether Qt now has all it needs."""
    if sys.platform != "linux":
        return True
    if importlib.util.find_spec("ensurepip") is None:  # Debian's Python comes without it.
        package = f"python3.{sys.version_info.minor}-venv"
        if not _as_root(f"apt-get update; apt-get install -y {package}", "Python can't make virtual environments."):
            sys.exit(1)
    if not (missing := missing_libraries()):
        return True
    if command := install_command(missing):
        return _as_root(command, "Qt needs system libraries that are missing.")
    print("Qt needs these libraries from your package manager:", *missing, file=sys.stderr)
    return False


def _as_root(command: str, reason: str) -> bool:
    print(reason, file=sys.stderr)
    if os.geteuid() == 0:
        unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        if subprocess.call(command, shell=True, env=unattended, stdout=sys.stderr) == 0:
            return True
    print(f"This command installs what is needed:\n\n    sudo sh -c {shlex.quote(command)}\n", file=sys.stderr)
    return False
