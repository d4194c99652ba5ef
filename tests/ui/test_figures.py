import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFileDialog

from regviz.scene.frame import finished_frame
from regviz.scene.scene import Scene
from regviz.scene.sources import MAIN_VIEWS
from regviz.ui.files.exporting import export_figure
from regviz.ui.files.figures import Easel, pillow_image
from regviz.ui.theme import Theme
from tests.ui.driving import change, press


@pytest.fixture
def destination(tmp_path, monkeypatch):
    def answer_with(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *arguments: (str(tmp_path / name), ""))
        return tmp_path / name

    return answer_with


def ridge_circle_extent(path):
    pixels = np.array(Image.open(path).convert("RGB")).astype(int)
    rows, columns = np.nonzero(np.abs(pixels - (0, 0x72, 0xB2)).sum(axis=2) < 40)
    return np.ptp(columns), np.ptp(rows)


def test_circles_are_round_in_a_png_and_in_an_svg(window, destination):
    change(window, p=2.0, hidden=frozenset({"labels", "touching", "solutions", "trails"}))
    png = destination("g.png")
    export_figure(window, "geometry")
    svg = destination("g.svg")
    export_figure(window, "geometry")
    renderer = QSvgRenderer(str(svg))
    image = QImage(renderer.viewBox().size() * 2, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.save(str(svg.with_suffix(".bmp")))
    width, height = ridge_circle_extent(png)
    assert width > 200
    assert [height, *ridge_circle_extent(svg.with_suffix(".bmp"))] == pytest.approx([width] * 3, abs=3)


def test_svg_and_pdf_are_vectors_and_names_stay_text(open_window, destination):
    names = ["<b>x</b>", "R&D", "y"]
    window = open_window(pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=names))
    svg = destination("all.svg")
    press(window, "Ctrl+E")
    elements = list(ET.parse(svg).iter())
    assert {"<b>x</b>", "R&D"} <= {element.text for element in elements}
    assert not [element for element in elements if element.tag.endswith("image")]
    pdf = destination("all.pdf")
    press(window, "Ctrl+E")
    assert pdf.read_bytes().startswith(b"%PDF")
    assert b"/Subtype /Image" not in pdf.read_bytes()


def test_an_svg_keeps_within_its_plots_even_where_clips_are_ignored(window, destination):
    svg = destination("a.svg")
    export_figure(window, "coefficient")
    image = QImage(QSvgRenderer(str(svg)).viewBox().size() * 2, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter)  # Qt's own reader is one that ignores them.
    drawn = np.array(pillow_image(image).convert("L")).astype(int)
    assert (drawn[:50, 300:] == 255).all()
    assert (drawn[60:70, 300:] < 200).any()


def test_the_figure_goes_to_the_clipboard(window):
    press(window, "Ctrl+Shift+C")
    assert QGuiApplication.clipboard().image().width() == 2 * window.board.width()


def test_a_sweep_is_an_animation_and_leaves_the_window_alone(window, destination, monkeypatch):
    monkeypatch.setattr("regviz.ui.files.figures.SWEEP_FRAMES", 5)
    gif, scene = destination("p.gif"), window.session.scene
    window.commands.actions["Sweep of p as a GIF…"].trigger()
    window.wait_idle()
    with Image.open(gif) as animation:
        assert (animation.n_frames, animation.size) == (8, (1280, 720))
    assert window.session.scene == scene


def test_a_figure_never_replaces_the_input(open_window, destination):
    table = destination("table.svg")
    table.write_text("x,y\n1,2\n2,5\n4,6\n")
    window = open_window(table)
    press(window, "Ctrl+E")
    assert table.read_text().startswith("x,y")
    assert "came from" in window.banner.message.text()


def test_quitting_finishes_the_file_that_is_being_written(window, destination, monkeypatch, qtbot):
    monkeypatch.setattr("regviz.ui.files.figures.SWEEP_FRAMES", 3)
    gif = destination("late.gif")
    window.commands.actions["Sweep of λ as a GIF…"].trigger()
    window.close()
    qtbot.waitUntil(window.isHidden, timeout=60_000)
    assert gif.exists()


@pytest.mark.parametrize("views", [("path",), ("path", "geometry"), MAIN_VIEWS, (*MAIN_VIEWS, "budget")])
def test_with_no_window_the_panels_still_fill_the_figure_evenly(qapp, views):
    easel = Easel(QSize(1280, 720), Theme())
    easel.figure(finished_frame(Scene(views=views)))
    areas = [panel.width() * panel.height() for panel in easel.board.panels]
    assert sum(areas) == pytest.approx(easel.board.width() * easel.board.height(), rel=0.01)
    assert min(areas) > 0.24 * sum(areas)
    easel.board.close()
