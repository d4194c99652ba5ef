"""Ridge's closed form: the formula, then three lines of matrices that work it out."""

from dataclasses import dataclass

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.views.closed_form import Cells, ClosedForm
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.canvas import Canvas, text_width
from regviz.ui.drawing.marks import Mark
from regviz.ui.drawing.panel import Panel
from regviz.ui.widgets.formula import formula_box, paint_formula

# Lengths are in ems of the type that the matrices are set in.
ROW, LINE_GAP, HEADING, SIGN, BRACKET = 1.35, 0.75, 2.5, 1.6, 0.3
FORMULA_SCALE, LARGEST_TYPE = 1.25, 1.5


@dataclass(frozen=True)
class Matrix:
    cells: Cells
    colour: str = "ink"
    diagonal: str = "ink"
    inverted: bool = False

    def column_width(self, canvas: Canvas) -> float:
        """In whole steps, so that the columns don't shiver as digits change."""
        widest = max(text_width(canvas.theme, cell) for row in self.cells for cell in row) / canvas.theme.size
        return max(float(np.ceil(widest / 2 + 0.3)) * 2, 4.4)

    def width(self, canvas: Canvas) -> float:
        return len(self.cells[0]) * self.column_width(canvas) + 3 * BRACKET + (1.1 if self.inverted else 0.3)

    def paint(self, canvas: Canvas, left: float, top: float, scale: float) -> None:
        em = scale * canvas.theme.size
        step, bottom = self.column_width(canvas) * em, top + ROW * em * len(self.cells)
        right = left + step * len(self.cells[0]) + 2 * BRACKET * em
        for x, hook in ((left, BRACKET * em), (right, -BRACKET * em)):
            canvas.stroke(np.array([[x + hook, top], [x, top], [x, bottom], [x + hook, bottom]]), "ink", 1.1)
        for i, row in enumerate(self.cells):
            for j, cell in enumerate(row):
                colour = self.diagonal if i == j else self.colour
                x, y = left + BRACKET * em + (j + 0.5) * step, top + (i + 0.5) * ROW * em
                canvas.text(x, y, cell, colour, 0.5, scale, bold=colour != "ink")
        if self.inverted:
            canvas.text(right + 0.15 * em, top + 0.25 * em, "−1", "ink", 0, 0.75 * scale)


@dataclass(eq=False)
class Working(Mark):
    """A typeset formula and the lines that follow from it, as large as fits, in the middle of the plot."""

    formula: str
    lines: list[list[Matrix]]

    def paint(self, canvas: Canvas) -> None:
        theme, rect = canvas.theme, canvas.rect
        box = formula_box(self.formula, FORMULA_SCALE)
        widths = [1.3 + SIGN + sum(matrix.width(canvas) for matrix in line) for line in self.lines]
        width, line_height = max(*widths, box.width() if box else 0), ROW * len(self.lines[0][0].cells)
        height = HEADING + len(self.lines) * (line_height + LINE_GAP)
        em = max(int(min(rect.width() / width, rect.height() / height, LARGEST_TYPE * theme.size)), 2)
        left, top = rect.center().x() - width * em / 2, rect.center().y() - height * em / 2
        ink = theme.colour("ink").name()
        paint_formula(canvas.painter, self.formula, left, top + 1.5 * em, FORMULA_SCALE * em, ink)
        for count, line in enumerate(self.lines):
            x, y = left + 1.3 * em, top + (HEADING + count * (line_height + LINE_GAP)) * em
            paint_formula(canvas.painter, "=", x, y + (line_height / 2 + 0.32) * em, FORMULA_SCALE * em, ink)
            x += SIGN * em
            for matrix in line:
                matrix.paint(canvas, x, y, em / theme.size)
                x += matrix.width(canvas) * em


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(movable=False)
        self.plot.set_axes(Axis(ticks=()), Axis(ticks=()))

    def draw(self, part: ClosedForm, frame: Frame) -> None:
        self.caption = part.caption
        right_side = Matrix(part.right_side)
        lines = [[Matrix(part.system, diagonal="ridge", inverted=True), right_side]]
        if part.inverse is not None:
            lines += [[Matrix(part.inverse), right_side], [Matrix(part.w, "ridge", "ridge")]]
        self.plot.marks = [Working(part.formula, lines)]
