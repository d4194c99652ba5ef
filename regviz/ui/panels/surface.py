"""Loss plus penalty in 3D."""

from regviz.scene.frame import Frame
from regviz.scene.views.surface import Surface
from regviz.ui.drawing.marks import Dots, Fill, Line, Mark
from regviz.ui.drawing.plane import fit_key
from regviz.ui.drawing.space import SpacePanel, axis_name
from regviz.ui.theme import SHAPES


class View(SpacePanel):
    def draw(self, part: Surface, frame: Frame) -> None:
        plane, theme = part.plane, self.theme
        self.caption = part.caption
        self.plot.set_range((-1.4, 1.4), (-1.08, 0.98))
        marks: list[Mark] = [Fill(part.floor, theme.tint("loss", 0.06)), Line(part.floor, "rule", 0)]
        marks += [Line(axis, "quiet", 0) for axis in part.axes]
        marks += [Fill(ring, plane.role, 0.055) for ring in part.rings]
        marks.append(Line(part.mesh, theme.tint(plane.role, 0.42), 0))
        marks += [Line(ring, theme.tint(plane.role, 0.7), 0) for ring in part.rings]
        marks += [Line(ring, plane.role, 1.5) for ring in part.rim]
        marks.append(Line(part.creases, "ink", 1.5))
        if self.shows("solutions"):
            marks += [
                Line(part.plumb, "ink", 1.0, dashed=True),
                Dots(part.plumb[1], "ink", size=2.5),
                Dots(part.plumb[0], plane.role, SHAPES[plane.role], 6),
                fit_key(plane),
            ]
        self.plot.marks = [*marks, *map(axis_name, plane.names, part.axes)]
