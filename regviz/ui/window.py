"""The main window: it puts the parts together and passes Scenes and Frames between them."""

import logging
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QVBoxLayout, QWidget

from regviz.errors import InputError
from regviz.scene.choices import Button
from regviz.scene.frame import Frame
from regviz.scene.scene import Scene
from regviz.ui.activity import Activity
from regviz.ui.analysis.side import SIDE_VIEWS, SidePanel
from regviz.ui.board import Board
from regviz.ui.commands import Commands, Entries
from regviz.ui.controls import Controls
from regviz.ui.files.opening import Opener, dropped_file
from regviz.ui.menus import Menus
from regviz.ui.player import Player
from regviz.ui.session import Session
from regviz.ui.teaching.lesson import Lesson
from regviz.ui.teaching.lesson_bar import LessonBar
from regviz.ui.theme import Theme
from regviz.ui.toolbar import Toolbar
from regviz.ui.widgets.banner import Banner

log = logging.getLogger("regviz")
WINDOW_FRAME = QSize(8, 40)
"""Room for the title bar and borders, whose true size is known only once the window is on screen."""


class MainWindow(QMainWindow):
    closing = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.theme = Theme(size=0)
        self.dark: bool | None = None
        """None follows the system."""
        self.recent: Callable[[], Entries] = list
        self.session = Session(self)
        self.player = Player(self.session)
        self.opener, self.lesson = Opener(self), Lesson(self)
        self.toolbar, self.banner, self.lesson_bar = Toolbar(self), Banner(), LessonBar(self.lesson)
        self.board, self.side, self.controls = Board(), SidePanel(), Controls()
        self._presenting = self._closing_soon = False
        self._symbol, self._formula = "λ", ""
        self._lay_out()
        self._connect()
        self._make_menus()
        self.setAcceptDrops(True)
        self.reset_layout()
        self._apply_theme()
        self.board.show_views(self.session.scene.views)
        self._show_scene(self.session.scene)
        self.board.setFocus()

    def _lay_out(self) -> None:
        self.middle = QSplitter()
        self.middle.setChildrenCollapsible(False)
        self.middle.addWidget(self.board)
        self.middle.addWidget(self.side)
        self.middle.setStretchFactor(0, 1)
        self.activity = Activity(self.session, self.board)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        # The type follows the window's size, so the window's least size must not follow the type.
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self.setMinimumSize(900, 560)
        for widget in (self.toolbar, self.banner, self.lesson_bar, self.middle, self.controls):
            column.addWidget(widget, 1 if widget is self.middle else 0)

    def _connect(self) -> None:
        session = self.session
        self.controls.changed.connect(session.change)
        for picture in (self.board, self.side):
            picture.changed.connect(session.change_as_drawn)
        for dragged in (self.board, self.controls):
            dragged.gesture.connect(self._gesture)
        self.board.menu_wanted.connect(self._panel_menu)
        self.controls.refused.connect(self.banner.tell)
        session.scene_changed.connect(self._show_scene)
        session.frame_ready.connect(self._show_frame)
        session.view_imported.connect(lambda view: view in SIDE_VIEWS and self.side.page(view))
        session.failed.connect(self.report)
        session.refused.connect(self.opener.explain)
        session.exporting.busy_changed.connect(self._close_if_waiting)
        self.lesson.changed.connect(self._show_lesson)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _make_menus(self) -> None:
        self.commands, self._menus = Commands(self, self.guarded), Menus(self)
        table, bar = self._menus, self.menuBar()
        tables = (table.file(), table.edit(), table.view(), table.lessons(), table.export(), table.help())
        menus = [self.commands.menu(submenu, bar) for submenu in tables]
        for menu in menus:
            bar.addMenu(menu)
        self.commands.prepend_on_first_show(menus[3], table.course)
        self.toolbar.attach(menus[3], menus[4])

    def wait_idle(self, background: bool = True) -> None:
        """Return once the current state is solved and painted; with `background`, loaded and validated too."""
        session, heartbeat = self.session, QTimer(interval=100)  # So that Python gets to see Ctrl+C.
        heartbeat.start()
        while True:
            QCoreApplication.processEvents()
            if session.idle if background else session.live.running is None:
                break
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        heartbeat.stop()
        QCoreApplication.sendPostedEvents()

    def guarded(self, run: Callable[[], object]) -> None:
        try:
            run()
        except InputError as error:
            self.report(error)

    def report(self, error: BaseException) -> None:
        if not isinstance(error, InputError):
            log.error("Unexpected error", exc_info=error)
            where = next(
                (f" Details are in {h.baseFilename}." for h in log.handlers if isinstance(h, logging.FileHandler)), ""
            )
            cause = "there was not enough memory" if isinstance(error, MemoryError) else type(error).__name__
            self.banner.tell(f"Something went wrong ({cause}), but your work is still here.{where}")
        else:
            self.banner.tell(str(error))

    def say(self, news: str) -> None:
        self.activity.say(news)

    def toggle_playing(self) -> None:
        """A sweep of λ or, in a step that has no λ but can be played, that."""
        scene = self.session.scene
        playable = [knob for knob in scene.knobs if isinstance(knob, Button) and knob.repeat_ms]
        if playable and not scene.offers("lam"):
            self.controls.knobs.press(playable[0])
        else:
            self.player.toggle()

    def toggle_side(self) -> None:
        self.session.change({"side": None if self.session.scene.side else SIDE_VIEWS[0]})

    def toggle_presenting(self) -> None:
        self._presenting = not self._presenting
        for chrome in (self.toolbar, self.menuBar()):
            chrome.setVisible(not self._presenting)
        full = Qt.WindowState.WindowFullScreen
        self.setWindowState(self.windowState() | full if self._presenting else self.windowState() & ~full)
        self._apply_theme()
        self.board.setFocus()

    def set_dark(self, dark: bool | None) -> None:
        self.dark = dark
        self._apply_theme()

    def reset_layout(self) -> None:
        room = self.screen().availableSize()
        self.resize(max(1280, round(0.8 * room.width())), max(720, round(0.8 * room.height())))
        if self.screen().name():  # A screen that isn't real has no name, and no edges to keep within.
            self.resize(self.size().boundedTo(room - WINDOW_FRAME))
        self.board.even_out()
        self.middle.setSizes([10_000, 1])

    def _apply_theme(self) -> None:
        system = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = Theme.fitting(self.width(), self.height(), system if self.dark is None else self.dark, self._presenting)
        if theme == self.theme:
            return
        self.theme = theme
        QApplication.setPalette(theme.palette())
        self.setPalette(theme.palette())
        QApplication.setFont(theme.font())  # For dialogs.
        self.setFont(theme.font())  # For buttons and menus, whose kinds may have fonts of their own.
        for part in (self.board, self.side, self.controls):
            part.set_theme(theme)
        self._show_lesson()

    def _gesture(self, begun: bool) -> None:
        self.player.stop()
        self.session.history.hold(begun)

    def _show_scene(self, scene: Scene) -> None:
        self.toolbar.show_scene(scene)
        self.controls.show_scene(scene)
        if scene.symbol != self._symbol:
            self._symbol = scene.symbol
            self._show_lesson()
        self._show_title()

    def _show_frame(self, frame: Frame) -> None:
        self.board.show_frame(frame)
        if frame.scene.side is None and self.side.isVisible():
            self.board.setFocus()  # Or Qt would hand the arrow keys to the list of data.
        self.side.show_frame(frame)
        self.controls.show_frame(frame, self.session.scene)
        self.toolbar.show_model(frame.model)
        if (latex := frame.summary.formula) != self._formula:
            self._formula = latex
            self.session.typeset_ahead([latex], partial(self.controls.formula.set_latex, latex))

    def _show_lesson(self) -> None:
        self.lesson_bar.refresh(self.theme, self._symbol)
        self._show_title()

    def _show_title(self) -> None:
        name = self.lesson.path.name if self.lesson.path else self.session.scene.data.title
        title = f"{name.replace('[*]', '[*][*]')}[*] – regviz"
        if title != self.windowTitle():
            self.setWindowTitle(title)
        self.setWindowModified(self.lesson.unsaved)

    def _panel_menu(self, view: str, position: QPoint) -> None:
        menu = self.commands.menu(self._menus.of_panel(view), self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(position)

    def resizeEvent(self, event: QEvent) -> None:
        self._apply_theme()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            event.setAccepted(self.commands.press(event))
        elif self.banner.isVisible():
            self.banner.dismiss()
        elif self._presenting:
            self.toggle_presenting()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.opener.open_path(path)

    def _close_if_waiting(self) -> None:
        if self._closing_soon and self.session.exporting.running is None:
            self._closing_soon = False
            QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        # A file that is being written is finished first; its Cancel button is on screen.
        self._closing_soon = self.session.exporting.current is not None
        if self._closing_soon or not self.lesson.may_leave():
            event.ignore()
            return
        self.player.stop()
        self.controls.knobs.stop()
        if self._presenting:
            self.toggle_presenting()
        self.closing.emit()
        self.hide()  # A kernel can't be interrupted, so joining it may take a moment.
        self.session.close()
        event.accept()
