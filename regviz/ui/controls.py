"""The foot of the window: the λ and p sliders, the small controls, and the objective."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from regviz.scene.frame import Frame
from regviz.scene.scene import MAX_LAMBDA, Scene
from regviz.scene.state import role_of
from regviz.ui.theme import Theme
from regviz.ui.widgets.formula import Formula
from regviz.ui.widgets.knobs import KnobRow
from regviz.ui.widgets.plain import Readout, plain_label
from regviz.ui.widgets.sliders import LambdaSlider, NumberBox, Slider


class Group(QWidget):
    """A symbol, its slider and its number box."""

    def __init__(self, symbol: str, slider: Slider, box: NumberBox) -> None:
        super().__init__()
        self.symbol, self.slider, self.box = plain_label(symbol), slider, box
        slider.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.symbol, slider, box):
            row.addWidget(widget, alignment=Qt.AlignmentFlag.AlignTop)


class Controls(QWidget):
    changed = Signal(object)
    gesture = Signal(bool)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.lambda_slider = LambdaSlider()
        self.p_slider = Slider("Exponent p", 400)
        self.p_slider.setObjectName("p_slider")
        self.p_slider.setSingleStep(5)
        self.p_slider.stops = (0, 200, 400), (0, 0.75, 1)
        self.p_slider.detents = (0, 50, 100, 200)
        self.p_slider.ticks = ((0, "0"), (50, "½"), (100, "1"), (200, "2"), (300, "3"), (400, "4"))
        mix_slider = Slider("Elastic net mix", 100)
        mix_slider.setObjectName("mix_slider")
        mix_slider.ticks = ((0, "0"), (50, "½"), (100, "1"))
        self.groups = {
            "lam": Group("λ", self.lambda_slider, NumberBox("λ", MAX_LAMBDA, 7)),
            "p": Group("p", self.p_slider, NumberBox("p", 4, 4)),
            "mix": Group("mix", mix_slider, NumberBox("mix", 1, 4)),
        }
        for field, group in self.groups.items():
            to_value = self.lambda_slider.lambda_at if field == "lam" else lambda position: position / 100
            group.slider.valueChanged.connect(lambda at, field=field, to=to_value: self.changed.emit({field: to(at)}))
            group.slider.sliderPressed.connect(lambda: self.gesture.emit(True))
            group.slider.sliderReleased.connect(lambda: self.gesture.emit(False))
            group.box.setObjectName(f"{'lambda' if field == 'lam' else field}_box")
            group.box.entered.connect(lambda value, field=field: self.changed.emit({field: value}))
            group.box.refused.connect(self.refused)
        self.knobs = KnobRow()
        for group in self.groups.values():
            self.knobs.changed.connect(group.box.clearFocus)
        self.knobs.changed.connect(self.changed)
        self.knobs.gesture.connect(self.gesture)
        self.formula = Formula()
        self.arithmetic = Readout(role=QPalette.ColorRole.PlaceholderText)
        self.outcome = Readout()

        sliders = QHBoxLayout()
        sliders.setSpacing(22)
        for group, stretch in zip(self.groups.values(), (3, 2, 2), strict=True):
            sliders.addWidget(group, stretch)
        left = QVBoxLayout()
        left.setSpacing(2)
        left.addLayout(sliders)
        left.addWidget(self.knobs)
        self.objective = QWidget()
        right = QVBoxLayout(self.objective)
        right.setContentsMargins(0, 0, 0, 0)
        right.setSpacing(2)
        for widget in (self.formula, self.arithmetic, self.outcome):
            right.addWidget(widget)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 8, 10, 6)
        row.setSpacing(26)
        row.addLayout(left, 1)
        row.addWidget(self.objective)

    def set_theme(self, theme: Theme) -> None:
        for group in self.groups.values():
            group.symbol.setFont(theme.font(1.25, bold=True))
            group.symbol.setFixedHeight(2 * theme.size)
            group.box.setFixedHeight(2 * theme.size)
            group.slider.set_theme(theme)
        self.knobs.set_theme(theme)
        self.formula.set_theme(theme)
        self.objective.setFixedWidth((19 if theme.presenting else 24) * theme.size)

    def show_scene(self, scene: Scene) -> None:
        """Called at once on every edit, so that the controls never wait for a solve."""
        lam, p, mix = self.groups.values()
        lam.symbol.setText(scene.symbol)
        lam.setVisible(scene.offers("lam"))
        p.setVisible(scene.mix is None and scene.offers("p"))
        mix.setVisible(scene.mix is not None and scene.offers("mix"))
        self.objective.setVisible(scene.shows_objective)
        for group, value in ((p, scene.p), (mix, scene.mix or 0.0)):
            group.slider.show_value(round(100 * value))
            group.box.show_text(f"{value:.2f}" if value == round(value, 2) else f"{value:.4g}")
        colour = role_of(scene.penalty)
        for group in self.groups.values():
            if group.slider.colour != colour:
                group.slider.colour = colour
                group.slider.update()
        if scene.lam is not None:
            self._show_lambda(scene.lam)
        self.knobs.show_scene(scene)

    def show_frame(self, frame: Frame, scene: Scene) -> None:
        """`scene` is the newest one, which may be ahead of the frame's."""
        summary = frame.summary
        self.lambda_slider.set_range_of_lambda(frame.lambda_range)
        self._show_lambda(frame.lam if scene.lam is None else scene.lam)
        self.arithmetic.setText(summary.zeros if summary.caveats else summary.arithmetic)
        self.outcome.setText("; ".join(summary.caveats) or summary.zeros)
        role = QPalette.ColorRole.BrightText if summary.caveats else QPalette.ColorRole.WindowText
        if self.outcome.foregroundRole() != role:
            self.outcome.setForegroundRole(role)

    def _show_lambda(self, lam: float) -> None:
        self.lambda_slider.show_value(self.lambda_slider.position_of(lam))
        self.groups["lam"].box.show_text(f"{lam:#.3g}".rstrip(".") if lam else "0")
