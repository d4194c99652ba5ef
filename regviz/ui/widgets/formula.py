"""Typeset mathematics, for painters and as a widget."""

from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from regviz.scene.typeset import FONT_SIZE, INK, typeset
from regviz.ui.theme import Theme


@lru_cache(maxsize=256)
def _renderer(latex: str, colour: str) -> QSvgRenderer | None:
    svg = typeset(latex)
    if svg is None:
        return None
    # With no stroke at all, Qt outlines each glyph in a PDF or an SVG.
    svg = svg.replace("<path ", f'<path stroke="{INK}" stroke-opacity="0" stroke-width="0.001" ')
    return QSvgRenderer(QByteArray(svg.replace(f'"{INK}"', f'"{colour}"').encode()))


def formula_box(latex: str, size: float) -> QRectF | None:
    """The formula's extent around the start of its baseline, or None if `latex` isn't a formula."""
    renderer = _renderer(latex, INK)
    if renderer is None:
        return None
    box, scale = renderer.viewBoxF(), size / FONT_SIZE
    return QRectF(0, box.y() * scale, box.width() * scale, box.height() * scale)


def paint_formula(painter: QPainter, latex: str, x: float, baseline: float, size: float, colour: str) -> None:
    """`colour` is "#rrggbb"."""
    renderer, box = _renderer(latex, colour), formula_box(latex, size)
    if renderer is not None and box is not None:
        renderer.render(painter, box.translated(x, baseline))


class Formula(QWidget):
    """It shrinks to fit, and so never moves its neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.theme = Theme()
        self._latex = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.updateGeometry()
        self.update()

    def set_latex(self, latex: str) -> None:
        if latex != self._latex:
            self._latex = latex
            self.setAccessibleName(latex)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(10 * self.theme.size, round(1.9 * self.theme.size))

    def paintEvent(self, event: QPaintEvent) -> None:
        size = 1.3 * self.theme.size
        if self._latex and (box := formula_box(self._latex, size)):
            with QPainter(self) as painter:
                size *= min(1, self.width() / box.width())
                paint_formula(painter, self._latex, 0, 1.3 * self.theme.size, size, self.theme.colour("ink").name())
