"""Figures with no window and no display, for `regviz render`."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize

from regviz.scene.frame import Frame
from regviz.ui.app import application
from regviz.ui.files.figures import Easel, save_sweep
from regviz.ui.theme import Theme


def render(
    frame: Frame,
    output: Path,
    size: tuple[int, int],
    dark: bool = False,
    sweep: str = "lam",
    inputs: Sequence[Path | str | None] = (),
) -> None:
    """The format follows `output`'s suffix. A GIF sweeps the Scene's field `sweep`."""
    application(headless=True)
    easel = Easel(QSize(*size), Theme.fitting(*size, dark))
    try:
        if output.suffix.lower() == ".gif":
            save_sweep(frame, sweep, easel.picture, output, inputs)
        else:
            figure = easel.figure(frame)
            easel.board.refit()  # Nobody is here to press the key if the fit is off a plot.
            figure.save(output, inputs)
    finally:
        easel.board.close()
        easel.board.deleteLater()
