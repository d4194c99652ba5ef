"""Unit ball: every vector of size at most 1, and one vector measured in each way."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.engine.geometry import ball
from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.engine.teaching.norms import size
from regviz.scene.scene import Scene
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import penalty_name

SQUARE = np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]])
FAR = 100.0


@dataclass(frozen=True, eq=False)
class Size:
    name: str
    rule: str
    value: float
    role: Role | None
    current: bool


@dataclass(frozen=True, eq=False)
class Norms:
    role: Role
    ball: np.ndarray
    references: dict[Role, np.ndarray]
    vector: np.ndarray
    same_size: np.ndarray | None
    """The outline of the vectors that are as large as `vector`."""
    sizes: tuple[Size, ...]
    caption: str


def ball_penalty(scene: Scene) -> Penalty | None:
    """The penalty whose unit ball is shown, or None for p = ∞."""
    return None if scene.demo.infinite else scene.penalty


def ball_role(penalty: Penalty | None) -> Role:
    return "other" if penalty is None else role_of(penalty)


def build(state: State) -> Norms:
    penalty, demo = ball_penalty(state.scene), state.scene.demo
    vector, tip = np.array([demo.w1, demo.w2], dtype=float), np.array([1.0, 0.0])
    same_size = SQUARE * size(vector, math.inf) if penalty is None else ball(penalty, vector, FAR)
    return Norms(
        role=ball_role(penalty),
        ball=SQUARE if penalty is None else ball(penalty, tip, FAR),
        references={role_of(other): ball(other, tip, FAR) for other in (LASSO, RIDGE) if other != penalty},
        vector=vector,
        same_size=None if penalty == Penalty(0.0) else same_size,
        sizes=_sizes(vector, penalty),
        caption=_caption(penalty),
    )


def _sizes(vector: np.ndarray, penalty: Penalty | None) -> tuple[Size, ...]:
    rules = {0.0: "non-zeros", 1.0: "|w₁| + |w₂|", 2.0: "√(w₁² + w₂²)", math.inf: "largest |wⱼ|"}
    current = math.inf if penalty is None else penalty.p if penalty.mix is None else None
    roles: dict[float | None, Role] = {current: "other", 1.0: "lasso", 2.0: "ridge"}
    if current is not None:
        rules.setdefault(current, "ᵖ√(Σ|wⱼ|ᵖ)")
    names = {0.5: "½", math.inf: "∞"}
    sizes = [
        Size("L" + names.get(p, f"{p:g}"), rules[p], size(vector, p), roles.get(p), p == current) for p in sorted(rules)
    ]
    if penalty is not None and current is None:
        sizes.append(Size("net", "Σ pen(wⱼ)", float(penalty.value(vector).sum()), "other", True))
    return tuple(sizes)


def _caption(penalty: Penalty | None) -> str:
    if penalty is None:
        return "p = ∞: only the largest entry counts, so the ball is a square."
    if penalty.mix is not None:
        return "The elastic net’s ball bulges towards the circle, but keeps the diamond’s corners."
    if penalty.p == 0:
        return "p = 0: the “ball” is just the two axes, without end."
    if penalty.is_lasso or penalty.is_ridge:
        shape = "a diamond" if penalty.is_lasso else "a circle"
        return f"p = {penalty.p:g}: {shape}. Dashed: the same size as w."
    if penalty.convex:
        return f"p = {penalty.p:g}: convex, with no corners. Dashed: the same size as w."
    return f"{penalty_name(penalty)}: the ball isn’t convex, so this size is not a norm."
