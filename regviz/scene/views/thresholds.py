"""Thresholds: the selected coefficient's estimate against its unpenalised value z, for each penalty."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import Penalty
from regviz.errors import InputError
from regviz.scene.model import survey
from regviz.scene.sources import Sandbox
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import coefficient_text, number, penalty_name

HARD = Penalty(0.0)
NAMES = {HARD: "hard threshold (L0)", Penalty(1.0): "soft threshold (L1)", Penalty(2.0): "proportional (L2)"}


@dataclass(frozen=True, eq=False)
class Rule:
    """`role` is None for the hard threshold while another penalty has the third colour."""

    role: Role | None
    name: str
    current: bool
    line: np.ndarray
    point: np.ndarray
    reading: str


@dataclass(frozen=True, eq=False)
class Thresholds:
    name: str
    reach: float
    z: float
    rules: tuple[Rule, ...]
    caption: str


def build(state: State) -> Thresholds:
    j, fit, model = state.selected, state.solution, state.model
    loss, name = state.problem.slice(fit.w, fit.b, (j,)), model.names[j]
    if not loss.quadratic:
        raise InputError("With log-loss, the estimate is not a function of the unpenalised value alone.")
    curvature, lowest = float(loss.hessian(0.0)[0, 0]), loss.minimum()
    if curvature <= 0 or lowest is None:
        raise InputError(f"{name} is the same in every row, so it has no unpenalised value.")
    z, extent = float(lowest[0]), survey(model)
    largest = float(max(extent.high[j], -extent.low[j]))
    reach = max(2.0, 1.2 * largest) if isinstance(model.data, Sandbox) else 2 * largest or 1.0
    penalties = dict.fromkeys([*state.penalties, HARD])
    rules = tuple(_rule(state, penalty, curvature, z, reach) for penalty in penalties)
    caption = f"Unpenalised, {name} would be z = {number(z)}."
    if len(model.names) > 1:
        caption += f" The rest stay as fitted, so only the {penalty_name(state.penalty)} point is a real fit."
    return Thresholds(name, reach, z, rules, caption)


def _rule(state: State, penalty: Penalty, curvature: float, z: float, reach: float) -> Rule:
    step = state.lam / curvature
    edge = min(penalty.zero_threshold(state.lam, curvature) / curvature, 3 * reach)
    beyond = edge * (1 + 1e-9) + 3 * reach * np.linspace(0, 1, 50) ** 2
    zs = np.concatenate([[0, edge * (1 - 1e-9)], beyond])
    right = np.column_stack([zs, penalty.prox(zs, step)])
    if not penalty.convex:
        right = np.insert(right, 2, np.nan, axis=0)
    estimate = float(penalty.prox(z, step))
    return Rule(
        role=None if penalty == HARD and len(state.penalties) > 2 and penalty != state.penalty else role_of(penalty),
        name=NAMES.get(penalty, penalty_name(penalty)),
        current=penalty == state.penalty,
        line=np.vstack([-right[::-1], right]),
        point=np.array([z, estimate]),
        reading=coefficient_text(estimate, estimate == 0 and z != 0 and not penalty.makes_zeros),
    )
