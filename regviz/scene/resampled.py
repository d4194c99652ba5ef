"""The current model refitted on many training sets: fresh ones where the truth is known, else bootstrap resamples."""

from collections.abc import Callable

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.engine.problem import prepare
from regviz.engine.resampling import bootstrap
from regviz.engine.teaching.refitting import Refits, refit
from regviz.errors import InputError, Progress
from regviz.scene.model import Model, Span
from regviz.scene.simulated import Simulated
from regviz.scene.state import State

LAMBDAS = 73
MAX_CELLS = 1_000_000
MAX_FEATURES = 500
ALL_KEPT_UP_TO = 50


def set_count(model: Model, penalty: Penalty) -> int:
    """Fewer where each path costs more, so that the wait stays near a second."""
    if len(model.names) <= 2:
        return 200
    direct = model.problem.loss == "squared" and (penalty.is_lasso or penalty.is_ridge)
    return 100 if direct and len(model.names) <= ALL_KEPT_UP_TO else 30


def kept_features(state: State) -> tuple[int, ...]:
    count = len(state.model.names)
    return tuple(range(count)) if count <= ALL_KEPT_UP_TO else state.pair


def refits(state: State, penalty: Penalty) -> Refits | None:
    """At λ = 0 and across the slider's range; None until the background lane has them."""
    if state.rows.X.size > MAX_CELLS or len(state.model.names) > MAX_FEATURES:
        raise InputError(f"Refitting many times is limited to {MAX_CELLS:,} cells and {MAX_FEATURES} features.")
    title = f"Fitting {set_count(state.model, penalty)} training sets"
    return state.study(title, _refits, penalty, state.lambda_range, kept_features(state))


def _refits(
    model: Model, penalty: Penalty, span: Span, features: tuple[int, ...], *, progress: Progress, publish: Callable
) -> Refits:
    assert model.rows is not None
    data, rows = model.data, model.rows
    rng = np.random.default_rng([data.seed if isinstance(data, Simulated) else 0, 2])
    sets, lambdas = set_count(model, penalty), np.append(0.0, np.geomspace(*span, LAMBDAS))
    if isinstance(data, Simulated):
        problems = (prepare(*data.sample(rng, data.count), rows.loss, model.standardize) for _ in range(sets))
        return refit(problems.__next__, sets, penalty, lambdas, features, progress)
    resamples = bootstrap(rows.X, rows.y, rows.loss, model.standardize, sets, rng, progress, rows.groups)
    return refit(resamples.__next__, sets, penalty, lambdas, features, progress)
