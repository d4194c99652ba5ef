"""A few sentences with typeset formulas among the words. No text is ever read as markup."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from regviz.scene.typeset import FORMULA
from regviz.ui.drawing.canvas import text_width
from regviz.ui.theme import Theme
from regviz.ui.widgets.formula import formula_box, paint_formula

PIECES = re.compile(FORMULA.pattern + r"|(?P<gap>[^\S\n]+)|\n|[^\s$]+|\$")
TYPE_SCALE = 1.12
MATH_SCALE = 1.14
LEADING = 1.42


@dataclass(frozen=True)
class Piece:
    text: str
    colour: str
    is_formula: bool
    x: float
    line: int


class Prose(QWidget):
    """Paragraphs are (text, colour). It takes the height that they need."""

    def __init__(self) -> None:
        super().__init__()
        self.theme = Theme()
        self.pieces: list[Piece] = []
        self._paragraphs: list[tuple[str, str]] = []

    def show_text(self, paragraphs: list[tuple[str, str]], theme: Theme) -> None:
        self._paragraphs, self.theme = paragraphs, theme
        self.setAccessibleName(" ".join(text for text, _ in paragraphs))
        self._lay_out()

    def resizeEvent(self, event: QEvent) -> None:
        self._lay_out()

    @property
    def _size(self) -> int:
        return round(TYPE_SCALE * self.theme.size)

    def _words(self, text: str) -> list[list[tuple[str, bool, float]]]:
        """Runs that may not be broken, such as a formula and its comma. An empty run is a new line."""
        words: list[list[tuple[str, bool, float]]] = []
        joined = False
        for match in PIECES.finditer(text):
            if match["gap"] or match[0] == "\n":
                words += [[]] if match[0] == "\n" else []
                joined = False
                continue
            box = formula_box(match["latex"], MATH_SCALE * self._size) if match["latex"] else None
            piece = (
                (match["latex"], True, box.width())
                if box
                else (match[0], False, text_width(self.theme, match[0], TYPE_SCALE))
            )
            if joined:
                words[-1].append(piece)
            else:
                words.append([piece])
            joined = True
        return words

    def _lay_out(self) -> None:
        self.pieces, line = [], -1
        for paragraph, colour in self._paragraphs:
            x, line = 0.0, line + 1
            for word in self._words(paragraph):
                if not word or (x and x + sum(width for *_, width in word) > self.width()):
                    x, line = 0.0, line + 1
                for text, is_formula, width in word:
                    self.pieces.append(Piece(text, colour, is_formula, x, line))
                    x += width
                x += 0.3 * self._size if word else 0
        self.setFixedHeight(round((line + 1.2) * LEADING * self._size))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(self.theme.font(TYPE_SCALE))
            for piece in self.pieces:
                baseline, colour = (piece.line * LEADING + 1.2) * self._size, self.theme.colour(piece.colour)
                if piece.is_formula:
                    paint_formula(painter, piece.text, piece.x, baseline, MATH_SCALE * self._size, colour.name())
                else:
                    painter.setPen(colour)
                    painter.drawText(QPointF(piece.x, baseline), piece.text)
