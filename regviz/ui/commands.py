"""A command is a small record, so that menus, shortcuts and the list of keys are all made from one table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from regviz.ui.widgets.plain import menu_text


@dataclass(frozen=True)
class Command:
    title: str
    run: Callable[[], object]
    keys: str = ""
    """Alternatives are separated by "; "."""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    yielding: bool = False
    """The key goes first to the control that has the focus, as an arrow or the space bar must."""


@dataclass(frozen=True)
class Submenu:
    """`entries` may be a function, for a menu that is filled each time it opens. None is a separator."""

    title: str
    entries: "Entries | Callable[[], Entries]"


Entries = Sequence[Command | Submenu | None]


class Commands:
    """Builds menus. `guard` runs each command, so that a user's mistake becomes a message."""

    def __init__(self, window: QWidget, guard: Callable[[Callable[[], object]], None]) -> None:
        self._window, self._guard = window, guard
        self.keyed: list[Command] = []
        self.actions: dict[str, QAction] = {}

    def menu(self, submenu: Submenu, parent: QWidget) -> QMenu:
        menu = QMenu(submenu.title, parent)
        if callable(submenu.entries):
            menu.aboutToShow.connect(partial(self._refill, menu, submenu.entries))
        else:
            self._fill(menu, submenu.entries, lasting=True)
        return menu

    def prepend_on_first_show(self, menu: QMenu, commands: Callable[[], Sequence[Command]]) -> None:
        """For commands that are too slow to list at launch."""

        def prepend() -> None:
            first = menu.actions()[0]
            menu.insertActions(first, [self._action(command, menu, lasting=True) for command in commands()])

        menu.aboutToShow.connect(prepend, Qt.ConnectionType.SingleShotConnection)

    def _refill(self, menu: QMenu, entries: Callable[[], Entries]) -> None:
        for child in menu.findChildren(QMenu):
            child.deleteLater()
        menu.clear()
        self._fill(menu, entries(), lasting=False)

    def _fill(self, menu: QMenu, entries: Entries, lasting: bool) -> None:
        made = []
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                menu.addMenu(self.menu(entry, menu))
            else:
                made.append((entry, self._action(entry, menu, lasting)))

        def refresh(showing: bool) -> None:
            # Between showings every action is enabled, so that its key works; `run` checks again.
            for command, action in made:
                action.setEnabled(not showing or command.enabled is None or command.enabled())
                if command.checked is not None and showing:
                    action.setChecked(command.checked())

        if lasting:
            menu.aboutToShow.connect(partial(refresh, True))
            menu.aboutToHide.connect(partial(refresh, False))
        else:
            refresh(True)

    def _action(self, command: Command, menu: QMenu, lasting: bool) -> QAction:
        action = menu.addAction(menu_text(command.title))
        action.setCheckable(command.checked is not None)
        action.triggered.connect(lambda: self.run(command))
        if lasting:
            self.actions[command.title] = action
        if command.keys:
            self.keyed.append(command)
            keys = QKeySequence.listFromString(command.keys)
            if command.yielding:
                action.setText(f"{action.text()}\t{keys[0].toString(QKeySequence.SequenceFormat.NativeText)}")
            else:
                action.setShortcuts(keys)
                self._window.addAction(action)  # Its key must work while the menu bar is hidden.
        return action

    def run(self, command: Command) -> None:
        if command.enabled is None or command.enabled():
            self._guard(command.run)

    def press(self, event: QKeyEvent) -> bool:
        """Run the yielding command for a key that no control wanted."""
        modifiers = event.modifiers() & ~event.modifiers().KeypadModifier
        pressed = QKeySequence(modifiers.value | event.key())
        for command in self.keyed:
            if command.yielding and (
                pressed in QKeySequence.listFromString(command.keys) or event.text() == command.keys
            ):
                self.run(command)
                return True
        return False
