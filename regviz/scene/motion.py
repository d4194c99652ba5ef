"""Small moves of a Scene's numbers: the keyboard's nudges, and sweeps."""

import numpy as np

from regviz.scene.frame import Frame
from regviz.scene.model import Span
from regviz.scene.scene import Scene

LAMBDA_STEP = 10**0.05
P_STEP = 0.05


def nudged_lambda(lam: float, lambda_range: Span, direction: int) -> float:
    """A step of a twentieth of a decade, with the stop at 0 below the range."""
    low, high = lambda_range
    if lam == 0:
        return low if direction > 0 else 0.0
    moved = lam * LAMBDA_STEP**direction
    return min(moved, max(high, lam)) if direction > 0 else moved if moved > 0.999 * low else 0.0


def nudged_shape(scene: Scene, direction: int) -> dict[str, float]:
    """A step of p, or of the elastic net's mix, to a round value."""
    field, high = ("p", 4.0) if scene.mix is None else ("mix", 1.0)
    return {field: min(max(round((round(scene.get(field) / P_STEP) + direction) * P_STEP, 2), 0.0), high)}


def sweep_span(frame: Frame) -> Span:
    """The λs over which most happens, or the Scene's own range."""
    top = frame.model.problem.lambda_top
    return frame.scene.lambda_range or (2e-3 * top, (1.5 if frame.scene.penalty.makes_zeros else 30) * top)


def sweep(frame: Frame, field: str, count: int) -> list[Scene]:
    """Scenes with "lam" rising, or with "p" falling from 2 to 0 at the current λ."""
    if field == "lam":
        return [frame.scene.but(lam=lam) for lam in np.geomspace(*sweep_span(frame), count).tolist()]
    return [frame.scene.but(lam=frame.lam, mix=None, p=p) for p in np.linspace(2, 0, count).round(2).tolist()]
