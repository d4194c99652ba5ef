"""A Frame is all that is drawn for one Scene."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from regviz.engine.solver import Solution
from regviz.errors import InputError, Progress, ignore_progress
from regviz.scene.model import Model, Span, build_model
from regviz.scene.scene import Scene
from regviz.scene.state import NotYet, State, Study
from regviz.scene.summary import Summary, summarise


@dataclass(frozen=True)
class Unavailable:
    """The part of a view that has nothing to draw for this Scene."""

    reason: str


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    model: Model
    lam: float
    lambda_range: Span
    selected: int
    solution: Solution
    summary: Summary
    parts: dict[str, Any]
    """By view. A quick frame lacks those that wait for a path."""
    complete: bool
    studies: tuple[Study, ...]
    """The background work that its views still wait for."""
    unfinished: frozenset[str]
    """The views that wait for it."""


def build_frame(scene: Scene, model: Model, quick: bool = False, progress: Progress = ignore_progress) -> Frame:
    """With `quick`, only the current fit is solved, and what needs a new path is left out."""
    state = State(scene, model, quick, progress)
    parts, unfinished = {}, set()
    for view in scene.visible_views:
        asked = len(state.studies)
        try:
            parts[view] = import_module(f"regviz.scene.views.{view}").build(state)
        except InputError as error:
            parts[view] = Unavailable(str(error))
        except NotYet:
            continue
        if len(state.studies) > asked:
            unfinished.add(view)
    return Frame(
        scene=scene,
        model=model,
        lam=state.lam,
        lambda_range=state.lambda_range,
        selected=state.selected,
        solution=state.solution,
        summary=summarise(state),
        parts=parts,
        complete=len(parts) == len(scene.visible_views) and state.has_trace(state.penalty),
        studies=tuple(state.studies),
        unfinished=frozenset(unfinished),
    )


def finished_frame(scene: Scene, previous: Model | None = None, progress: Progress = ignore_progress) -> Frame:
    """The Frame that the window ends on, with all background work done in the calling thread."""
    model = build_model(scene, previous)
    while (frame := build_frame(scene, model)).studies:
        frame.studies[0].run(progress)
    return frame
