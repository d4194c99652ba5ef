"""Cross-validation of a Scene's training rows, for the window and the command line alike."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.solver import Solution
from regviz.engine.validation import CrossValidation, Folds, assign_folds
from regviz.errors import Progress, ignore_progress
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.predicting import held_out_error
from regviz.scene.scene import Folding
from regviz.scene.state import State, Study

TITLE = "Cross-validating"


@dataclass(frozen=True, eq=False)
class Validation:
    """`cv` holds the folds that are done so far, out of `count`."""

    cv: CrossValidation
    count: int
    best: Solution | None = None
    """The fit to all training rows at λ_min, once every fold is done."""
    test_error: float | None = None
    """Of `best`."""

    @property
    def finished(self) -> bool:
        return self.best is not None

    @property
    def choices(self) -> dict[str, float]:
        """λ by the rules "min" and "1se". Empty until they are final."""
        return {"min": self.cv.lambda_min, "1se": self.cv.lambda_1se} if self.finished else {}

    @property
    def least(self) -> tuple[float, float]:
        """The error at λ_min, and its standard error."""
        place = np.argmax(self.cv.lambdas == self.cv.lambda_min)
        return float(self.cv.mean[place]), float(self.cv.se[place])


def fold_labels(owner: State | Model, folding: Folding) -> np.ndarray:
    """Each training row's fold, from 0."""
    rows = owner.rows
    assert rows is not None
    kind = folding.kind if rows.groups is None else "groups"
    return assign_folds(rows.y, folding.count, folding.seed, kind, rows.groups, rows.loss == "logistic")


@remembered
def folds_of(model: Model, folding: Folding) -> Folds:
    rows = model.rows
    assert rows is not None
    return Folds(rows.X, rows.y, fold_labels(model, folding), rows.loss, model.standardize)


def validated(state: State, penalty: Penalty) -> Validation | None:
    """What the background lane has found so far: None before the first fold is done."""
    state.rows  # noqa: B018 - a sandbox says here why it has nothing to validate
    found: Validation | None = state.study(TITLE, _validate, penalty, state.scene.folding)
    return found


def finished_validation(
    model: Model, penalty: Penalty, folding: Folding, progress: Progress = ignore_progress
) -> Validation:
    """The background lane's result if it is there, and otherwise the same, worked out in the calling thread."""
    found = Study(TITLE, model, _validate, (penalty, folding)).latest()[0]
    if isinstance(found, Validation) and found.finished:
        return found
    return _validate(model, penalty, folding, progress, lambda partial: None)


def _validate(
    model: Model, penalty: Penalty, folding: Folding, progress: Progress, publish: Callable[[Validation], None]
) -> Validation:
    folds = folds_of(model, folding)
    count = len(folds.sizes)
    cv = folds.validate(penalty, None, progress, lambda so_far: publish(Validation(so_far, count)))
    best = model.course(penalty).solver.at(cv.lambda_min)
    return Validation(cv, count, best, held_out_error(model, best))
