"""Panels as PNG, SVG, PDF and animated GIF. Each file is made in memory, then written whole."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from regviz.data.files import PathLike, write_whole
from regviz.engine.progress import part_of
from regviz.errors import InputError, Progress, ignore_progress
from regviz.scene.frame import Frame, finished_frame
from regviz.scene.motion import sweep
from regviz.scene.words import number
from regviz.ui.board import Board
from regviz.ui.drawing.canvas import Canvas, text_width
from regviz.ui.drawing.panel import Panel
from regviz.ui.theme import Theme
from regviz.ui.widgets.formula import formula_box, paint_formula

if TYPE_CHECKING:
    from PIL.Image import Image

FOOT = 2.6
"""The height of the line with the objective, in type sizes."""
SWEEP_FRAMES = 41
EXACT_COLOURS = 32


@dataclass(frozen=True)
class Figure:
    """One panel or all of them, over a line that says which fit this is."""

    subject: Board | Panel
    frame: Frame

    @property
    def size(self) -> QSize:
        return self.subject.size() + QSize(0, round(FOOT * self.subject.theme.size))

    def paint(self, painter: QPainter) -> None:
        theme, scene, summary = self.subject.theme, self.frame.scene, self.frame.summary
        em, width = theme.size, self.size.width()
        painter.fillRect(QRect(0, 0, width, self.size.height()), theme.colour("paper"))
        self.subject.paint_figure(painter)
        if not scene.shows_objective:
            return
        y, box = self.subject.height() + FOOT * em / 2, formula_box(summary.formula, 1.2 * em)
        shape = f"p = {scene.p:g}" if scene.mix is None else f"mix = {scene.mix:g}"
        facts = [f"{scene.symbol} = {number(self.frame.lam)}, {shape}", *summary.caveats, summary.zeros]
        # Where there isn't room for all, the formula goes first, and then the last facts.
        x = 0.9 * em
        if box and x + box.width() + 2.5 * em + text_width(theme, "; ".join(facts)) <= width:
            paint_formula(painter, summary.formula, x, y + 0.36 * em, 1.2 * em, theme.colour("ink").name())
            x += box.width() + 1.6 * em
        while len(facts) > 1 and x + text_width(theme, "; ".join(facts)) > width:
            facts.pop()
        Canvas(painter, theme, QRectF(), np.ones(2), np.zeros(2), True).text(x, y, "; ".join(facts), "ink")

    def image(self, scale: float = 1.0) -> QImage:
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint(painter)
        return image

    def save(self, path: PathLike, inputs: Iterable[PathLike | None] = (), scale: float = 1.0) -> None:
        """`scale` multiplies a PNG's pixels."""
        makers = {".png": partial(self._png, scale), ".svg": self._svg, ".pdf": self._pdf}
        suffix = Path(path).suffix.lower()
        if suffix not in makers:
            raise InputError(f"A figure’s name must end in .png, .svg or .pdf, which {Path(path).name} doesn’t.")
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        makers[suffix](buffer)  # type: ignore[operator]
        content = bytes(buffer.data().data())
        if suffix == ".svg":
            content = content.replace(b'font-family="Inter"', b'font-family="Inter, Helvetica, Arial, sans-serif"')
        with write_whole(path, inputs) as temporary:
            temporary.write_bytes(content)

    def _png(self, scale: float, buffer: QBuffer) -> None:
        QImageWriter(buffer, b"png").write(self.image(scale))

    def _svg(self, buffer: QBuffer) -> None:
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default version can't clip.
        generator.setOutputDevice(buffer)
        generator.setSize(self.size)
        generator.setViewBox(QRect(0, 0, *self.size.toTuple()))
        generator.setResolution(96)
        generator.setTitle("regviz")
        generator.setDescription(self.frame.summary.zeros)
        with QPainter(generator) as painter:
            self.paint(painter)

    def _pdf(self, buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setCreator("regviz")
        writer.setResolution(72)
        writer.setPageSize(QPageSize(QSizeF(self.size), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            self.paint(painter)


class Easel:
    """Draws Frames with no window."""

    def __init__(self, size: QSize, theme: Theme, parent: QWidget | None = None) -> None:
        self.board = Board()
        self.board.setParent(parent, Qt.WindowType.Window)
        self.board.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.board.set_theme(theme)
        self.board.setFixedSize(size - QSize(0, round(FOOT * theme.size)))

    def figure(self, frame: Frame) -> Figure:
        self.board.show_frame(frame)
        if self.board.isHidden():  # Showing lays it out, which must wait until it has its panels.
            self.board.show()
            self.board.even_out()
        return Figure(self.board, frame)

    def picture(self, frame: Frame) -> "Image":
        return pillow_image(self.figure(frame).image())


def save_sweep(
    frame: Frame,
    field: str,
    picture: Callable[[Frame], "Image"],
    path: PathLike,
    inputs: Iterable[PathLike | None] = (),
    progress: Progress = ignore_progress,
) -> None:
    """A GIF that sweeps "lam" or "p" there and back. `picture` paints a Frame, on whichever thread may do that."""
    pictures = []
    for count, scene in enumerate(sweep(frame, field, SWEEP_FRAMES)):
        progress(count / SWEEP_FRAMES)
        drawn = finished_frame(scene, frame.model, part_of(progress, count, SWEEP_FRAMES))
        pictures.append(in_few_colours(picture(drawn)))
    with write_whole(path, inputs) as temporary:
        rest = pictures[1:] + pictures[-2:0:-1]
        pictures[0].save(temporary, "GIF", save_all=True, append_images=rest, duration=80, loop=0)


def pillow_image(image: QImage) -> "Image":
    from PIL import Image

    return Image.frombytes("RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "BGRX")


def in_few_colours(picture: "Image") -> "Image":
    """For a GIF. The commonest colours stay exact, or the soft shading would merge into bands and flicker."""
    from PIL import Image

    rough = picture.quantize(255 - EXACT_COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    indices, palette = np.array(rough), rough.getpalette() or []
    packed = np.asarray(picture.convert("RGBX")).view(np.uint32)[..., 0]
    colours, counts = np.unique(packed[::4, ::4], return_counts=True)
    for colour in colours[np.argsort(-counts)[:EXACT_COLOURS]]:
        indices[packed == colour] = len(palette) // 3
        palette += colour.tobytes()[:3]
    reduced = Image.fromarray(indices)
    reduced.putpalette(palette)
    return reduced
