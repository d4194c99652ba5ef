"""`regviz install-shortcut`: a menu entry with an icon, which also opens `.regviz` files. For the current user only."""

import argparse
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from importlib.resources import files
from pathlib import Path

import platformdirs
from PIL import Image

from regviz.errors import InputError

ICON = Path(str(files("regviz.resources") / "icon.png"))
SUMMARY = "See how regularization works"
MIME_TYPE = "application/x-regviz"
MIME_INFO = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>regviz file</comment>
    <sub-class-of type="application/json"/>
    <icon name="regviz"/>
    <glob pattern="*.regviz"/>
  </mime-type>
</mime-info>
"""
MAC_IDENTIFIER = "org.regviz.regviz"
MAC_DOCUMENT_TYPES = [
    {"CFBundleTypeName": name, "CFBundleTypeExtensions": suffixes, "CFBundleTypeRole": role, "LSHandlerRank": rank}
    for name, suffixes, role, rank in (
        ("regviz file", ["regviz"], "Editor", "Owner"),
        ("Table", ["csv", "tsv", "txt", "data", "dat", "xlsx", "parquet"], "Viewer", "Alternate"),
    )
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Run it again after moving regviz. It needs no administrator's rights."


def run(arguments: argparse.Namespace) -> None:
    install = {"win32": install_on_windows, "darwin": install_on_macos}.get(sys.platform, install_on_linux)
    try:
        print(f"Added {install(window_program())}")
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(f"The shortcut could not be added: {error}") from None


def window_program() -> Path:
    """The program of this installation that opens the window and no console."""
    if getattr(sys, "frozen", False):
        return Path(sys.executable).with_stem("regviz")
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    for scheme in schemes:
        program = Path(sysconfig.get_path("scripts", scheme), "regviz-app.exe" if os.name == "nt" else "regviz-app")
        if program.exists():
            return program
    raise InputError("The regviz-app program is missing; install regviz with pip first.")


def desktop_entry(program: Path, icon: Path) -> str:
    """The entry's values are unescaped once as strings, and Exec once more as a command line."""

    def value(text: object) -> str:
        return str(text).replace("\\", "\\\\").replace("\n", "\\n")

    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("%", "%%")
    # GLib looks for the program before it turns %% into %, and hides an entry whose program it can't find.
    command = f'env "{quoted}"' if "%" in quoted else f'"{quoted}"'
    return f"""[Desktop Entry]
Type=Application
Name=regviz
Comment={SUMMARY}
Exec={value(command)} %f
Icon={value(icon)}
Terminal=false
Categories=Education;Math;
Keywords=lasso;ridge;regression;statistics;
MimeType={MIME_TYPE};
StartupWMClass=regviz
"""


def install_on_linux(program: Path) -> Path:
    share = platformdirs.user_data_path()
    entry, icon = share / "applications/regviz.desktop", share / "icons/hicolor/512x512/apps/regviz.png"
    contents = {
        icon: ICON.read_bytes(),
        share / "mime/packages/regviz.xml": MIME_INFO.encode(),
        entry: desktop_entry(program, icon).encode(),
    }
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    for tool, folder in (("update-mime-database", share / "mime"), ("update-desktop-database", entry.parent)):
        if shutil.which(tool):
            subprocess.run([tool, folder], check=True, capture_output=True)
        else:
            print(f"{tool} is not installed, so a double click may not open .regviz files.", file=sys.stderr)
    return entry


def install_on_windows(program: Path) -> Path:
    icon = platformdirs.user_data_path("regviz", appauthor=False, ensure_exists=True) / "regviz.ico"
    with Image.open(ICON) as image:
        image.save(icon)
    link = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/regviz.lnk")
    # The paths travel in the environment, where PowerShell can't mistake them for code.
    script = (
        "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); $link.TargetPath = $env:PROGRAM; "
        "$link.IconLocation = $env:ICON; $link.WorkingDirectory = $env:USERPROFILE; $link.Save()"
    )
    paths = {"LINK": str(link), "PROGRAM": str(program), "ICON": f"{icon},0"}
    subprocess.run(
        ["powershell", "-NoProfile", "-NonInteractive", "-Command", script], env=os.environ | paths, check=True
    )
    classes = {
        ".regviz": "regviz.file",
        "regviz.file": "regviz file",
        r"regviz.file\DefaultIcon": str(icon),
        r"regviz.file\shell\open\command": f'"{program}" "%1"',
    }
    if sys.platform == "win32":
        import ctypes
        import winreg

        for key, value in classes.items():
            winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}", winreg.REG_SZ, value)
        ctypes.windll.shell32.SHChangeNotify(0x08000000, 0, None, None)  # SHCNE_ASSOCCHANGED
    return link


def install_on_macos(program: Path) -> Path:
    """An AppleScript droplet, since Finder hands files to an app as events, which a shell script can't receive."""
    if getattr(sys, "frozen", False):
        raise InputError("regviz.app is its own shortcut: drag it to the Applications folder.")
    app = Path.home() / "Applications/regviz shortcut.app"
    command = shlex.quote(str(program)).replace("\\", "\\\\").replace('"', '\\"')
    script = f"""on run
    do shell script "{command} >/dev/null 2>&1 &"
end run
on open dropped
    do shell script "{command} " & quoted form of POSIX path of (item 1 of dropped) & " >/dev/null 2>&1 &"
end open"""
    app.parent.mkdir(exist_ok=True)
    subprocess.run(["osacompile", "-o", app, "-e", script], check=True)
    with Image.open(ICON) as image:
        image.save(app / "Contents/Resources/regviz.icns")
    plist = app / "Contents/Info.plist"
    info = plistlib.loads(plist.read_bytes()) | {
        "CFBundleIdentifier": f"{MAC_IDENTIFIER}.shortcut",
        "CFBundleIconFile": "regviz.icns",
        "CFBundleDocumentTypes": MAC_DOCUMENT_TYPES,
    }
    info.pop("CFBundleIconName", None)  # It names the stock icon, and would win.
    plist.write_bytes(plistlib.dumps(info))
    subprocess.run(["codesign", "--force", "--sign", "-", app], check=True)
    return app
