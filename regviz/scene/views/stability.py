"""Stability: how often each feature is selected when the training rows are drawn again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regviz.data.table import counted
from regviz.engine.grids import grid_range
from regviz.engine.penalties import Penalty
from regviz.engine.progress import part_of
from regviz.engine.resampling import selection_frequency
from regviz.errors import InputError, Progress
from regviz.scene.model import Model
from regviz.scene.state import Role, State, role_of
from regviz.scene.words import number, penalty_name, sentence_case

BATCHES, BATCH = 20, 5
GRID_SIZE = 80
MAX_BARS = 60
STEADY = 0.8


@dataclass(frozen=True, eq=False)
class Frequencies:
    """`shares` has a row for each of `lambdas` and a column for each feature."""

    lambdas: np.ndarray
    shares: np.ndarray
    resamples: int


@dataclass(frozen=True)
class Bar:
    name: str
    share: float
    in_fit: bool


@dataclass(frozen=True, eq=False)
class Stability:
    bars: tuple[Bar, ...]
    """The most often selected first."""
    selected: Bar
    role: Role
    caption: str


def build(state: State) -> Stability:
    names, w = state.rows.names, state.solution.w
    if not state.penalty.makes_zeros:
        name = sentence_case(penalty_name(state.penalty))
        raise InputError(f"{name} keeps every feature in every resample. Choose p ≤ 1 to see which ones stay.")
    found = state.study("Resampling", _resample, state.penalty, state.scene.folding.seed)
    if found is None:
        raise InputError("Resampling…")
    nearest = np.abs(np.log(found.lambdas) - np.log(max(state.lam, 1e-300))).argmin()
    shares = found.shares[nearest]
    order = np.lexsort((-np.abs(w), -shares))[:MAX_BARS]
    bars = [Bar(names[j], float(shares[j]), bool(w[j])) for j in (*order, state.selected)]
    steady = int((shares >= STEADY).sum())
    drawn = "bootstrap resamples" if state.rows.groups is None else "resamples of whole groups"
    caption = (
        f"In {found.resamples} {drawn} at {state.scene.symbol} = {number(found.lambdas[nearest])}, the "
        f"nearest studied, {counted(steady, 'feature')} {'is' if steady == 1 else 'are'} selected at least "
        f"{STEADY:.0%} of the time. Grey: 0 in this fit."
    )
    return Stability(tuple(bars[:-1]), bars[-1], role_of(state.penalty), caption)


def _resample(
    model: Model, penalty: Penalty, seed: int, progress: Progress, publish: Callable[[Frequencies], None]
) -> Frequencies:
    rows = model.rows
    assert rows is not None
    high, low = grid_range(model.problem, penalty)
    # A resample's features can enter at a larger λ than any of the whole sample's.
    lambdas = np.geomspace(4 * high, low, GRID_SIZE)
    counts = np.zeros((len(lambdas), len(model.names)))
    for batch in range(BATCHES):
        sample = rows.X, rows.y, rows.loss, model.standardize
        own_seed, own_progress = seed * BATCHES + batch, part_of(progress, batch, BATCHES)
        shares = selection_frequency(*sample, penalty, lambdas, BATCH, own_seed, own_progress, rows.groups)
        counts += np.rint(BATCH * shares)
        done = BATCH * (batch + 1)
        publish(found := Frequencies(lambdas, counts / done, done))
    return found
