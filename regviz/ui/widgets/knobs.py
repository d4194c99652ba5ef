"""The row of small controls, built from the knobs that the Scene's data and views declare."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from regviz.scene.choices import Button, Choice, Dial, Knob, Switch
from regviz.scene.scene import Scene
from regviz.ui.theme import Theme
from regviz.ui.widgets.plain import NameBox, Readout, TickBox, flat_button, plain_label
from regviz.ui.widgets.sliders import Slider


class KnobRow(QWidget):
    """Its controls flow from the left, onto further lines where the window is narrow."""

    changed = Signal(object)
    gesture = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.theme = Theme()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._scene = Scene()
        self._controls: dict[Knob, tuple[QWidget, Callable[[Any], None]]] = {}
        self._values: dict[Knob, Any] = {}
        self._repeating: Button | None = None
        self._repeater = QTimer(self)
        self._repeater.timeout.connect(self._repeat)
        # A control that was moved shows a value that the Scene may never take, if a load fails or is cancelled.
        self.changed.connect(lambda fields: self._values.clear())

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        for slider in self.findChildren(Slider):
            slider.set_theme(theme)
        self._flow()

    def show_scene(self, scene: Scene) -> None:
        self._scene, knobs = scene, scene.knobs
        if knobs != tuple(self._controls):
            self.stop()
            for knob in self._controls.keys() - set(knobs):
                self._controls[knob][0].hide()
                self._controls[knob][0].deleteLater()
                self._values.pop(knob, None)
            self._controls = {knob: self._controls.get(knob) or self._make(knob) for knob in knobs}
            self._flow()
        for knob, (_, follow) in self._controls.items():
            value = scene.get(knob.field)
            if knob not in self._values or self._values[knob] != value:
                self._values[knob] = value
                follow(value)

    def resizeEvent(self, event: QEvent) -> None:
        self._flow()

    def _flow(self) -> None:
        em, x, y = self.theme.size, 0, 0
        row = round(2.05 * em)
        for widget, _ in self._controls.values():
            width = widget.sizeHint().width()
            if x and x + width > self.width():
                x, y = 0, y + row
            widget.setGeometry(x, y, width, row)
            widget.show()
            x += width + round(1.4 * em)
        self.setFixedHeight(y + row if self._controls else 0)

    def _make(self, knob: Knob) -> tuple[QWidget, Callable[[Any], None]]:
        holder = QWidget(self)
        row = QHBoxLayout(holder)
        row.setContentsMargins(0, 0, 0, 0)
        if isinstance(knob, Dial | Choice):
            row.addWidget(plain_label(knob.label, quiet=True))
        make: Any = {Dial: self._dial, Switch: self._switch, Choice: self._choice, Button: self._button}[type(knob)]
        control, follow, *beside = make(knob)
        control.setObjectName(knob.field)
        control.setAccessibleName(knob.label)
        control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for widget in (control, *beside):
            row.addWidget(widget)
        return holder, follow

    def _dial(self, dial: Dial) -> tuple[QWidget, Callable[[Any], None], QWidget]:
        forward: Callable[[float], float] = math.log10 if dial.log else float
        low, high = forward(dial.low), forward(dial.high)
        steps = round((high - low) / dial.step)
        whole = isinstance(dial.step, int) or (dial.log and isinstance(dial.low, int))
        slider, readout = Slider(dial.label, steps, labelled=False), Readout(5)
        slider.set_theme(self.theme)
        rest = 1 if dial.log else 0
        if dial.low < rest < dial.high:
            slider.detents = (round((forward(rest) - low) / (high - low) * steps),)

        def move(position: int) -> None:
            place = low + (high - low) * position / steps
            value = float(f"{10**place:.3g}") if dial.log else round(place, 6)
            self.changed.emit({dial.field: round(value) if whole else value})

        def follow(value: float) -> None:
            slider.show_value(round((forward(min(max(value, dial.low), dial.high)) - low) / (high - low) * steps))
            readout.setText(f"{value:.4g}".replace("-", "−"))

        slider.valueChanged.connect(move)
        slider.sliderPressed.connect(lambda: self.gesture.emit(True))
        slider.sliderReleased.connect(lambda: self.gesture.emit(False))
        return slider, follow, readout

    def _switch(self, switch: Switch) -> tuple[QWidget, Callable[[Any], None]]:
        box = TickBox(switch.label)
        box.clicked.connect(lambda on: self.changed.emit({switch.field: switch.on if on else switch.off}))
        return box, lambda value: box.setChecked(value != switch.off)

    def _choice(self, choice: Choice) -> tuple[QWidget, Callable[[Any], None]]:
        texts, values = zip(*choice.options, strict=True)
        box = NameBox(choice.label, max(1, round(0.85 * max(map(len, texts)))))
        box.activated.connect(lambda index: self.changed.emit({choice.field: values[index]}))
        return box, lambda value: box.offer(texts, texts[values.index(value)] if value in values else "")

    def _button(self, knob: Button) -> tuple[QWidget, Callable[[Any], None]]:
        button = flat_button(knob.label, lambda: self.press(knob))
        button.setAutoRaise(False)
        return button, lambda value: None

    def press(self, knob: Button) -> None:
        again = self._repeating is knob
        self.stop()
        if knob.repeat_ms and not again:
            self._repeating = knob
            self.gesture.emit(True)
            self._repeater.start(knob.repeat_ms)
        if not again:
            self._apply(knob)

    def _apply(self, knob: Button) -> bool:
        value = self._scene.get(knob.field)
        new = knob.change(value)
        self.changed.emit({knob.field: new})
        return bool(new != value)

    def _repeat(self) -> None:
        if self._repeating is None or not self._apply(self._repeating):
            self.stop()

    def stop(self) -> None:
        if self._repeating is not None:
            self._repeating = None
            self._repeater.stop()
            self.gesture.emit(False)
