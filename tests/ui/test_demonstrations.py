import warnings

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from regviz.scene.catalog.demonstrations import STEPS, VIEWS, Demonstration
from regviz.scene.frame import Unavailable
from regviz.scene.scene import Scene
from regviz.scene.sources import Sandbox
from tests.ui.driving import LEFT, change, choose, drag, drag_on_plot, layout_faults, pixels_of

GROUPS = [tuple(VIEWS)[k : k + 4] for k in range(0, len(VIEWS), 4)]


def click(window, label):
    (button,) = [each for each in window.findChildren(QAbstractButton) if each.text() == label and each.isVisible()]
    QTest.mouseClick(button, LEFT)
    window.wait_idle()


def painted(panel):
    panel.grab()
    return [text for text, _ in panel.texts]


def test_dragging_the_vector_changes_its_sizes(window):
    change(window, views=("norms",))
    panel = window.board.panel("norms")
    drag_on_plot(panel, (1.2, 0.5), (0, 0), (-0.6, 0.8))
    assert {"2", "1.40", "1.00", "0.800"} <= set(painted(panel))
    drag_on_plot(panel, (-0.6, 0.8), (-0.6, 0.01))
    assert panel.part.sizes[0].value == 1


@pytest.mark.parametrize("view", ["solid", "surface"])
def test_a_drag_turns_a_3d_view_and_one_undo_turns_it_back(window, view):
    start = change(window, views=(view,)).scene.demo
    panel = window.board.panel(view)
    before = pixels_of(panel)
    drag(panel.viewport(), (600, 200), (650, 220), (700, 240))
    assert (window.session.scene.demo.turn, window.session.scene.demo.tilt) == (start.turn - 45, start.tilt + 18)
    assert (pixels_of(panel) != before).mean() > 0.01
    window.session.undo()
    assert window.session.scene.demo == start


def test_dragging_the_minimum_out_of_its_band_ends_the_zero(window):
    frame = change(window, data=Sandbox((2.0, 0.4), 0.0), lam=1.0, views=("regions",))
    assert frame.solution.w[1] == 0
    drag_on_plot(window.board.panel("regions"), (2, 0.4), (2, 0.8), (2, 1.2))
    assert window.session.frame.solution.w == pytest.approx([1.5, 0.7], abs=0.02)


def test_dragging_z_moves_the_fit(window):
    change(window, data=Sandbox((1.4,)), lam=1.0, views=("thresholds",))
    drag_on_plot(window.board.panel("thresholds"), (1.4, -1), (0, -1), (-0.8, -1))
    assert window.session.frame.solution.w == pytest.approx([-0.3], abs=0.02)


def test_descent_steps_plays_and_rewinds(window, qtbot):
    change(window, data=Sandbox((0.3,)), lam=2.0, views=("descent", "iterates"), demo=Demonstration(start=(1.0, 0.0)))
    panel = window.board.panel("iterates")
    for label in ("Rewind", "Step", "Step", "Step back"):
        click(window, label)
    assert " ← 1.00 − 0.05 × (1.40 + 2.00) = 0.830" in painted(panel)
    drag_on_plot(panel, (10, 0.5), (STEPS - 2, 0.5))
    assert window.session.scene.demo.step == STEPS - 2
    click(window, "Play or pause")
    qtbot.waitUntil(lambda: len(panel.part.w) == STEPS + 1)
    drag_on_plot(window.board.panel("descent"), (1, 2.49), (0.8, 2), (0.5, 2), plot=1)
    assert panel.part.w[0] == pytest.approx([0.5], abs=0.01)
    change(window, demo__rate=1.5)
    assert "diverges" in painted(panel) and "below 1.00" in panel.caption


@pytest.mark.parametrize(
    ("title", "refusing"),
    [
        ("One-feature sandbox", {"objective", "surface", "regions"}),
        ("Diabetes", set()),
        ("Breast cancer", {"regions", "thresholds"}),
    ],
)
def test_views_work_on_other_data_or_say_why_not(window, title, refusing):
    choose(window, title)
    for views in GROUPS:
        parts = change(window, views=views).parts
        assert {view for view in views if isinstance(parts[view], Unavailable)} == refusing & set(views)
        if refusing.isdisjoint(views):
            assert not layout_faults(window)


def test_descent_on_a_slice_of_real_data_ends_at_the_fit(window):
    choose(window, "Diabetes")
    part = change(window, views=("iterates",), demo=Demonstration(rate=0.3, method="proximal")).parts["iterates"]
    assert part.fitted.all() and part.w[-1] == pytest.approx(part.fitted, abs=1e-6)


def test_views_survive_extreme_scenes(window):
    rng = np.random.default_rng(0)

    def pick(*options):
        return options[rng.integers(len(options))]

    for turn in range(24):
        minimum = pick((2.0, 0.8), (0.0, 0.0), (1e6, -1e-9), (0.0,), (-3.0,), (1.0, 1.0, -0.2))
        scene = Scene(
            data=Sandbox(minimum, pick(-1.0, 0.0, 0.999, 1.0), pick(0.01, 1.0, 100.0)),
            lam=pick(0.0, 1e-300, 1.0, 1e100),
            p=pick(0.0, 1e-9, 0.5, 0.999999, 1.0, 1.01, 4.0),
            mix=pick(None, None, None, 1e-9),
            views=GROUPS[turn % len(GROUPS)],
            demo=Demonstration(
                w1=pick(0.0, 1e-300, 1.5),
                w2=pick(0.0, -1.5),
                tilt=pick(-90, 0, 90),
                rate=pick(1e-12, 0.1, 100.0),
                method=pick("gradient", "proximal"),
                step=pick(0, 1, STEPS),
                start=pick(None, (0.0, 0.0), (1e6, 1e-300)),
            ),
        )
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            window.session.replace(scene)
            window.wait_idle()
            texts = [text for panel in window.board.panels for text in painted(panel)]
        assert window.session.frame.scene == scene
        assert not [text for text in texts if "undefined" in text or "nan" in text], scene
