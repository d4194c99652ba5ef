"""The intercept: what would go wrong if it were penalised like a weight."""

import numpy as np

from regviz.scene.lone_feature import RightAndWrong, lone_fit, scatter
from regviz.scene.state import State
from regviz.scene.words import number


def build(state: State) -> RightAndWrong:
    fit, problem = lone_fit(state), state.problem
    unit = problem.scaling.y_scale
    shift = state.scene.experiment.shift * unit * problem.null_value**0.5
    rows, free = scatter(state.model, state.selected, shift, True), fit.y_mean + shift
    # The feature is centred, so b has a problem of its own: to minimise (ȳ − b)² + λ·pen(b).
    miss = unit * float(state.penalty.prox(free / unit, state.lam / 2) - free / unit)
    ends = np.array(rows.x_range)
    line = np.column_stack([ends, fit.predict(ends) + shift])
    added = f", with {number(shift)} added to every {rows.names[1]}" if shift else ""
    return RightAndWrong(
        scatter=rows,
        highlighted=None,
        role=fit.role,
        right=line,
        wrong=line + np.array([0, miss]),
        names=("free intercept", "penalised intercept"),
        measure="off on average by",
        readings=(0.0, miss),
        caption=f"Fitted on {rows.names[0]} alone{added}. regviz always leaves the intercept free.",
    )
