"""Error by degree: the unpenalised polynomial's training and test error, as it is given more freedom."""

from functools import lru_cache

import numpy as np

from regviz.engine.penalties import RIDGE
from regviz.scene.held_out import ErrorCurves, both_errors, error_curves
from regviz.scene.model import build_model
from regviz.scene.scene import Scene
from regviz.scene.simulated import MAX_DEGREE, Polynomial
from regviz.scene.state import State
from regviz.scene.views.curve import polynomial_of
from regviz.scene.views.errors import Errors, errors_now


def build(state: State) -> Errors:
    curves = _curves(polynomial_of(state).but(degree=1), state.scene.standardize)
    caption = f"With no penalty, the test error is least at degree {curves.x[curves.test.argmin()]}."
    if state.lam:
        caption += " The large dots are the penalised fit."
    return errors_now(state, curves, caption)


@lru_cache(maxsize=4)  # Not on the model, which is new at every degree.
def _curves(data: Polynomial, standardize: bool) -> ErrorCurves:
    degrees, errors = np.arange(1, MAX_DEGREE + 1), []
    for degree in degrees.tolist():
        model = build_model(Scene(data.but(degree=degree), standardize=standardize))
        fit = model.course(RIDGE).solver.at(0.0)
        errors.append(both_errors(model, fit.w, fit.b))
    return error_curves(model, degrees, *np.hstack(errors))
