"""A Scene with its open choices made and its fit solved: what each view builds its part of the Frame from."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from regviz.engine.matching import lambda_for_loss
from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.engine.solver import Solution, Trace
from regviz.errors import InputError, Progress, ignore_progress
from regviz.scene.model import Model, Span, survey
from regviz.scene.rows import Rows
from regviz.scene.scene import Scene

Role = Literal["lasso", "ridge", "other"]


class NotYet(Exception):
    """A view needs a path that a quick frame may not stop to solve."""


@dataclass(frozen=True)
class Study:
    """Slow work for the background lane: `work(model, *arguments, progress=…, publish=…)`.

    `publish` takes a partial result, for a view that fills in as the work goes on.
    """

    title: str
    model: Model
    work: Callable[..., Any]
    arguments: tuple[Hashable, ...]

    def run(self, progress: Progress = ignore_progress, published: Callable[[], None] = lambda: None) -> None:
        def publish(result: Any, finished: bool = False) -> None:
            self.model.memo.keep(self.work, self.arguments, (result, finished))
            published()

        try:
            publish(self.work(self.model, *self.arguments, progress=progress, publish=publish), True)
        except InputError as error:
            publish(InputError(str(error)), True)

    def latest(self) -> tuple[Any, bool]:
        """The newest result, or None, and whether it is the last."""
        return self.model.memo.find(self.work, self.arguments) or (None, False)


def role_of(penalty: Penalty) -> Role:
    return "lasso" if penalty.is_lasso else "ridge" if penalty.is_ridge else "other"


class State:
    def __init__(self, scene: Scene, model: Model, quick: bool = False, progress: Progress = ignore_progress) -> None:
        self.scene = scene
        self.model = model
        self.problem = model.problem
        self.quick = quick
        self.progress = progress
        self.studies: list[Study] = []
        self.penalty = scene.penalty
        self.lambda_range: Span = scene.lambda_range or model.lambda_range
        self.lam = model.opening_lambda if scene.lam is None else scene.lam
        self.solution = model.course(self.penalty).solver.at(self.lam, progress)
        self._fits = {self.penalty: self.solution}

    @property
    def comparison(self) -> Penalty:
        return LASSO if self.penalty.is_ridge else RIDGE

    @property
    def penalties(self) -> tuple[Penalty, ...]:
        """The current penalty, then whichever of lasso and ridge it is not."""
        return tuple(dict.fromkeys([self.penalty, LASSO, RIDGE]))

    @cached_property
    def loss(self) -> float:
        return float(self.problem.value(self.solution.w, self.solution.b))

    @cached_property
    def pair(self) -> tuple[int, ...]:
        """The two features on Geometry's axes (or the only one). The selected feature is always among them."""
        if len(self.model.names) <= 2:
            return tuple(range(len(self.model.names)))
        chosen = [self.model.index[name] for name in self.scene.pair or () if name in self.model.index]
        first, second = chosen if len(set(chosen)) == 2 else survey(self.model).pair
        selected = self.model.index.get(self.scene.selected or "", first)
        return (first, second) if selected in (first, second) else (first, selected)

    @property
    def selected(self) -> int:
        return self.model.index.get(self.scene.selected or "", self.pair[-1])

    @property
    def rows(self) -> Rows:
        if self.model.rows is None:
            raise InputError("A sandbox has no rows. Choose an example or open a file to see this.")
        return self.model.rows

    def fit(self, penalty: Penalty) -> Solution:
        """Another penalty's fit to compare: at the same λ, or at the λ that gives the same training loss."""
        if penalty not in self._fits:
            solver = self.model.course(penalty).solver
            matched = self.scene.compare == "loss" and self.lam > 0
            lam = lambda_for_loss(self.problem, solver, self.loss) if matched else self.lam
            self._fits[penalty] = solver.at(lam, self.progress)
        return self._fits[penalty]

    def is_out_of_reach(self, penalty: Penalty) -> bool:
        """Whether `penalty` gets the current fit's loss only in the limit, as ridge does that of an all-zero fit."""
        matched = self.scene.compare == "loss" and penalty != self.penalty and self.lam > 0
        return matched and not penalty.makes_zeros and not self.solution.w.any()

    def has_trace(self, penalty: Penalty) -> bool:
        return not self.quick or self.model.course(penalty).has_trace(self.lambda_range)

    def trace(self, penalty: Penalty) -> Trace:
        if not self.has_trace(penalty):
            raise NotYet
        return self.model.course(penalty).trace(self.lambda_range, self.progress)

    def study(self, title: str, work: Callable[..., Any], *arguments: Hashable) -> Any:
        """The newest result of a `Study`, or None. The Frame asks for the study until it is finished."""
        study = Study(title, self.model, work, arguments)
        result, finished = study.latest()
        if not finished:
            self.studies.append(study)
        if isinstance(result, InputError):
            raise InputError(str(result))
        return result


def is_zero(solution: Solution) -> np.ndarray:
    """Which coefficients are exactly 0, as opposed to too small for a float."""
    return (solution.w == 0) & ~solution.tiny
