"""Makes the README's pictures in docs/images, by driving the real window."""

from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import regviz
from regviz.scene.starts import STARTS
from regviz.ui.app import application
from regviz.ui.files.figures import in_few_colours, pillow_image
from regviz.ui.widgets.sliders import Slider
from regviz.ui.window import MainWindow

FOLDER = Path(__file__).parents[1] / "docs" / "images"


def snapshot(window: MainWindow) -> Image.Image:
    window.wait_idle()
    return pillow_image(window.grab().toImage())


def filmed_drag(window: MainWindow, slider: Slider, *stops: int) -> list[Image.Image]:
    """A picture at each move of a drag that eases from stop to stop."""
    pictures, start = [], slider.value()
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(round(slider.x_of(start)), 10))
    for stop in stops:
        for eased in (1 - np.cos(np.linspace(0, np.pi, 13)[1:])) / 2:
            place = QPoint(round(slider.x_of(start + eased * (stop - start))), 10)
            QTest.mouseMove(slider, place)
            pictures.append(snapshot(window))
        start = stop
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=place)
    return pictures


def main() -> None:
    application(headless=True)
    FOLDER.mkdir(exist_ok=True)
    window = regviz.show(block=False)
    window.resize(1280, 720)
    pictures = [snapshot(window)]
    lam, p = window.controls.lambda_slider, window.controls.p_slider
    pictures += filmed_drag(window, lam, 520, lam.value()) + filmed_drag(window, p, 50, 170, 100)
    first, *rest = map(in_few_colours, pictures)
    first.save(FOLDER / "drag.gif", save_all=True, append_images=rest, duration=[1500] + [90] * len(rest), loop=0)

    window.opener.open_data(STARTS["Hitters"]())
    window.wait_idle()
    window.session.change({"side": "coefficients", "views": ("validation", "coefficient", "path")})
    window.resize(1440, 810)
    snapshot(window).save(FOLDER / "analysis.png", optimize=True)
    window.close()


if __name__ == "__main__":
    main()
