"""Loss plus penalty: the contours of J, shaded more deeply towards the fit."""

from regviz.scene.frame import Frame
from regviz.scene.views.objective import Objective
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.marks import Dots, Fill, Line, Mark
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plane import centre_name, crosshair, fit_key, minimum_handles
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(equal=True)

    def draw(self, part: Objective, frame: Frame) -> None:
        plot, plane, theme = self.plot, part.plane, self.theme
        self.caption = part.caption
        plot.set_axes(Axis(plane.names[0]), Axis(plane.names[1]))
        plot.set_range(*map(tuple, plane.box.T))
        plot.focus = plane.point
        marks: list[Mark] = []
        for level, pieces in reversed(list(enumerate(part.rings if self.shows("contours") else []))):
            depth = 0.34 * 0.7**level
            for piece in pieces:
                marks += [
                    Fill(piece, theme.tint(plane.role, depth)),
                    Line(piece, theme.tint(plane.role, depth + 0.35), 0),
                ]
        marks.append(crosshair(theme))
        if part.centre is not None:
            marks.append(Dots(part.centre, "ink", size=4, hollow=True))
        if self.shows("solutions"):
            marks += [
                Dots(plane.point, plane.role, SHAPES[plane.role], 6),
                fit_key(plane),
                Label("minimum of J", plane.point, plane.role, "S SW SE NW", bold=True, gap=9),
            ]
        if part.centre is not None:
            marks.append(centre_name(part.centre, plane.sliced))
        plot.marks, plot.handles = marks, minimum_handles(self, frame, part.centre)
