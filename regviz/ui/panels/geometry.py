"""Geometry: shaded contours, the balls, and the solutions where they touch."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from regviz.engine.penalties import Penalty
from regviz.scene.frame import Frame
from regviz.scene.sources import Sandbox
from regviz.scene.views.geometry import Geometry, Landscape, Pane, Touch
from regviz.scene.words import number
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Entry, Key, Label
from regviz.ui.drawing.marks import Cloud, Dots, Fill, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle, Plot
from regviz.ui.theme import SHAPES, Theme
from regviz.ui.widgets.pair_chooser import PairChooser

BALL_NAMES = {"lasso": "L1", "ridge": "L2"}


def landscape_marks(landscape: Landscape, theme: Theme) -> list[Mark]:
    """The loss, shaded more deeply towards its minimum."""
    marks: list[Mark] = []
    for level, ring in reversed(list(enumerate(landscape.rings))):
        depth = 0.21 * 0.72**level
        marks.append(Fill(ring, theme.tint("loss", depth), outline=theme.tint("loss", depth + 0.13)))
    if landscape.valley is not None:
        marks.append(Line(landscape.valley, "loss", 0, dashed=True))
    return marks


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.add_plot(equal=True)
        self.add_plot(equal=True)
        self._first_drawn: dict[Plot, tuple[Landscape, Penalty]] = {}
        self.tools = self.chooser = PairChooser(self)
        self.chooser.changed.connect(self.changed)

    def draw(self, part: Geometry, frame: Frame) -> None:
        if self.chooser.show_pair(frame, part.names, not self.theme.presenting):
            self.place_tools()
        self.caption = part.caption
        self.plots[1].visible = len(part.panes) > 1
        for plot, pane in zip(self.plots, part.panes, strict=False):
            plot.set_axes(Axis(part.names[0]), Axis(part.names[1]))
            plot.set_range(*map(tuple, part.box.T))
            self._draw_pane(plot, pane, part, frame)

    def _draw_pane(self, plot: Plot, pane: Pane, part: Geometry, frame: Frame) -> None:
        # The current penalty goes on top, and the references thin out when it is a third one.
        touches = [touch for touch in reversed(pane.touches) if self.shows(touch.role)]
        thin = any(touch.role == "other" for touch in touches)
        # A slice moves with λ and a third penalty's trail with p. The rest is painted once.
        moving = part.sliced and self._may_move(plot, pane.landscape, frame)
        steady = [] if moving else [touch for touch in touches if touch.role != "other"]
        steady.sort(key=lambda touch: touch.role)
        ground = partial(self._ground, pane.landscape)
        key = None if moving else (pane.landscape, *(touch.trail for touch in steady))
        plot.set_still(key, lambda: [] if moving else ground() + self._trails(steady))
        marks = (ground() if moving else []) + self._trails([touch for touch in touches if touch not in steady])
        for touch in touches:
            marks += self._ball_and_contour(touch, 1.0 if touch.current else 0.55 if thin else 0.85)
        centre = pane.landscape.centre
        if centre is not None and self.shows("contours"):
            marks.append(Dots(centre, "quiet" if part.sliced else "ink", size=4, hollow=True))
        if self.shows("solutions"):
            marks += [Dots(touch.point, touch.role, SHAPES[touch.role], 6 if touch.current else 5) for touch in touches]
            marks.append(Key([self._entry(touch, frame, part) for touch in reversed(touches)], "NW NE SE"))
        plot.marks = marks + self._labels(pane, touches, part, frame)
        plot.focus = pane.touches[0].point
        plot.handles = self._handles(touches, frame)

    def _may_move(self, plot: Plot, landscape: Landscape, frame: Frame) -> bool:
        """A slice that has outlasted a change of penalty, as ridge's does in a drag of p, is taken to stay."""
        first, penalty = self._first_drawn.get(plot, (None, None))
        if landscape is not first:
            self._first_drawn[plot] = landscape, frame.scene.penalty
        return landscape is not first or penalty == frame.scene.penalty

    def _ground(self, landscape: Landscape) -> list[Mark]:
        marks = landscape_marks(landscape, self.theme) if self.shows("contours") else []
        return [*marks, Rule(self.theme.tint("quiet", 0.75), x=0, y=0)]

    def _trails(self, touches: list[Touch]) -> list[Mark]:
        marks: list[Mark] = []
        for touch in touches:
            if touch.trail is not None and self.shows("trails"):
                faint = self.theme.tint(touch.role, 0.62)
                marks.append(Line(touch.trail.line, faint, 1.2))
                if len(touch.trail.leaps):
                    marks += [Line(touch.trail.leaps, faint, 0, dashed=True), Cloud(touch.trail.leaps, faint, 2, 1)]
        return marks

    def _ball_and_contour(self, touch: Touch, weight: float) -> list[Mark]:
        marks: list[Mark] = []
        if self.shows("balls"):
            if weight > 0.6:
                marks.append(Fill(touch.ball, touch.role, 0.13 if touch.current else 0.06))
            marks.append(Line(touch.ball, touch.role, 2.3 * weight, important=True))
        if self.shows("touching"):
            colour = self.theme.tint(touch.role, 0.85 if weight > 0.6 else 0.55)
            marks.append(Line(touch.contour, colour, 1.4 * weight if weight > 0.6 else 0, important=True))
        return marks

    def _entry(self, touch: Touch, frame: Frame, part: Geometry) -> Entry:
        cells = [touch.name, f"{frame.scene.symbol} = {number(touch.lam)}", f"t = {number(touch.budget)}"]
        if touch.lam == np.inf:
            cells[1:] = [f"{frame.scene.symbol} → ∞", "t → 0"]
        elif not part.sliced:
            cells.append(f"w = ({', '.join(touch.readings)})")
        return Entry(tuple(cells), touch.role, SHAPES[touch.role], bold=True)

    def _labels(self, pane: Pane, touches: list[Touch], part: Geometry, frame: Frame) -> list[Mark]:
        labels: list[Mark] = []
        centre = pane.landscape.centre
        if centre is not None and self.shows("contours"):
            if part.sliced:
                labels.append(Key([Entry(("centre of the slice",), "quiet", "circle", hollow=True)], "SW SE NW NE"))
            else:
                labels.append(Label("minimum of R", centre, "quiet", sides="N NE S SE E NW SW W", gap=6))
        for touch in reversed(touches):
            if self.shows("balls") and touch.budget:
                # Along the side that faces away from the loss, where little else is drawn.
                places = touch.ball[(len(touch.ball) * np.array([0.625, 0.375, 0.56, 0.69])).astype(int)]
                name = BALL_NAMES.get(touch.role, touch.name)
                labels.append(Label(name, places, touch.role, sides="SW NE NW SE", bold=True, gap=1))
        return labels

    def _handles(self, touches: list[Touch], frame: Frame) -> list[Handle]:
        handles = []
        data = frame.scene.data
        if isinstance(data, Sandbox) and len(data.minimum) == 2:
            handles.append(Handle(np.array(data.minimum), self._move_minimum, Qt.CursorShape.SizeAllCursor))
        if self.shows("balls"):
            handles += [Handle(touch.ball, partial(self._move_edge, touch)) for touch in touches[::-1] if touch.dial]
        return handles

    def _move_minimum(self, point: np.ndarray) -> None:
        self.set("data.minimum", tuple(np.clip(point, -1e6, 1e6).round(3).tolist()))

    def _move_edge(self, touch: Touch, point: np.ndarray) -> None:
        self.set("lam", touch.lambda_through(point))
