"""Loss against budget: the curve of best fits, and the line of slope −λ that rests on it."""

from functools import partial

from regviz.scene.frame import Frame
from regviz.scene.views.frontier import Frontier
from regviz.scene.words import number
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.marks import Dots, Line, Mark
from regviz.ui.drawing.panel import Panel
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot()

    def draw(self, part: Frontier, frame: Frame) -> None:
        plot = self.plot
        self.caption = part.caption
        plot.set_axes(Axis("budget t"), Axis("least loss R"))
        plot.set_range(part.x_range, part.y_range)
        plot.set_still(part.curves, partial(self._curves, part))
        plot.marks = [
            Line(part.tangent, "ink", 1.2, important=True),
            Dots(part.point, part.role, SHAPES[part.role], 6),
            Label(f"t = {number(part.point[0])}", part.point, part.role, "NE E N", bold=True, gap=8),
            Label(f"slope −{frame.scene.symbol}", part.tangent[[20, 27, 17, 30, 22]], sides="SW W S NE"),
        ]

    def _curves(self, part: Frontier) -> list[Mark]:
        return [
            Line(part.curves.reached, part.role, 2.4, important=True),
            *(Line(hump, part.role, 1.5, dashed=True, important=True) for hump in part.curves.unreached),
            Dots(part.curves.ends, part.role, size=3),
        ]
