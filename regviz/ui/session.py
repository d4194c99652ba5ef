"""The loop at the heart of the window: an edit makes a Scene, a lane makes its Frame, and the panels are told."""

import gc
import time
from collections.abc import Callable
from functools import partial, reduce
from importlib import import_module
from typing import Any

from PySide6.QtCore import QObject, Signal

from regviz.engine.penalties import Penalty
from regviz.engine.warmup import warm_up
from regviz.errors import Cancelled, InputError
from regviz.scene.catalog import VIEWS
from regviz.scene.frame import Frame, build_frame
from regviz.scene.model import Model, build_model, survey
from regviz.scene.scene import MAX_LAMBDA, Scene
from regviz.scene.sources import TableData
from regviz.scene.state import Study
from regviz.scene.typeset import typeset
from regviz.ui.history import History
from regviz.ui.lanes import Lane, Ticket

SLOW_PATH = 0.025
"""Seconds. Where a path takes longer, the fit is shown without waiting for it."""
SLOW_FIT = 0.5
"""Seconds. A fit that takes longer is dropped once another penalty is wanted."""
YOUNG_STUDY = 0.3
"""Seconds. Only a study that takes longer is shown half done."""

Arrived = Callable[[Scene], None]
"""Called with the Scene that has just been left, once the new one is in place."""


class Session(QObject):
    scene_changed = Signal(object)
    frame_ready = Signal(object)
    failed = Signal(object)
    view_imported = Signal(str)
    refused = Signal(object, object, object)
    """A table didn't load: the InputError, the Scene, and the `Arrived` for another try."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scene = Scene()
        self.frame: Frame | None = None
        self.history = History()
        self.lanes = [Lane(self) for _ in range(6)]
        self.live, self.loading, self.studying, self.exporting, self._typesetting, self._warming = self.lanes
        for lane in self.lanes:
            lane.failed.connect(self.failed)
        self.loading.failed.connect(self._give_up_loading)
        self._pending: Scene | None = None
        self._travelling: tuple[int, Scene | None] = 0, None
        self.table_model: Model | None = None
        self._study: Study | None = None
        self._path_seconds = 0.0, 0.0
        """How long the last two paths took: one slow one may only have been compiling."""

    @property
    def latest(self) -> Scene:
        """The Scene that is being loaded, or else the one that is shown."""
        return self._pending or self.scene

    @property
    def idle(self) -> bool:
        return all(lane.running is None for lane in self.lanes if lane is not self._warming)

    def change(self, fields: dict[str, Any]) -> None:
        """Edit some fields. What is being loaded carries on, unless the edit is to its data."""

        def edited(scene: Scene) -> Scene:
            return reduce(lambda so_far, field: so_far.put(field, fields[field]), fields, scene)

        same_table = self._pending is not None and _same_table(self._pending, self.scene)
        scene = edited(self.scene)
        if scene.lam is None and scene.data != self.scene.data and self.frame and self.frame.model.serves(self.scene):
            # An automatic λ follows the data, and would drift while a sandbox is dragged.
            scene = scene if isinstance(scene.data, TableData) else scene.but(lam=self.frame.lam)
        if isinstance(scene.data, TableData) and any(f.startswith(("data", "standardize")) for f in fields):
            scene = edited(self.latest) if same_table else scene
            self.replace(scene, keep_share=scene.standardize != self.scene.standardize)
            return
        if same_table:
            self._pending = edited(self.latest)
        if scene != self.scene:
            self._commit(scene, self.history.record)

    def change_as_drawn(self, fields: dict[str, Any]) -> None:
        """An edit made on a picture, which means nothing if the picture is still of other data."""
        if self.frame is not None and self.frame.scene.is_about_the_same_as(self.scene):
            self.change(fields)

    def replace(self, scene: Scene, arrived: Arrived | None = None, keep_share: bool = False) -> None:
        """Go to another Scene. If its table can't be loaded, what is on screen stays.

        With `keep_share`, λ keeps its ratio to λ_top, for a change of units that moves both by decades.
        """
        self.cancel_loading()
        arrived = arrived or self.history.record
        if not isinstance(scene.data, TableData) or (self.table_model and self.table_model.serves(scene)):
            self._commit(scene, arrived)
        else:
            self.open(scene.data.source.name, lambda: scene, arrived, keep_share)
            self._pending = scene

    def open(
        self, name: str, make_scene: Callable[[], Scene], arrived: Arrived | None = None, keep_share: bool = False
    ) -> None:
        """Like `replace`, for a Scene that takes a while to make."""
        previous, penalty = self.table_model, self.scene.penalty

        def load(ticket: Ticket) -> None:
            scene = make_scene()
            try:
                model = build_model(scene, previous, lambda share: ticket.progress(0.8 * share))
                survey(model, progress=lambda share: ticket.progress(0.8 + 0.2 * share))
            except InputError as error:
                ticket.post(self._refuse, error, scene, arrived or self.history.record)
            else:
                ticket.post(self._loaded, scene, model, arrived or self.history.record, keep_share, penalty)

        self._pending = None
        self.loading.restart(load, f"Opening {name}")

    def cancel_loading(self) -> None:
        self._pending = None
        self.loading.cancel()

    def cancel_background(self) -> None:
        """What Cancel does: it stops the job whose progress is shown."""
        if self.loading.current:
            self.cancel_loading()
            self._tell()
        elif self.exporting.current:
            self.exporting.cancel()
        else:
            self.studying.cancel()

    def undo(self) -> None:
        self._travel(self._steps - 1)

    def redo(self) -> None:
        self._travel(self._steps + 1)

    def _travel(self, steps: int) -> None:
        history, wanted = self.history, self.history.at(steps)

        def arrived(before: Scene) -> None:
            # An edit made while the step's table was loading has rewritten the history.
            if history.at(steps) is wanted:
                history.went(steps, before)
            else:
                history.record(before)

        if steps == 0:
            self.cancel_background()
        elif wanted is not None:
            self.replace(wanted, arrived)
            self._travelling = steps, self._pending

    @property
    def _steps(self) -> int:
        """The undos or redos that are still waiting for their table."""
        steps, scene = self._travelling
        return steps if scene is not None and scene is self._pending else 0

    def start(self) -> None:
        self._tell()

    def typeset_ahead(self, formulas: list[str], then: Callable[[], object] = lambda: None) -> None:
        """Each takes a frame's time, and the very first ten times that."""

        def job(ticket: Ticket) -> None:
            for latex in formulas:
                ticket.progress(0)
                typeset(latex)
            ticket.post(then)

        self._typesetting.enqueue(job)

    def warm_up(self) -> None:
        """For a process that is regviz's own: load every kernel and panel, then spare the collector all of that."""

        def job(ticket: Ticket) -> None:
            warm_up(ticket.progress)
            for view in VIEWS:
                ticket.progress(1)
                import_module(f"regviz.ui.panels.{view}")
                ticket.post(self.view_imported.emit, view)
            ticket.post(gc.freeze)

        self._warming.submit(job)

    def close(self) -> None:
        for lane in self.lanes:
            lane.cancel()
        for lane in self.lanes:
            lane.close()

    def _loaded(self, scene: Scene, model: Model, arrived: Arrived, keep_share: bool, penalty: Penalty) -> None:
        if self._pending is None and self.scene.penalty != penalty:  # It was changed while the file was opening.
            scene = scene.but(p=self.scene.p, mix=self.scene.mix)
        scene, self._pending = self._pending or scene, None
        if keep_share and scene.lam and self.table_model is not None:
            ratio = model.problem.lambda_top / self.table_model.problem.lambda_top
            scene = scene.but(lam=min(scene.lam * ratio, MAX_LAMBDA))
        self.table_model = model if model.table else self.table_model
        self._path_seconds = (0.0, 0.0) if model.problem.loss == "squared" and len(model.names) <= 30 else (1.0, 1.0)
        self._commit(scene, arrived)

    def _refuse(self, error: InputError, scene: Scene, arrived: Arrived) -> None:
        self._give_up_loading()
        self.refused.emit(error, scene, arrived)

    def _give_up_loading(self) -> None:
        self._pending = None
        self._tell()  # Controls that ran ahead of the load go back to the truth.

    def _tell(self) -> None:
        self.scene_changed.emit(self.scene)
        self._solve()

    def _commit(self, scene: Scene, arrived: Arrived) -> None:
        before, self.scene = self.scene, scene
        if before != scene or arrived != self.history.record:
            arrived(before)
        self._tell()

    def _solve(self) -> None:
        last = self.frame.model if self.frame else None
        known = self.table_model if isinstance(self.scene.data, TableData) else last
        self.live.submit(partial(self._make_frames, self.scene, known))

    def _make_frames(self, scene: Scene, known: Model | None, ticket: Ticket) -> None:
        """On the live lane: the fit first, then the path, which gives way to a newer Scene."""

        def give_way(share: float) -> None:
            ticket.progress(share)
            if self.live.waiting and time.perf_counter() - started > 4 * SLOW_PATH:
                raise Cancelled

        def give_way_late(share: float) -> None:
            ticket.progress(share)
            moved_on = self.scene.penalty != scene.penalty or not model.serves(self.scene)
            if moved_on and self.live.waiting and time.perf_counter() - started > SLOW_FIT:
                raise Cancelled

        model, started = build_model(scene, known), time.perf_counter()
        if min(self._path_seconds) > SLOW_PATH:
            frame = build_frame(scene, model, quick=True, progress=give_way_late)
            ticket.post(self._show, frame)
            if frame.complete or self.live.waiting:
                return
        solves_path = not model.course(scene.penalty).has_trace(scene.lambda_range or model.lambda_range)
        started = time.perf_counter()
        try:
            ticket.post(self._show, build_frame(scene, model, progress=give_way))
        finally:
            if solves_path:
                self._path_seconds = self._path_seconds[1], time.perf_counter() - started

    def _show(self, frame: Frame) -> None:
        self.frame = frame
        wanted = frame.studies[0] if frame.studies else None
        if frame.complete and wanted != self._study:
            self._study = wanted
            self.studying.cancel()
            if wanted is not None:
                self.studying.submit(partial(self._run_study, wanted), wanted.title)
        self.frame_ready.emit(frame)

    def _run_study(self, study: Study, ticket: Ticket) -> None:
        def published() -> None:
            if study.latest()[1] or time.perf_counter() - started > YOUNG_STUDY:
                ticket.post(self._solve)

        started = time.perf_counter()
        if study.latest()[1]:  # It finished after the Frame that asked for it was made.
            published()
        else:
            study.run(ticket.progress, published)


def _same_table(one: Scene, other: Scene) -> bool:
    return (
        isinstance(one.data, TableData) and isinstance(other.data, TableData) and one.data.source == other.data.source
    )
