"""Fitted curve: a polynomial through noisy points, beside the truth that made them."""

from dataclasses import dataclass

import numpy as np

from regviz.errors import InputError
from regviz.scene.held_out import both_errors
from regviz.scene.memo import remembered
from regviz.scene.model import Model, Span
from regviz.scene.simulated import Polynomial
from regviz.scene.state import Role, State, role_of

ALONG = np.linspace(-1, 1, 321)
TEST_POINTS_DRAWN = 200


@dataclass(frozen=True, eq=False)
class Points:
    training: np.ndarray
    moved: np.ndarray
    test: np.ndarray
    truth: np.ndarray
    y_range: Span


@dataclass(frozen=True, eq=False)
class Curve:
    points: Points
    fitted: np.ndarray
    role: Role
    train_error: float
    test_error: float
    caption: str


def polynomial_of(state: State) -> Polynomial:
    if not isinstance(state.scene.data, Polynomial):
        raise InputError(f"This view is about a polynomial. Choose “{Polynomial.title}” from the list of data.")
    return state.scene.data


def build(state: State) -> Curve:
    data, fit = polynomial_of(state), state.solution
    coef, intercept = state.problem.scaling.original(fit.w, fit.b)
    train, test = both_errors(state.model, fit.w, fit.b)
    caption = f"Degree {data.degree}, fitted to {data.count} points that you can drag. The truth is dashed."
    fitted = np.column_stack([ALONG, data.powers(ALONG) @ coef + intercept])
    return Curve(_points(state.model, data), fitted, role_of(state.penalty), float(train[0]), float(test[0]), caption)


@remembered
def _points(model: Model, data: Polynomial) -> Points:
    assert model.rows is not None
    rows = model.rows
    training, test = np.column_stack([rows.X[:, 0], rows.y]), np.column_stack([rows.test_X[:, 0], rows.test_y])
    reach = max(2.2, 1.1 * float(np.abs(rows.y).max()))
    return Points(
        training=training,
        moved=training[[index for index, _, _ in data.moved if index < data.count]],
        test=test[:: len(test) // TEST_POINTS_DRAWN],
        truth=np.column_stack([ALONG, data.truth(ALONG[:, None])]),
        y_range=(-reach, reach),
    )
