"""Coefficients: the fit as a table and an equation, and why the selected coefficient is or isn't zero."""

import re
from dataclasses import dataclass

import numpy as np

from regviz.engine.penalties import LASSO, Penalty
from regviz.errors import Progress
from regviz.scene.coefficients import Coefficients, coefficients_of, equation
from regviz.scene.memo import remembered
from regviz.scene.model import Model, survey
from regviz.scene.state import State
from regviz.scene.views.coefficient import explain
from regviz.scene.words import number


@dataclass(frozen=True, eq=False)
class Orders:
    """What doesn't change with λ. Each array lists the features in one order."""

    alphabetical: np.ndarray
    prominent: np.ndarray
    ranks: np.ndarray
    """Each feature's place in `prominent`."""
    reach: float
    """The least size that a full bar stands for, so that bars shrink as their coefficients do."""


@dataclass(frozen=True, eq=False)
class Listing:
    found: Coefficients
    orders: Orders
    equation: str
    question: str
    answer: str
    rival: str | None
    """The correlated feature that took the selected one's place."""


def build(state: State) -> Listing:
    model, fit, j = state.model, state.solution, state.selected
    state.rows  # noqa: B018 - a sandbox has no units to tabulate
    found = coefficients_of(model, fit)
    sentences, rival = [explain(state, state.problem.slice(fit.w, fit.b, (j,)))], None
    if state.penalty.makes_zeros and not state.problem.constant[j] and not state.problem.constant_target:
        sentences.append(_entry_sentence(state))
        if found.zero[j] and state.lam > 0:
            rival, reason = _displacement(state)
            sentences.append(reason)
    return Listing(
        found=found,
        orders=_orders(model),
        equation=equation(model, found),
        question="Why is this zero?" if found.zero[j] else "Why isn’t this zero?",
        answer=" ".join(sentences),
        rival=rival,
    )


@remembered
def _orders(model: Model) -> Orders:
    keys = [re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()) for name in model.names]
    prominent = survey(model).prominent
    alphabetical = np.array(sorted(range(len(keys)), key=keys.__getitem__))
    moderate = coefficients_of(model, model.course(LASSO).solver.at(0.1 * model.problem.lambda_top))
    return Orders(alphabetical, prominent, np.argsort(prominent), float(np.abs(moderate.standardised).max()))


def _entry(model: Model, penalty: Penalty, j: int, progress: Progress, publish: object) -> float:
    """0 if feature j never enters."""
    return model.course(penalty).solver.entry(j, progress) or 0.0


def _entry_sentence(state: State) -> str:
    entry, symbol = state.study("Finding where it enters", _entry, state.penalty, state.selected), state.scene.symbol
    if entry is None:
        return f"It first enters at {symbol} = …"
    return f"It first enters at {symbol} = {number(entry)}." if entry else "It enters nowhere on the path."


@remembered
def _correlations(model: Model, j: int) -> np.ndarray:
    return model.problem.correlations(j)


def _displacement(state: State) -> tuple[str | None, str]:
    """Of the features in the fit that weaken the selected one's pull, the most correlated with it.

    None took its place if it would stay at 0 even with every other coefficient at 0.
    """
    problem, j, w = state.problem, state.selected, state.solution.w
    pull = float(problem.pull[j])
    if problem.slice(np.zeros_like(w), problem.null_intercept, (j,)).minimise(state.penalty, state.lam) == 0:
        return None, f"Nothing took its place: even on its own, its |R′(0)| is only {number(abs(pull))}."
    correlations = _correlations(state.model, j)
    weakening = np.flatnonzero(np.sign(w) * np.sign(correlations) == np.sign(pull))
    if not len(weakening):
        return None, "No one feature took its place."
    k = weakening[np.abs(correlations[weakening]).argmax()]
    name, correlation = state.model.names[k], number(correlations[k], 3 if abs(correlations[k]) > 0.99 else 2)
    verdict = (
        f"{name} (correlation {correlation}) took its place"
        if abs(correlations[k]) >= 0.5
        else f"the others share its work; the closest is {name} (correlation {correlation})"
    )
    return name, f"On its own it would be in the fit, with |R′(0)| = {number(abs(pull))}, but {verdict}."
