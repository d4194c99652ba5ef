"""Scaling new rows: by the training rows' statistics, as regviz does, or wrongly by their own."""

import numpy as np

from regviz.engine.scaling import centre_columns
from regviz.scene.held_out import rows_with_test_set
from regviz.scene.lone_feature import RightAndWrong, lone_fit, pairs, scatter, thinned
from regviz.scene.memo import remembered
from regviz.scene.model import Model
from regviz.scene.state import State
from regviz.scene.words import number


def build(state: State) -> RightAndWrong:
    fit, model, j = lone_fit(state), state.model, state.selected
    rows_with_test_set(state)
    rows = scatter(model, j)
    batch, own_mean, stretch = _batch(model, j, state.scene.experiment.batch)

    def mistaken(x: np.ndarray) -> np.ndarray:
        return fit.predict(fit.x_mean + stretch * (x - own_mean))

    (x, y), ends = batch.T, np.array(rows.x_range)
    return RightAndWrong(
        scatter=rows,
        highlighted=thinned(batch),
        role=fit.role,
        right=np.column_stack([ends, fit.predict(ends)]),
        wrong=np.column_stack([ends, mistaken(ends)]),
        names=("training statistics", "their own statistics"),
        measure="mean squared error",
        readings=(float(np.mean((y - fit.predict(x)) ** 2)), float(np.mean((y - mistaken(x)) ** 2))),
        caption=(
            f"Fitted on {rows.names[0]} alone. Its mean is {number(fit.x_mean)} in the faint training rows, "
            f"and {number(own_mean)} in the {len(batch):,} new."
        ),
    )


@remembered
def _batch(model: Model, j: int, percent: float) -> tuple[np.ndarray, float, float]:
    """The test rows with the highest feature j, their mean of it, and the training scale over their own."""
    assert model.rows is not None
    points = pairs(model, j, model.rows.test_X, model.rows.test_y)
    batch = points[np.argsort(-points[:, 0], kind="stable")[: max(round(len(points) * percent / 100), 1)]]
    _, mean, sd = centre_columns(batch[:, :1])
    stretch = model.problem.scaling.x_scale[j] / sd[0] if model.standardize and sd[0] else 1.0
    return batch, float(mean[0]), float(stretch)
