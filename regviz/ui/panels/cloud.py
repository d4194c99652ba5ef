"""Cloud of estimates: the dots, their mean, and the truth that they aim at."""

from functools import partial

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.views.cloud import Backdrop, Estimates
from regviz.scene.words import number
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Entry, Key
from regviz.ui.drawing.marks import Cloud, Dots, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(equal=True)

    def draw(self, part: Estimates | str, frame: Frame) -> None:
        if isinstance(part, str):
            self.caption = part  # The last cloud stays up, so that a knob's drag doesn't flicker.
            return
        plot, backdrop = self.plot, part.backdrop
        self.caption = part.caption
        plot.set_axes(Axis(f"weight of {part.names[0]}"), Axis(f"weight of {part.names[1]}"))
        plot.set_range(*map(tuple, backdrop.box.T))
        plot.set_still(backdrop, partial(self._still, backdrop))
        marks: list[Mark] = [Cloud(part.points, part.role, 2.3)]
        key = [Entry(("fits", f"spread {number(part.spread, 2)}"), part.role, "circle", bold=True)]
        if backdrop.truth is None or part.bias is None:
            key.append(Entry(("mean",), "ink", "circle", hollow=True))
        else:
            marks += [Line(np.array([backdrop.truth, part.mean]), "ink", 1.2), Dots(backdrop.truth, "ink", "triangle")]
            key += [
                Entry(("mean", f"{number(part.bias, 2)} from the truth"), "ink", "circle", hollow=True),
                Entry(("truth",), "ink", "triangle"),
            ]
        plot.marks = [*marks, Dots(part.mean, "ink", size=3, hollow=True), Key(key, "NE")]

    def _still(self, backdrop: Backdrop) -> list[Mark]:
        free = [] if backdrop.free is None else [Cloud(backdrop.free, "quiet", 2, 0.25)]
        return [Rule(self.theme.tint("quiet", 0.75), x=0, y=0), *free]
