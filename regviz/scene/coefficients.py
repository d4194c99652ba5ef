"""A fit's coefficients as a reader wants them: in both units, as an equation, and with what to know about them."""

from dataclasses import dataclass

import numpy as np

from regviz.data.table import counted, listed
from regviz.engine.solver import Solution
from regviz.scene.model import Model
from regviz.scene.state import is_zero
from regviz.scene.summary import caveats
from regviz.scene.words import number, sentence_case

INTERCEPT = "(intercept)"
MAX_TERMS = 40


@dataclass(frozen=True, eq=False)
class Coefficients:
    """`standardised` is per standard deviation of the feature, and of a numeric target, however the fit was scaled."""

    names: tuple[str, ...]
    original: np.ndarray
    standardised: np.ndarray
    intercept: float
    zero: np.ndarray
    tiny: np.ndarray


def coefficients_of(model: Model, fit: Solution) -> Coefficients:
    problem = model.problem
    original, intercept = problem.scaling.original(fit.w, fit.b)
    target_sd = (problem.null_value**0.5 or 1.0) if problem.loss == "squared" else 1.0
    standardised = fit.w * problem.spread / target_sd
    return Coefficients(model.names, original + 0.0, standardised + 0.0, float(intercept), is_zero(fit), fit.tiny)


def classes_of(model: Model) -> tuple[str, str] | None:
    """The names of classes 0 and 1."""
    return model.rows.origin.design.classes if model.rows and model.rows.origin else None


def equation(model: Model, found: Coefficients) -> str:
    """In original units, with the largest effects first."""
    assert model.rows is not None
    classes, used = classes_of(model), np.flatnonzero(found.original)
    used = used[np.argsort(-np.abs(found.standardised[used]), kind="stable")]
    left = f"log-odds({model.rows.target} is {classes[1]})" if classes else model.rows.target
    terms = [
        f"{'−' if found.original[j] < 0 else '+'}\u00a0{number(abs(found.original[j]), 5)}\u00a0×\u00a0{found.names[j]}"
        for j in used[:MAX_TERMS]
    ]
    if len(used) > MAX_TERMS:
        terms.append(f"+ {counted(len(used) - MAX_TERMS, 'smaller term')}")
    return " ".join([left, "=", number(found.intercept, 5), *terms])


def data_notes(model: Model) -> list[str]:
    """The file's notes, and what only the training rows show."""
    notes, problem = list(model.notes), model.problem
    if problem.constant_target:
        notes.append("The target is constant, so every coefficient is 0.")
    if model.rows is not None and len(model.rows.test_y) and problem.constant.any():
        constant = [model.names[j] for j in np.flatnonzero(problem.constant)]
        notes.append(f"Constant in the training rows, and so with a coefficient of 0: {listed(constant)}.")
    return notes


def fit_notes(fit: Solution) -> list[str]:
    return [f"{sentence_case(caveat)}." for caveat in caveats(fit)]
