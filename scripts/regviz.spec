"""PyInstaller's recipe for all three systems. build_app.py runs it."""

import hashlib
import re
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files
from PyInstaller.utils.hooks.qt import pyside6_library_info as qt

sys.path.insert(0, CONF["specpath"])

from app_licences import notices
from environment import ROOT
from regviz import __version__
from regviz.cli.install_shortcut import ICON, MAC_DOCUMENT_TYPES, MAC_IDENTIFIER

# Views, panels and commands are imported by name, which PyInstaller can't follow.
modules = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path.read_bytes()
    for path in sorted((ROOT / "regviz").rglob("*.py"))
}
# numba caches a function only by the real path of its source, and takes the cache for fresh while the executable is
# unchanged. So the kernels ship as source, and their digest goes into the executable.
kernels = {name: source for name, source in modules.items() if b"@kernel" in source}
options = [(f"X regviz_kernels={hashlib.sha256(b''.join(kernels.values())).hexdigest()}", None, "OPTION")]

UNUSED_MODULES = [
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtUiTools", "pyqtgraph.opengl", "pyqtgraph.examples"),
    *("PIL._avif", "PIL._webp", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk", "PIL.ImageTk"),
    *("scipy.stats", "scipy.signal", "scipy.io", "scipy.ndimage", "scipy.integrate", "scipy.interpolate"),
    *("numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool"),
    *("tkinter", "setuptools", "pkg_resources", "sqlite3", "readline", "curses", "ssl", "_ssl", "_hashlib"),
]
for name in UNUSED_MODULES:
    if any(re.search(rf"(from|import) {name}\b".encode(), source) for source in modules.values()):
        sys.exit(f"regviz imports {name}; take it off UNUSED_MODULES in scripts/regviz.spec.")
QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)|platformthemes/libqxdg|platforminputcontexts/lib(compose|ibus)"
    r"|wayland-(decoration|shell)|iconengines|imageformats/(lib)?q(gif|svg)"
)


def use_only_needed_qt_plugins():
    """Filtered before the analysis, so that the libraries behind the other plugins (GTK, QML) stay out too."""
    collect = qt.collect_plugins
    qt.collect_plugins = lambda kind: [entry for entry in collect(kind) if QT_PLUGINS.search(Path(entry[0]).as_posix())]


use_only_needed_qt_plugins()
# The fonts and tables that formulas are set with.
typesetting = [
    *collect_data_files("latex2mathml"),
    *collect_data_files("ziamath.fonts", include_py_files=True),
    *collect_data_files("ziafont.fonts", include_py_files=True),
]
analysis = Analysis(
    [str(ROOT / "scripts/app_entry.py")],
    pathex=[str(ROOT)],
    # numba reaches BLAS through SciPy, without an import statement.
    hiddenimports=[*modules, "scipy.linalg.cython_blas", "scipy.linalg.cython_lapack"],
    excludes=[*UNUSED_MODULES, "regviz.resources", "regviz.docs"],
    module_collection_mode=dict.fromkeys(kernels, "py"),
    datas=[(str(ROOT / "resources"), "regviz/resources"), (str(ROOT / "docs"), "regviz/docs"), *typesetting],
)
datas = [entry for entry in analysis.datas if {"translations", "__pycache__"}.isdisjoint(Path(entry[0]).parts)]

licences = Path(CONF["workpath"], "Bundled libraries.txt")
licences.write_text(notices(entry[1] for entry in analysis.pure + analysis.binaries), encoding="utf-8")
datas.append((f"regviz/resources/licenses/{licences.name}", str(licences), "DATA"))

archive = PYZ(analysis.pure)
# A windowed program can't print to a Windows console, so Windows gets a second one that can.
consoles = {"regviz": False, "regviz-cli": True} if sys.platform == "win32" else {"regviz": False}
icon = None if sys.platform == "linux" else str(ICON)
programs = [
    EXE(archive, analysis.scripts, options, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, analysis.binaries, datas, name="regviz", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="regviz.app",
        icon=icon,
        version=__version__,
        bundle_identifier=MAC_IDENTIFIER,
        info_plist={"CFBundleDocumentTypes": MAC_DOCUMENT_TYPES, "NSPrincipalClass": "NSApplication"},
    )
