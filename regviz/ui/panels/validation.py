"""Validation: two error curves, the λ line, and the two choices of λ to click."""

import math
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import Qt

from regviz.scene.frame import Frame
from regviz.scene.model import Span
from regviz.scene.views.validation import Errors
from regviz.scene.words import number
from regviz.ui.analysis.lambda_choices import RULES, LambdaChoices
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.lambda_line import lambda_line, log_span, position_of
from regviz.ui.drawing.marks import Dots, Fill, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.drawing.plot import Handle
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot(movable=False)
        self.plot.view.setMouseEnabled(x=False, y=True)
        self.tools = self.choices = LambdaChoices(partial(self.set, "lam"), False, self)

    def draw(self, part: Errors, frame: Frame) -> None:
        plot, curves, span, symbol = self.plot, part.curves, log_span(frame), frame.scene.symbol
        self.caption = part.caption
        self.choices.offer(part.choices, symbol)
        self.choices.show()
        self.place_tools()
        plot.set_axes(Axis(symbol, log=True), _error_axis(part.measure, curves.log, curves.y_range))
        plot.set_range(span, curves.y_range)
        places = {rule: position_of(lam, span) for rule, lam in part.choices.items()}
        points = {rule: np.array([x, curves.mean_at(x)]) for rule, x in places.items()}
        plot.set_still((curves, span), partial(self._still, part, points, span))

        marks, handles = lambda_line(self, frame, span, curves.y_range)
        if part.test is not None:
            point = np.array([position_of(frame.lam, span), np.clip(part.test, *curves.y_range)])
            marks += [Dots(point, "ink", "triangle"), Label("test", point, sides="E W NE NW SE SW", gap=7)]
        plot.marks = [*marks, *_names(points, part.role, symbol)]
        pointing = Qt.CursorShape.PointingHandCursor
        clicks = [
            Handle(point, partial(self._choose, part.choices[rule]), pointing, click_only=True, hover=RULES[rule])
            for rule, point in points.items()
        ]
        plot.handles = [*clicks, *handles]

    def _choose(self, lam: float, point: np.ndarray) -> None:
        self.set("lam", lam)

    def _still(self, part: Errors, points: dict[str, np.ndarray], span: Span) -> list[Mark]:
        curves, role = part.curves, part.role
        mean, train = np.column_stack([curves.x, curves.mean]), np.column_stack([curves.x, curves.train])
        band = np.column_stack([np.append(curves.x, curves.x[::-1]), np.append(curves.low, curves.high[::-1])])
        marks: list[Mark] = [Fill(band, role, 0.16)]
        if part.bar is not None:
            marks.append(Rule(self.theme.tint("quiet", 0.7), y=part.bar, dashed=True))
        marks += [Line(train, "quiet", 1.5, important=True), Line(mean, role, 2.4, important=True)]
        marks += [Dots(point, role, SHAPES[role], hollow=rule == "1se") for rule, point in reversed(points.items())]
        xs = span[0] + (span[1] - span[0]) * np.array([0.02, 0.1, 0.2, 0.98, 0.85, 0.7, 0.55, 0.4])
        over, under = (np.column_stack([xs, np.interp(xs, curves.x, ys)]) for ys in (curves.high, curves.train))
        marks.append(Label("cross-validation", np.roll(over, -3, axis=0), role, "NW NE SW SE", bold=True, gap=2))
        return [*marks, Label("training", under, "quiet", "SE NE SW NW", gap=2)]


@lru_cache(maxsize=8)
def _error_axis(title: str, log: bool, span: Span) -> Axis:
    """A logarithmic one seldom spans enough decades for their ticks alone to be read by."""
    if not log or span[1] - span[0] > 3.5:
        return Axis(title, log)
    steps = (1, 2, 5) if span[1] - span[0] < 2.2 else (1, 3)
    values = [step * 10.0**decade for decade in range(math.floor(span[0]), math.ceil(span[1])) for step in steps]
    return Axis(title, log, tuple((math.log10(value), number(value, 1)) for value in values))


def _names(points: dict[str, np.ndarray], colour: str, symbol: str) -> list[Mark]:
    if points and (points["min"] == points["1se"]).all():
        return [Label(f"{symbol} min and 1se", points["min"], colour, "N NW NE SE S SW")]
    sides = {"min": "NW N SW S NE SE", "1se": "N NW SE NE E S"}
    return [Label(f"{symbol} {rule}", point, colour, sides[rule], gap=7) for rule, point in points.items()]
