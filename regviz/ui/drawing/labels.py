"""Text on a plot. Each kind finds a place where it covers no marker and no other text, or else is left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from regviz.ui.drawing.canvas import Canvas, elided, text_width
from regviz.ui.drawing.marks import Mark

LINE_HEIGHT = 1.3
SIDES = {
    "N": (0, -1), "NE": (1, -1), "E": (1, 0), "SE": (1, 1), "S": (0, 1), "SW": (-1, 1), "W": (-1, 0), "NW": (-1, -1),
    "on": (0, 0),
}  # fmt: skip


def _free(canvas: Canvas, left: float, top: float, right: float, bottom: float) -> bool:
    for other_left, other_top, other_right, other_bottom in canvas.taken:
        if left < other_right and other_left < right and top < other_bottom and other_top < bottom:
            return False
    return True


@dataclass(eq=False)
class Label(Mark):
    """Text beside one of the points `at`, on one of its `sides`. Earlier points and sides are preferred."""

    is_text = True

    text: str
    at: np.ndarray
    colour: str = "ink"
    sides: str = "NE NW SE SW N S E W"
    bold: bool = False
    gap: float = 5.0

    def paint(self, canvas: Canvas) -> None:
        theme, rect = canvas.theme, canvas.rect
        text = elided(theme, self.text, 0.8 * rect.width(), bold=self.bold)
        half_width = text_width(theme, text, bold=self.bold) / 2 + 2
        half_height = LINE_HEIGHT * theme.size / 2
        gap = self.gap * theme.weight
        steps = [
            (SIDES[side][0] * (half_width + gap), SIDES[side][1] * (half_height + gap)) for side in self.sides.split()
        ]
        left, top = rect.left() + half_width, rect.top() + half_height
        right, bottom = rect.right() - half_width, rect.bottom() - half_height
        centres = [
            (x + dx, y + dy)
            for x, y in canvas.pixels(self.at).reshape(-1, 2).tolist()
            for dx, dy in steps
            if left <= x + dx <= right and top <= y + dy <= bottom
        ]
        centres = [
            (x, y)
            for x, y in centres
            if _free(canvas, x - half_width, y - half_height, x + half_width, y + half_height)
        ]
        if not centres:
            return
        x, y = centres[self._least_crossed(canvas, centres, half_width, half_height)]
        canvas.backing(QRectF(x - half_width, y - half_height, 2 * half_width, 2 * half_height))
        canvas.text(x, y, text, self.colour, 0.5, bold=self.bold)

    @staticmethod
    def _least_crossed(
        canvas: Canvas, centres: list[tuple[float, float]], half_width: float, half_height: float
    ) -> int:
        if not canvas.curves or len(centres) == 1:
            return 0
        if len(canvas.curves) > 1:
            canvas.curves = [np.concatenate(canvas.curves)]
        (xs, ys), (at_x, at_y) = canvas.curves[0].T, np.array(centres).T
        inside = (np.abs(xs - at_x[:, None]) < half_width) & (np.abs(ys - at_y[:, None]) < half_height + 1)
        return int(inside.any(axis=1).argmin())


@dataclass(frozen=True)
class Entry:
    """A row of a `Key`. `shape` is a marker's, or "line", "dashed" or "" for none."""

    cells: tuple[str, ...]
    colour: str = "ink"
    shape: str = ""
    bold: bool = False
    hollow: bool = False


@dataclass(eq=False)
class Key(Mark):
    """A small table in a corner. Numbers that change in a drag go here, where they can be read without moving."""

    is_text = True

    entries: Sequence[Entry]
    corner: str = "NW"
    """Or several, such as "SW SE N": the first that hides nothing, or else the first that hides no text."""

    def paint(self, canvas: Canvas) -> None:
        if not self.entries:
            return
        theme, rect = canvas.theme, canvas.rect
        for scale in (1.0, 0.88, 0.76):
            em = theme.size * scale
            widths = [0.0] * max(len(entry.cells) for entry in self.entries)
            for entry in self.entries:
                for column, cell in enumerate(entry.cells):
                    # Whole steps, so that columns don't shiver as digits change.
                    width = np.ceil(text_width(theme, cell, scale, entry.bold and not column) / em + 0.5) * em
                    widths[column] = max(widths[column], float(width))
            indent = 1.5 * em if any(entry.shape for entry in self.entries) else 0.3 * em
            width, row = indent + sum(widths), 1.4 * em
            if width <= rect.width() - 4:
                break
        height = row * len(self.entries)
        lefts = {"W": rect.left() + 3, "E": rect.right() - 3 - width, "": rect.center().x() - width / 2}
        places = [
            (max(lefts[corner[1:]], rect.left()), rect.top() + 3 if corner[0] == "N" else rect.bottom() - 3 - height)
            for corner in self.corner.split()
        ]
        free = [(x, y) for x, y in places if _free(canvas, x, y, x + width, y + height)] or [
            (x, y) for x, y in places if not any(box.intersects(QRectF(x, y, width, height)) for _, box in canvas.texts)
        ]
        left, top = (free or places)[0]
        canvas.backing(QRectF(left, top, min(width, rect.right() - left), height))
        for count, entry in enumerate(self.entries):
            x, y = left + indent, top + (count + 0.5) * row
            if entry.shape in ("line", "dashed"):
                sample = np.array([[left + 0.2 * em, y], [left + 1.15 * em, y]])
                canvas.stroke(sample, entry.colour, 1.2 if entry.shape == "dashed" else 2, entry.shape == "dashed")
            elif entry.shape:
                canvas.marker(left + 0.7 * em, y, entry.shape, entry.colour, 3.4 if entry.hollow else 4.2, entry.hollow)
            for column, (cell, step) in enumerate(zip(entry.cells, widths, strict=False)):
                bold = entry.bold and not column
                if cell := elided(theme, cell, rect.right() - x, scale, bold):
                    canvas.text(x, y, cell, "ink" if column else entry.colour, 0, scale, bold)
                x += step


@dataclass(eq=False)
class EndNames(Mark):
    """Names in the plot's left gutter, each tied to the end of its line. Those that don't fit are the last ones."""

    is_text = True

    names: Sequence[tuple[str, float, str, bool]]
    """The text, the line's y, the colour, and whether it is bold."""
    gutter: float

    def paint(self, canvas: Canvas) -> None:
        theme, rect = canvas.theme, canvas.rect
        row = 1.12 * theme.size
        names = sorted(self.names[: int(rect.height() / row)], key=lambda name: -name[1])
        ends = [min(max(canvas.scale[1] * name[1] + canvas.offset[1], rect.top()), rect.bottom()) for name in names]
        places = spread(ends, row, rect.top() + row / 2, rect.bottom() - row / 2)
        tie, among = 1.3 * theme.size, tuple(name[0] for name in names)
        for (text, _, colour, bold), end, place in zip(names, ends, places, strict=True):
            canvas.stroke(np.array([[rect.left() - tie + 3, place], [rect.left() - 2, end]]), colour, 0)
            canvas.text(
                rect.left() - tie,
                place,
                elided(theme, text, self.gutter - tie, 0.95, bold, among),
                colour,
                1,
                0.95,
                bold,
            )


def spread(wanted: list[float], step: float, low: float, high: float) -> list[float]:
    """The places nearest to the rising `wanted` that are `step` apart and within bounds, by pooling neighbours."""
    pools: list[tuple[float, int]] = []
    for index, place in enumerate(wanted):
        total, count = place - index * step, 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            total, count = total + pools[-1][0], count + pools.pop()[1]
        pools.append((total, count))
    starts = [total / count for total, count in pools for _ in range(count)]
    last = high - (len(wanted) - 1) * step
    return [min(max(start, low), last) + index * step for index, start in enumerate(starts)]
