"""Colours, type and line weights."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette

# Light, then dark. The penalties' colours are Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = {
    "paper": ("#ffffff", "#16181d"),
    "chrome": ("#f4f5f7", "#1f2229"),
    "ink": ("#1d2129", "#e9ebef"),
    "quiet": ("#636b78", "#a0a7b4"),
    "rule": ("#d3d7de", "#3a3f4a"),
    "loss": ("#56627a", "#9fb0d0"),
    "lasso": ("#d55e00", "#ff9147"),
    "ridge": ("#0072b2", "#56b4e9"),
    "other": ("#008a63", "#2fd0a0"),
    "alert": ("#a8410b", "#ffb86b"),
}
FEATURE_COLOURS = (
    ("#7444b8", "#b796f0"),
    ("#a87800", "#e6bd4a"),
    ("#c93c86", "#f288bd"),
    ("#1c8c99", "#5fd0dc"),
    ("#6b841a", "#b2cf5a"),
    ("#8a5240", "#cf9c88"),
    ("#3949b5", "#8f9cf5"),
    ("#9e2440", "#f2788f"),
    ("#3f6b62", "#8fbdb3"),
    ("#b36bc9", "#e0b3ee"),
)
SHAPES = {"lasso": "diamond", "ridge": "circle", "other": "square"}


@dataclass(frozen=True)
class Theme:
    """`size` is the type size in pixels. Colours are named, as in `COLOURS`, or given as "#rrggbb"."""

    dark: bool = False
    size: int = 13
    presenting: bool = False

    @classmethod
    def fitting(cls, width: int, height: int, dark: bool = False, presenting: bool = False) -> "Theme":
        growth = min(max(min(width / 1280, height / 720), 0.9), 3) ** (0.9 if presenting else 0.7)
        return cls(dark, round((17 if presenting else 13) * growth), presenting)

    @property
    def weight(self) -> float:
        """What line widths and marker sizes are multiplied by."""
        return self.size / 13 * (1.15 if self.presenting else 1)

    def colour(self, name: str) -> QColor:
        return _colour(name, self.dark)

    def tint(self, name: str, strength: float) -> str:
        """A colour faded towards the paper. It is opaque, so the joints of a line don't show."""
        return _tint(name, strength, self.dark)

    def feature(self, rank: int) -> str:
        """The colour of the data's rank-th largest feature; grey beyond the palette."""
        return FEATURE_COLOURS[rank][self.dark] if rank < len(FEATURE_COLOURS) else self.tint("quiet", 0.6)

    def font(self, scale: float = 1.0, bold: bool = False) -> QFont:
        return font_of(round(self.size * scale), bold)

    def palette(self) -> QPalette:
        palette = QPalette(self.colour("chrome"), self.colour("chrome"))
        role = QPalette.ColorRole
        for name, roles in {
            "paper": (role.Base, role.ToolTipBase, role.HighlightedText),
            "chrome": (role.AlternateBase,),
            "ink": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
            "quiet": (role.PlaceholderText,),
            "rule": (role.Mid,),
            "loss": (role.Highlight, role.Accent),
            "ridge": (role.Link,),
            "alert": (role.BrightText,),
        }.items():
            for each in roles:
                palette.setColor(each, self.colour(name))
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, self.colour(self.tint("quiet", 0.6)))
        return palette


@lru_cache(maxsize=1024)
def _colour(name: str, dark: bool) -> QColor:
    return QColor(COLOURS[name][dark] if name in COLOURS else name)


@lru_cache(maxsize=1024)
def _tint(name: str, strength: float, dark: bool) -> str:
    full, paper = _colour(name, dark).rgb().to_bytes(4)[1:], _colour("paper", dark).rgb().to_bytes(4)[1:]
    return "#" + bytes(round(b + strength * (a - b)) for a, b in zip(full, paper, strict=True)).hex()


@cache
def _install_typeface() -> None:
    # Bundled, so that λ, ′ and subscripts exist, and a lesson is laid out alike, on every machine.
    for weight in ("Regular", "SemiBold"):
        QFontDatabase.addApplicationFontFromData((files("regviz.resources") / f"fonts/Inter-{weight}.otf").read_bytes())


@cache
def font_of(pixels: int, bold: bool = False) -> QFont:
    _install_typeface()
    font = QFont("Inter")
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font
