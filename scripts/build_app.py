"""Build the self-contained app for this system, and its archive, in dist/: python scripts/build_app.py"""

import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import environment
import system_libraries
from environment import ROOT

DIST = ROOT / "dist"
APP = DIST / ("regviz.app" if sys.platform == "darwin" else "regviz")


def archive_path() -> Path:
    version = runpy.run_path(str(ROOT / "regviz/__init__.py"))["__version__"]
    system, suffix = {"darwin": ("macos", "zip"), "win32": ("windows", "zip")}.get(sys.platform, ("linux", "tar.xz"))
    return DIST / f"regviz-{version}-{system}-{platform.machine().lower()}.{suffix}"


def pack(archive: Path) -> None:
    if sys.platform == "darwin":  # ditto keeps the links and signatures that an .app depends on.
        subprocess.run(["ditto", "-c", "-k", "--keepParent", APP, archive], check=True)
    elif sys.platform == "win32":
        shutil.make_archive(str(archive.with_suffix("")), "zip", DIST, APP.name)
    else:  # tarfile would compress on one core only.
        options = ["--owner=0", "--group=0", "--use-compress-program=xz -T0"]
        subprocess.run(["tar", *options, "-cf", archive, "-C", DIST, APP.name], check=True)


def main() -> None:
    # PyInstaller copies the X11 libraries from this system, and would silently leave out a missing one.
    if not system_libraries.provide():
        sys.exit(1)
    python = environment.prepare("app", "app")
    folders = ["--distpath", str(DIST), "--workpath", str(ROOT / ".build/app")]
    options = ["--noconfirm", "--clean", "--log-level", "WARN"]
    print("Building the app.", flush=True)
    subprocess.run([python, "-m", "PyInstaller", *options, *folders, ROOT / "scripts/regviz.spec"], check=True)
    archive = archive_path()
    print("Packing it.", flush=True)
    pack(archive)
    unpacked = sum(path.lstat().st_size for path in APP.rglob("*"))
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB to download, {unpacked / 1e6:.0f} MB unpacked.")


if __name__ == "__main__":
    main()
