"""A bumpy loss: R, R plus the penalty, and every local minimum."""

from regviz.scene.frame import Frame
from regviz.scene.views.bumpy import X_RANGE, Y_RANGE, Bumpy
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Label
from regviz.ui.drawing.marks import Dots, Line, Mark, Rule
from regviz.ui.drawing.panel import Panel
from regviz.ui.theme import SHAPES


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot()
        self.plot.set_axes(Axis("x"), Axis())
        self.plot.set_range(X_RANGE, Y_RANGE)
        self.plot.set_still(True, lambda: [Rule("rule", x=0)])

    def draw(self, part: Bumpy, frame: Frame) -> None:
        self.caption = part.caption if self.shows("solutions") else "A made-up loss, which is not convex."
        marks: list[Mark] = [Line(part.loss, "loss", 1.5, important=True)]
        if self.shows(part.role):
            lowest, *others = part.minima
            marks.append(Line(part.objective, part.role, 2.4, important=True))
            if self.shows("solutions"):
                marks += [
                    Rule(self.theme.tint(part.role, 0.7), y=lowest[1], dashed=True),
                    Dots(part.minima[1:], part.role, SHAPES[part.role], 5, hollow=True),
                    Dots(lowest, part.role, SHAPES[part.role], 6),
                    Label("lowest", lowest, part.role, "S SE SW N", bold=True, gap=9),
                    *(Label("local minimum", other, part.role, "N S", gap=12) for other in others),
                ]
            name = f"R + {frame.scene.symbol}" + ("|x|" if part.role == "lasso" else "·pen(x)")
            marks.append(Label(name, part.objective[[140, 120, 100, 50]], part.role, "N NW NE", bold=True))
        self.plot.marks = [*marks, Label("R(x)", part.loss[[130, 215]], "loss", "S SE", bold=True)]
