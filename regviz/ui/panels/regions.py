"""Zero regions: a band for each coefficient, and the minimum of the loss to drag among them."""

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.views.regions import Regions
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.marks import Dots, Fill, Line, Mark
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plane import centre_name, crosshair, fit_key, minimum_handles
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(equal=True, movable=False)

    def draw(self, part: Regions, frame: Frame) -> None:
        plot, plane, theme = self.plot, part.plane, self.theme
        self.caption = part.caption
        plot.set_axes(Axis(f"unpenalised {plane.names[0]}"), Axis(f"unpenalised {plane.names[1]}"))
        plot.set_range(*((-end, end) for end in part.corner))
        plot.set_still(True, lambda: [crosshair(theme)])
        marks: list[Mark] = []
        labels: list[Mark] = []
        for name, region, rank in zip(plane.names, part.regions, part.ranks, strict=True):
            colour = theme.feature(rank)
            marks += [Fill(region.outline, colour, 0.2), Line(region.edges, colour, 1.2 if part.wide else 2.0)]
            spine = ((region.low + region.high) / 2)[~region.closed]
            # Two thirds of the way out, on the side away from the minimum.
            away = np.abs(np.abs(spine / part.corner).max(axis=1) - 0.7) + 0.3 * (spine @ part.minimum > 0)
            sides = "on" if part.wide else "NE SE NW SW"
            labels.append(Label(f"{name} = 0", spine[np.argsort(away)[:6]], colour, sides, bold=True))
        if part.wide and all(np.abs(region.high / part.corner).max(axis=1).min() > 0.2 for region in part.regions):
            labels.append(Label("both 0", np.zeros(2), sides="on"))
        if self.shows("solutions"):
            marks += [
                Line(np.array([part.minimum, plane.point]), "ink", 1.0, dashed=True),
                Dots(plane.point, plane.role, SHAPES[plane.role], 6),
                fit_key(plane),
            ]
        marks.append(Dots(part.minimum, "ink", size=4.5, hollow=True))
        plot.marks = [*marks, centre_name(part.minimum, plane.sliced), *labels]
        plot.handles = minimum_handles(self, frame, part.minimum)
