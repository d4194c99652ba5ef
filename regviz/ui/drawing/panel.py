"""What every plot view is built on: a title, some plots side by side, and a sentence beneath."""

from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from regviz.scene.frame import Frame, Unavailable
from regviz.ui.drawing.canvas import Canvas, text_width
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.plot import Plot
from regviz.ui.drawing.pointer import PointerView
from regviz.ui.theme import Theme

WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
TITLE_HEIGHT = 2.2
MAX_CAPTION_LINES = 4


class Panel(PointerView):
    """A subclass adds its plots and fills them in `draw`. It edits the Scene only by emitting `changed`."""

    changed = Signal(object)
    """A dict of the Scene's fields (dotted ones too) and their new values."""

    def __init__(self) -> None:
        super().__init__()
        self.plots: list[Plot] = []
        self.title = ""
        self.caption = ""
        self.frame: Frame | None = None
        self.part: Any = None
        self.tools: QWidget | None = None
        """Controls at the right of the title. They are not part of an exported figure."""
        self.texts: list[tuple[str, QRectF]] = []
        """Every text in the last paint, and where."""
        self._waiting = ""
        self._backdrop: tuple[object, QPixmap, list[Canvas]] | None = None
        self._caption_lines = 1
        self.setMinimumSize(200, 130)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)

    def add_plot(self, equal: bool = False, movable: bool = True) -> Plot:
        plot = Plot(equal, movable)
        self.plots.append(plot)
        self.scene().addItem(plot.view)
        plot.view.sigRangeChangedManually.connect(self.repaint_soon)
        return plot

    def draw(self, part: Any, frame: Frame) -> None:
        raise NotImplementedError

    def cells(self, area: QRectF, count: int) -> list[QRectF]:
        """Where the visible plots go: in a row, or in a column where the panel is tall."""
        gap = self.theme.size
        if area.width() >= 0.9 * area.height():
            step = (area.width() + gap) / count
            return [QRectF(area.x() + k * step, area.y(), step - gap, area.height()) for k in range(count)]
        step = (area.height() + gap / 2) / count
        return [QRectF(area.x(), area.y() + k * step, area.width(), step - gap / 2) for k in range(count)]

    def shows(self, layer: str) -> bool:
        return self.frame is None or layer not in self.frame.scene.hidden

    def set(self, field: str, value: Any) -> None:
        self.changed.emit({field: value})

    def show_frame(self, frame: Frame, part: Any, waiting: str = "") -> None:
        """`part` is None while it is still being solved; the last one stays up meanwhile."""
        self._waiting = waiting
        if self.frame is not None and frame.model.names is not self.frame.model.names:
            self._caption_lines, self._hovered = 1, None
        if self._dragged and self.frame is not None and not frame.scene.is_about_the_same_as(self.frame.scene):
            self._let_go()
        if part is not None:
            self.frame, self.part = frame, part
        self._redraw()

    def set_theme(self, theme: Theme) -> None:
        self.theme, self._caption_lines = theme, 1
        self._redraw()

    def _redraw(self) -> None:
        if self._drawable and self.frame is not None:
            self.draw(self.part, self.frame)
        elif self.tools is not None:
            self.tools.hide()
        self.setAccessibleDescription(self.part.reason if isinstance(self.part, Unavailable) else self.caption)
        self.repaint_soon()

    def refit(self) -> None:
        for plot in self.plots:
            plot.refit()
        self.repaint_soon()

    @property
    def _drawable(self) -> bool:
        return self.part is not None and not isinstance(self.part, Unavailable)

    @property
    def _shown_plots(self) -> list[Plot]:
        return [plot for plot in self.plots if plot.visible] if self._drawable else []

    def paintEvent(self, event: QPaintEvent) -> None:
        """Only the moving marks are painted afresh; thick smooth lines are most of a frame's cost."""
        self._fit_caption()
        hidden = self.frame.scene.hidden if self.frame else None
        ratio = self.devicePixelRatioF()
        key = self.size(), ratio, self.theme, hidden, self._caption_lines, self._shown_plots, self._dragged is None
        if self._backdrop is None or self._backdrop[0] != key or any(plot.stale for plot in self._shown_plots):
            reusable = self._backdrop is not None and self._backdrop[1].size() == self.size() * ratio
            pixmap = self._backdrop[1] if self._backdrop and reusable else QPixmap(self.size() * ratio)
            pixmap.setDevicePixelRatio(ratio)
            with QPainter(pixmap) as painter:
                self._backdrop = key, pixmap, self._paint_still(painter, False)
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._backdrop[1])
            self._paint_moving(painter, False, self._backdrop[2])

    def paint_figure(self, painter: QPainter) -> None:
        self._fit_caption()
        self._paint_moving(painter, True, self._paint_still(painter, True))

    def _own_canvas(self, painter: QPainter, vector: bool) -> Canvas:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        return Canvas(painter, self.theme, QRectF(self.rect()), np.ones(2), np.zeros(2), vector)

    def _area(self) -> QRectF:
        em = self.theme.size
        return QRectF(self.rect()).adjusted(0.9 * em, TITLE_HEIGHT * em, -0.9 * em, -0.4 * em)

    def _fit_caption(self) -> None:
        """The room for the caption grows but doesn't shrink, so that the plots hold still as its words change."""
        width = self._area().width()
        if text_width(self.theme, self.caption) > width * (
            1 if self._caption_lines == 1 else self._caption_lines - 0.7
        ):
            metrics = QFontMetricsF(self.theme.font())
            height = metrics.boundingRect(QRectF(0, 0, width, 1e4), WRAPPED, self.caption).height()
            self._caption_lines = min(
                max(self._caption_lines, round(height / metrics.lineSpacing())), MAX_CAPTION_LINES
            )

    def _caption_box(self) -> QRectF:
        box = self._area()
        lines = self._caption_lines if self.shows("captions") else 0
        box.setTop(box.bottom() - 1.25 * self.theme.size * lines - 2)
        return box

    def _paint_still(self, painter: QPainter, vector: bool) -> list[Canvas]:
        theme, own = self.theme, self._own_canvas(painter, vector)
        painter.fillRect(self.rect(), theme.colour("paper"))
        area = self._area()
        title = own.text(area.left(), 1.15 * theme.size, self.title, "ink", 0, 1.08, True)
        if not vector and not theme.presenting:
            arrow = np.array([[0.45, -0.05], [0.72, 0.22], [0.99, -0.05]]) * theme.size
            own.stroke(np.add(arrow, (title.right(), title.center().y())), "quiet", 1.1)
        area.setBottom(self._caption_box().top() - 0.3 * theme.size)
        canvases, plots = [own], self._shown_plots
        for plot in self.plots:
            plot.view.setVisible(plot in plots)
        for plot, cell in zip(plots, self.cells(area, len(plots)) if plots else [], strict=True):
            plot.arrange(cell, theme, hold=self._dragged is not None)
            canvases.append(plot.canvas(painter, theme, vector))
            plot.paint_still(canvases[-1], self.shows("labels"))
            plot.stale = vector
        return canvases

    def _paint_moving(self, painter: QPainter, vector: bool, still: list[Canvas]) -> None:
        theme, own = self.theme, self._own_canvas(painter, vector)
        self.texts = [text for canvas in still for text in canvas.texts]
        for plot, under in zip(self._shown_plots, still[1:], strict=True):
            canvas = plot.canvas(painter, theme, vector)
            canvas.taken, canvas.curves = list(under.taken), list(under.curves)
            plot.paint_moving(canvas, self.shows("labels"))
            if self._hovered and self._hovered[0] is plot and not vector:
                Label(self._hovered[1].hover, self._hovered[2], bold=True, gap=8).paint(canvas)
            self.texts += canvas.texts
        lost = any(plot.has_lost_focus for plot in self._shown_plots)
        notice = self._waiting or ("off the plot: press F" if lost else "")
        if notice and not vector:
            own.text(still[0].texts[0][1].right() + 1.6 * theme.size, 1.15 * theme.size, notice, "alert")
        painter.setFont(theme.font())
        if isinstance(self.part, Unavailable):
            painter.setPen(theme.colour("quiet"))
            flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignCenter
            own.texts.append((self.part.reason, painter.drawText(self._area(), flags, self.part.reason)))
        elif self.caption and self.shows("captions"):
            painter.setPen(theme.colour("ink"))
            own.texts.append((self.caption, painter.drawText(self._caption_box(), WRAPPED, self.caption)))
        self.texts += own.texts

    def resizeEvent(self, event: QEvent | None) -> None:
        super().resizeEvent(event)
        self._caption_lines = 1
        if getattr(self, "frame", None):  # pyqtgraph resizes the view before this class has set itself up.
            self._redraw()
            self.place_tools()

    def place_tools(self) -> None:
        if tools := self.tools:
            em = self.theme.size
            room = self.width() - text_width(self.theme, self.title, 1.08, True) - 3.5 * em
            width = int(min(tools.sizeHint().width(), room))
            tools.setGeometry(int(self.width() - width - 0.9 * em), int(0.2 * em), width, int(1.9 * em))

    def _over_title(self, position: QPointF) -> bool:
        em = self.theme.size
        return position.y() < 2 * em and position.x() < text_width(self.theme, self.title, 1.08, True) + 2.5 * em
