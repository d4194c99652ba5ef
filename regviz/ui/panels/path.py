"""Path: a named line for each coefficient, the λ line, and the count of non-zeros on top."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.frame import Frame
from regviz.scene.model import survey
from regviz.scene.views.path import Lines, Path
from regviz.ui.drawing.axes import TICK_SCALE, Axis
from regviz.ui.drawing.canvas import Canvas, text_width
from regviz.ui.drawing.labels import EndNames
from regviz.ui.drawing.lambda_line import lambda_line, position_of
from regviz.ui.drawing.marks import Dots, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle
from regviz.ui.theme import FEATURE_COLOURS

AXIS_TITLES = {"share": "‖w‖₁ as a share of the unpenalised fit’s", "freedom": "degrees of freedom"}
NAMED = 20


@dataclass(eq=False)
class Counts(Mark):
    """The number of non-zeros, above the plot: one figure over each stretch that has room for it."""

    is_text = True

    lines: Lines

    def paint(self, canvas: Canvas) -> None:
        theme, rect, counts = canvas.theme, canvas.rect, self.lines.counts
        xs = np.clip(canvas.scale[0] * self.lines.positions + canvas.offset[0], rect.left(), rect.right())
        starts = np.flatnonzero(np.diff(counts, prepend=-1))
        ends = np.append(starts[1:] - 1, len(xs) - 1)
        y, reached = rect.top() - 0.65 * theme.size, rect.left() - 0.6 * theme.size
        canvas.text(rect.left() - 1.3 * theme.size, y, "non-zero", "quiet", 1, TICK_SCALE)
        for x, count in sorted(zip(((xs[starts] + xs[ends]) / 2).tolist(), counts[starts].tolist(), strict=True)):
            if x - text_width(theme, str(count), TICK_SCALE) / 2 > reached:
                reached = canvas.text(x, y, str(count), "quiet", 0.5, TICK_SCALE).right() + 0.7 * theme.size


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(movable=False)
        self.plot.view.setMouseEnabled(x=False, y=True)
        self._line_handles: tuple[Lines | None, list[Handle]] = None, []

    def draw(self, part: Path, frame: Frame) -> None:
        plot, theme, names = self.plot, self.theme, frame.model.names
        self.caption = part.caption
        on_lambda = part.axis == "lambda"
        widest = max(text_width(theme, names[j], 0.95, True) for j in survey(frame.model).prominent[:NAMED])
        gutter = min(max(widest, 3.8 * theme.size), 12 * theme.size, 0.24 * self.width()) + 1.4 * theme.size
        horizontal = Axis(frame.scene.symbol, log=True) if on_lambda else Axis(AXIS_TITLES[part.axis])
        plot.set_axes(horizontal, Axis("coefficient", opposite=True), left=gutter, top=1.1 * theme.size)
        # The lines fan out where the fit is freest. That end is on the left, by the names, on every axis.
        plot.view.invertX(not on_lambda)
        plot.set_range(part.x_range, part.y_range)
        plot.set_still((part.lines, part.comparison, frame.selected), partial(self._still, part, frame, gutter))

        custom = None if on_lambda else (part.position, part.lambda_at)
        line, handles = lambda_line(self, frame, part.x_range, part.y_range, custom)
        x = position_of(frame.lam, part.x_range) if on_lambda else part.position
        marks = [line[0]]
        for column, j in sorted(enumerate(part.lines.features.tolist()), key=lambda item: item[1] == frame.selected):
            colour, chosen = self._colour(part, j, frame), j == frame.selected
            if names[j] == self.hovered:
                marks.append(Line(part.lines.points[column], colour, 3))
            if chosen or (part.ranks[j] < len(FEATURE_COLOURS) and not part.zero[column]):
                point = np.array([x, part.fitted[column]])
                marks.append(Dots(point, colour, size=4.5 if chosen else 3, hollow=bool(part.zero[column])))
        plot.focus = np.array([[sum(part.x_range) / 2, end] for end in (part.fitted.min(), part.fitted.max())])
        plot.marks = [*marks, line[1]]
        plot.handles = [handles[0], *self._handles(part.lines, names), handles[1]]

    def _colour(self, part: Path, j: int, frame: Frame) -> str:
        rank = part.ranks[j]
        return "ink" if j == frame.selected and rank >= len(FEATURE_COLOURS) else self.theme.feature(rank)

    def _still(self, part: Path, frame: Frame, gutter: float) -> list[Mark]:
        lines, theme = part.lines, self.theme
        features = list(enumerate(lines.features.tolist()))
        features.sort(key=lambda item: item[1] != frame.selected)
        marks: list[Mark] = [Rule("rule", y=0)]
        if part.comparison is not None:
            for column, j in features:
                faint = theme.tint(self._colour(part, j, frame), 0.6)
                marks.append(Line(part.comparison.points[column], faint, 1.2 if len(features) <= 5 else 0, dashed=True))
        for column, j in reversed(features):
            width = 2.8 if j == frame.selected else 1.6 if part.ranks[j] < len(FEATURE_COLOURS) else 0
            marks.append(Line(lines.points[column], self._colour(part, j, frame), width))
        named = [
            (frame.model.names[j], lines.w[0, column], self._name_colour(part, j, frame), j == frame.selected)
            for column, j in features[:NAMED]
        ]
        return [*marks, EndNames(named, gutter), Counts(lines)]

    def _name_colour(self, part: Path, j: int, frame: Frame) -> str:
        grey = part.ranks[j] >= len(FEATURE_COLOURS) and j != frame.selected
        return "quiet" if grey else self._colour(part, j, frame)

    def _handles(self, lines: Lines, names: tuple[str, ...]) -> list[Handle]:
        if self._line_handles[0] is not lines:
            handles = [
                Handle(
                    lines.points[column],
                    partial(self._select, names[j]),
                    Qt.CursorShape.PointingHandCursor,
                    click_only=True,
                    hover=names[j],
                )
                for column, j in enumerate(lines.features.tolist())
            ]
            self._line_handles = lines, handles
        return self._line_handles[1]

    def _select(self, name: str, point: np.ndarray) -> None:
        self.set("selected", name)
