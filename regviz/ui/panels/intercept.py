"""Two lines through the rows: regviz's, and the one that a mistake would give."""

from regviz.scene.frame import Frame
from regviz.scene.lone_feature import RightAndWrong
from regviz.scene.words import number
from regviz.ui.drawing.axes import Axis
from regviz.ui.drawing.labels import Entry, Key
from regviz.ui.drawing.marks import Cloud, Line, Rule
from regviz.ui.drawing.panel import Panel


class View(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot()

    def draw(self, part: RightAndWrong, frame: Frame) -> None:
        plot, rows, mistake = self.plot, part.scatter, self.theme.feature(2)
        self.caption = part.caption
        plot.set_axes(Axis(rows.names[0]), Axis(rows.names[1]))
        plot.set_range(rows.x_range, rows.y_range)
        plot.set_still(rows, lambda: [Rule("rule", y=0), Cloud(rows.points, "quiet", 2.2, 0.4)])
        key = [
            Entry((name, f"{part.measure} {number(reading)}"), colour, shape, bold=True)
            for name, reading, colour, shape in zip(
                part.names, part.readings, (part.role, mistake), ("line", "dashed"), strict=True
            )
        ]
        plot.marks = [
            *([] if part.highlighted is None else [Cloud(part.highlighted, "ink", 3, 0.9)]),
            Line(part.right, part.role, 2.6),
            Line(part.wrong, mistake, 2.2, dashed=True),
            Key(key),
        ]
