"""Every menu of the window, as a table."""

from functools import partial
from typing import TYPE_CHECKING, Any

from regviz.scene.catalog import LAYERS, VIEWS
from regviz.scene.lessons import built_in_lessons
from regviz.scene.sources import MAIN_VIEWS, TableData
from regviz.ui.analysis.results import result_commands
from regviz.ui.commands import Command, Entries, Submenu
from regviz.ui.files.exporting import copy_figure, export_figure, export_sweep
from regviz.ui.shell import help as helping

if TYPE_CHECKING:
    from regviz.ui.window import MainWindow

PATH_AXES = {"lambda": "Penalty strength", "share": "Share of the unpenalised norm", "freedom": "Degrees of freedom"}


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self.window = window
        self.session = window.session

    def file(self) -> Submenu:
        window, opener, lesson = self.window, self.window.opener, self.window.lesson
        return Submenu("&File", [
            Command("Open…", opener.ask_for_file, "Ctrl+O"),
            Submenu("Open recent", lambda: window.recent()),
            Command("Import options…", opener.edit_reading, "Ctrl+I", self._has_table),
            None,
            Command("Save", lesson.save, "Ctrl+S"),
            Command("Save as…", partial(lesson.save, rename=True), "Ctrl+Shift+S"),
            None,
            Command("Quit", window.close, "Ctrl+Q; Ctrl+W"),
        ])  # fmt: skip

    def edit(self) -> Submenu:
        session, player = self.session, self.window.player
        nudge = partial(Command, yielding=True)
        return Submenu("&Edit", [
            Command("Undo", session.undo, "Ctrl+Z", lambda: bool(session.history.past)),
            Command("Redo", session.redo, "Ctrl+Shift+Z; Ctrl+Y", lambda: bool(session.history.future)),
            None,
            Command("Paste a table", self.window.opener.paste, "Ctrl+V"),
            None,
            nudge("Raise λ", partial(player.nudge_lambda, 1), "Right"),
            nudge("Lower λ", partial(player.nudge_lambda, -1), "Left"),
            nudge("Raise p", partial(player.nudge_shape, 1), "Up"),
            nudge("Lower p", partial(player.nudge_shape, -1), "Down"),
            nudge("Play or pause a sweep of λ", self.window.toggle_playing, "Space"),
            nudge("Next coefficient", partial(player.select_next, 1), "]"),
            nudge("Previous coefficient", partial(player.select_next, -1), "["),
            Submenu("Move the sandbox’s minimum", [
                nudge("Minimum to the right", partial(player.nudge_minimum, 0, 1), "Shift+Right"),
                nudge("Minimum to the left", partial(player.nudge_minimum, 0, -1), "Shift+Left"),
                nudge("Minimum up", partial(player.nudge_minimum, 1, 1), "Shift+Up"),
                nudge("Minimum down", partial(player.nudge_minimum, 1, -1), "Shift+Down"),
            ]),
        ])  # fmt: skip

    def view(self) -> Submenu:
        window = self.window
        appearances = {"Follow the system": None, "Light": False, "Dark": True}
        return Submenu("&View", [
            Submenu("Show", self._views),
            Command("The three main panels", partial(self.session.change, {"views": MAIN_VIEWS}), "0"),
            Command("Side panel", window.toggle_side, "Ctrl+T", checked=lambda: self.session.scene.side is not None),
            Submenu("Layers", [self._layer(name, key) for key, name in enumerate(LAYERS, 1)]),
            Submenu("Path", self._path_options),
            Command("Refit the axes", window.board.refit, "F"),
            None,
            Submenu("Symbol", [self._option(symbol, "symbol", symbol) for symbol in "λα"]),
            Submenu("Appearance", [self._appearance(title, dark) for title, dark in appearances.items()]),
            Command("Present", window.toggle_presenting, "F5; F11", checked=lambda: window.theme.presenting),
            Command("Reset the layout", window.reset_layout),
        ])  # fmt: skip

    def lessons(self) -> Submenu:
        lesson = self.window.lesson

        def teaching() -> bool:
            return lesson.step is not None

        return Submenu("&Lessons", [
            None,
            Command("Next step", lesson.forward, "PgDown", teaching),
            Command("Previous step", lesson.back, "PgUp", teaching),
            Command("Reset the step", lesson.reset, "R"),
            None,
            Command("Add this state as a step…", lesson.add_step, "Ctrl+N"),
            Command("Edit this step…", lesson.edit_step, enabled=teaching),
            Command("Delete this step", lesson.delete_step, enabled=lambda: teaching() and len(lesson.work.steps) > 1),
            Command("Close the lesson", lesson.leave, enabled=teaching),
        ])  # fmt: skip

    def course(self) -> list[Command]:
        lessons = enumerate(built_in_lessons().values(), 1)
        return [Command(f"{n}. {lesson.title}", partial(self.window.lesson.open, lesson)) for n, lesson in lessons]

    def export(self) -> Submenu:
        window = self.window
        return Submenu("E&xport", [
            Command("Export the figure…", partial(export_figure, window), "Ctrl+E", self._has_frame),
            Command("Copy the figure", partial(copy_figure, window), "Ctrl+Shift+C", self._has_frame),
            Submenu("One panel", self._figures_of_each),
            Command("Sweep of λ as a GIF…", partial(export_sweep, window, "lam"), enabled=self._has_frame),
            Command("Sweep of p as a GIF…", partial(export_sweep, window, "p"), enabled=self._has_frame),
            None,
            *result_commands(window),
        ])  # fmt: skip

    def help(self) -> Submenu:
        window = self.window
        return Submenu("&Help", [
            Command("Manual", partial(helping.show_manual, window), "F1"),
            Command("Keys", partial(helping.show_keys, window), "?", yielding=True),
            Command("About regviz", partial(helping.show_about, window)),
        ])  # fmt: skip

    def of_panel(self, view: str) -> Submenu:
        """What a click on a panel's title offers."""

        def entries() -> Entries:
            views = self.session.scene.views
            others = tuple(name for name in views if name != view)
            return [
                *self._views(view),
                None,
                *([*self._path_options(), None] if view == "path" else []),
                Command(
                    "Only this panel", partial(self.session.change, {"views": (view,)}), enabled=lambda: bool(others)
                ),
                Command("The three main panels", partial(self.session.change, {"views": MAIN_VIEWS})),
                Command("Refit the axes", self.window.board.panel(view).refit),
                *self._figures(view),
            ]

        return Submenu("", entries)

    def _figures_of_each(self) -> Entries:
        return [Submenu(VIEWS[view].title, partial(self._figures, view)) for view in self.window.board.views]

    def _appearance(self, title: str, dark: bool | None) -> Command:
        return Command(title, partial(self.window.set_dark, dark), checked=lambda: self.window.dark is dark)

    def _figures(self, view: str) -> Entries:
        return [
            Command("Export this panel…", partial(export_figure, self.window, view)),
            Command("Copy this panel", partial(copy_figure, self.window, view)),
        ]

    def _views(self, instead_of: str | None = None) -> Entries:
        def show(name: str) -> None:
            self.session.change({"views": self.session.scene.showing(name, instead_of).views})

        groups: dict[str, list[Command]] = {}
        for name, view in VIEWS.items():
            if not view.side:
                shown = name == instead_of if instead_of else name in self.session.scene.views
                groups.setdefault(view.group, []).append(
                    Command(view.title, partial(show, name), checked=shown.__bool__)
                )
        main, *others = groups.items()
        return [*main[1], *(Submenu(title, partial(list, commands)) for title, commands in others)]

    def _path_options(self) -> Entries:
        frame = self.session.frame
        compared = getattr(frame.parts.get("path"), "comparison", None) is not None if frame else False
        toggle = partial(self.session.change, {"path_comparison": not compared})
        return [
            *(self._option(title, "path_axis", axis) for axis, title in PATH_AXES.items()),
            Command("Dashed comparison penalty", toggle, checked=lambda: compared),
        ]

    def _option(self, title: str, field: str, value: Any) -> Command:
        choose = partial(self.session.change, {field: value})
        return Command(title, choose, checked=lambda: self.session.scene.get(field) == value)

    def _layer(self, name: str, key: int) -> Command:
        return Command(
            LAYERS[name],
            lambda: self.session.change({"hidden": self.session.scene.hidden ^ {name}}),
            str(key) if key < 10 else "",
            checked=lambda: name not in self.session.scene.hidden,
        )

    def _has_table(self) -> bool:
        return isinstance(self.session.scene.data, TableData)

    def _has_frame(self) -> bool:
        return self.session.frame is not None
