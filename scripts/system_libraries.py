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


def install_command(libraries: list[str], needs_venv: bool) -> str | None:
    """The shell command that installs what is missing, if this system's package manager is a known one."""
    if shutil.which("apt-get"):
        packages = [DEBIAN_PACKAGES[library] for library in libraries]
        packages += [f"python3.{sys.version_info.minor}-venv"] if needs_venv else []
        return f"apt-get update; apt-get install -y --no-install-recommends {shlex.join(packages)}"
    for manager in ("dnf", "zypper"):
        if libraries and shutil.which(manager):  # RPM finds a package by the library that it provides.
            return f"{manager} install -y " + " ".join(f'"{library}()(64bit)"' for library in libraries)
    return None


def provide() -> bool:
    """Install what is missing when run as root, or else say how to. Returns whether Qt now has all it needs.

    It exits if Python is left unable to make a virtual environment, as Debian's is at first.
    """
    if sys.platform != "linux":
        return True
    libraries, needs_venv = missing_libraries(), importlib.util.find_spec("ensurepip") is None
    if not libraries and not needs_venv:
        return True
    print("This system lacks", ", ".join(libraries + ["Python's venv"] * needs_venv) + ".", file=sys.stderr)
    if command := install_command(libraries, needs_venv):
        unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        if os.geteuid() == 0 and subprocess.call(command, shell=True, env=unattended, stdout=sys.stderr) == 0:
            return True
        print(f"This command installs what is missing:\n\n    sudo sh -c {shlex.quote(command)}\n", file=sys.stderr)
    if needs_venv:
        sys.exit(1)
    return False
