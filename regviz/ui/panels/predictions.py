"""Predictions: predicted against actual, and residuals; for two classes, each class's probabilities and counts."""

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.views.predictions import Predictions, Scatter
from regviz.ui.drawing.axes import TICK_SCALE, Axis
from regviz.ui.drawing.canvas import elided
from regviz.ui.drawing.labels import Entry, Key, Label
from regviz.ui.drawing.marks import Cloud, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot, self.residuals = self.add_plot(), self.add_plot()

    def draw(self, part: Predictions, frame: Frame) -> None:
        self.caption = part.caption
        self.residuals.visible = part.classes is None
        if part.classes is None:
            self._draw_numbers(part)
        else:
            self._draw_classes(part, part.classes)

    def _colours(self, part: Predictions) -> list[tuple[Scatter, str]]:
        """The test rows stand out where there are any."""
        return list(zip(part.scatters, ("quiet", part.role)[-len(part.scatters) :], strict=True))

    def _cloud(self, x: np.ndarray, y: np.ndarray, colour: str) -> Cloud:
        return Cloud(np.column_stack([x, y]), colour, 1.8 if len(x) > 150 else 2.5, 0.45 if len(x) > 150 else 0.7)

    def _draw_numbers(self, part: Predictions) -> None:
        low, high = span = part.span
        self.plot.set_axes(Axis("predicted"), Axis(f"actual {part.target}"))
        self.plot.set_range(span, span)
        self.plot.set_still(span, lambda: [Line(np.array([[low, low], [high, high]]), "quiet", 0, dashed=True)])
        self.residuals.set_axes(Axis("predicted"), Axis("residual"))
        self.residuals.set_range(span, (0.55 * (low - high), 0.55 * (high - low)))
        self.residuals.set_still(span, lambda: [Rule("quiet", y=0, dashed=True)])
        sets = self._colours(part)
        key = Key([Entry((each.sample.name,), colour, "circle") for each, colour in sets if len(sets) > 1], "SE")
        self.plot.marks = [*(self._cloud(each.predicted, each.sample.drawn_y, colour) for each, colour in sets), key]
        self.residuals.marks = [
            self._cloud(each.predicted, each.sample.drawn_y - each.predicted, colour) for each, colour in sets
        ]

    def _draw_classes(self, part: Predictions, classes: tuple[str, str]) -> None:
        """A row for each actual class, cut at ½, so that the four quarters are the confusion table."""
        names = [elided(self.theme, name, 6 * self.theme.size, TICK_SCALE) for name in classes]
        rows = Axis(f"actual {part.target}", ticks=((0.4, names[0]), (1.4, names[1])))
        self.plot.set_axes(Axis(f"predicted probability of {classes[1]}"), rows)
        self.plot.set_range((-0.03, 1.03), (0, 2))
        self.plot.set_still(classes, lambda: [Rule("quiet", x=0.5, dashed=True), Rule("rule", y=1)])
        sets, marks = self._colours(part), list[Mark]()
        for each, colour in sets:
            marks.append(self._cloud(each.predicted, each.sample.drawn_y + 0.35 + 0.26 * each.sample.jitter, colour))
        for actual, guessed in np.ndindex(2, 2):
            for (each, colour), side in zip(sets, ("W", "E") if len(sets) > 1 else ("on",), strict=True):
                assert each.confusion is not None
                what = each.sample.name if len(sets) > 1 else "right" if actual == guessed else "wrong"
                place = np.array([0.25 + 0.5 * guessed + 0.05 * (len(sets) - 1), actual + 0.81])
                marks.append(Label(f"{each.confusion[actual, guessed]:,} {what}", place, colour, side, True, 2))
        self.plot.marks = marks
