"""Predictions: the fit's predictions against the actual target, for the training rows and the test set."""

from dataclasses import dataclass

import numpy as np

from regviz.scene.coefficients import classes_of
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span
from regviz.scene.predicting import held_out_error, predictions
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import number, sentence_case

MAX_POINTS = 600


@dataclass(frozen=True, eq=False)
class Sample:
    """The training rows or the test rows, and those of them that are drawn."""

    name: str
    X: np.ndarray
    y: np.ndarray
    variance: float
    drawn_X: np.ndarray
    drawn_y: np.ndarray
    jitter: np.ndarray
    """From −1 to 1, to spread the points of one class."""


@dataclass(frozen=True, eq=False)
class Scatter:
    sample: Sample
    predicted: np.ndarray
    """For the rows that are drawn."""
    confusion: np.ndarray | None
    """Counts of all rows, by actual class and then predicted class."""


@dataclass(frozen=True, eq=False)
class Predictions:
    scatters: tuple[Scatter, ...]
    target: str
    classes: tuple[str, str] | None
    span: Span
    """Of the target."""
    role: Role
    caption: str


def build(state: State) -> Predictions:
    rows, model, fit = state.rows, state.model, state.solution
    scatters, sentences, classes = list[Scatter](), list[str](), classes_of(model)
    for sample in _samples(model):
        confusion = None
        if classes:
            guessed = predictions(model, fit, sample.X) > 0.5
            confusion = np.bincount(2 * sample.y.astype(int) + guessed, minlength=4).reshape(2, 2)
            right, count = int(confusion.trace()), len(sample.y)
            score = f"{right:,} of {count:,} right, an accuracy of {right / count:.1%}"
        else:
            training_error = max(state.loss, 0.0) * model.problem.scaling.y_scale**2
            error = training_error if sample.X is rows.X else held_out_error(model, fit) or 0.0
            score = f"root mean squared error {number(error**0.5)}" if not sentences else number(error**0.5)
            if sample.variance > 0:
                score += f", R²\u00a0=\u00a0{number(round(1 - error / sample.variance, 3))}"
        sentences.append(sentence_case(f"{sample.name}: {score}."))
        scatters.append(Scatter(sample, predictions(model, fit, sample.drawn_X), confusion))
    if any(len(scatter.sample.y) > MAX_POINTS for scatter in scatters):
        sentences.append(f"Figures count every row; up to {MAX_POINTS} of each set are drawn.")
    return Predictions(tuple(scatters), rows.target, classes, _span(model), role_of(state.penalty), " ".join(sentences))


@remembered
def _samples(model: Model) -> tuple[Sample, ...]:
    rows, rng, samples = model.rows, np.random.default_rng(0), []
    assert rows is not None
    for name, X, y in (("training", rows.X, rows.y), ("test", rows.test_X, rows.test_y)):
        if len(y):
            drawn = np.sort(rng.choice(len(y), MAX_POINTS, replace=False)) if len(y) > MAX_POINTS else slice(None)
            variance = float(np.var(y - y[0]))
            samples.append(Sample(name, X, y, variance, X[drawn], y[drawn], rng.uniform(-1, 1, len(y[drawn]))))
    return tuple(samples)


@remembered
def _span(model: Model) -> Span:
    y = np.concatenate([sample.drawn_y for sample in _samples(model)])
    low, high = float(y.min()), float(y.max())
    margin = max(0.08 * (high - low), 1e-9 * abs(high)) if high > low else 0.1 * abs(high) or 1.0
    return low - margin, high + margin
