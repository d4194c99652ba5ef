"""Thresholds: what each penalty makes of an unpenalised value."""

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.views.thresholds import Thresholds
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Entry, Key
from regviz.ui.drawing.marks import Dots, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plane import crosshair, minimum_handles
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot()

    def draw(self, part: Thresholds, frame: Frame) -> None:
        plot, span = self.plot, (-part.reach, part.reach)
        self.caption = part.caption
        plot.set_axes(Axis(f"z, the unpenalised {part.name}"), Axis("estimate"))
        plot.set_range(span, span)
        diagonal = np.outer([-3, 3], [part.reach, part.reach])
        plot.set_still(part.reach, lambda: [crosshair(self.theme), Line(diagonal, "quiet", 0, dashed=True)])
        rules = [rule for rule in reversed(part.rules) if self.shows(rule.role or "other")]
        marks: list[Mark] = [Rule("ink", x=part.z)]
        marks += [Line(rule.line, rule.role or "loss", 2.4 if rule.current else 1.8) for rule in rules]
        entries = []
        for rule in rules:
            colour, shape = rule.role or "loss", SHAPES.get(rule.role or "", "triangle")
            marks.append(Dots(rule.point, colour, shape, 5.5))
            entries.append(Entry((rule.name, rule.reading), colour, shape, bold=rule.current))
        plot.marks = [*marks, Key(entries[::-1])]
        upright = np.array([[part.z, -3 * part.reach], [part.z, 3 * part.reach]])
        plot.handles = minimum_handles(self, frame, upright) if len(frame.model.names) == 1 else []
