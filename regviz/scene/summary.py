"""The objective and the state of the fit, as shown beside the sliders."""

from dataclasses import dataclass

from regviz.engine.penalties import Penalty
from regviz.engine.solver import Solution
from regviz.scene.state import State, is_zero
from regviz.scene.words import number


@dataclass(frozen=True)
class Summary:
    formula: str
    """LaTeX. It holds no changing number, so a drag doesn't typeset it again."""
    arithmetic: str
    zeros: str
    caveats: tuple[str, ...]


def summarise(state: State) -> Summary:
    solution = state.solution
    budget = float(state.penalty.value(solution.w).sum())
    total = state.loss + state.lam * budget
    return Summary(
        formula=objective_formula(state.penalty, state.scene.symbol),
        arithmetic=f"{number(total)} = {number(state.loss)} + {number(state.lam)} × {number(budget)}",
        zeros=_count_of_zeros(int(is_zero(solution).sum()), len(solution.w)),
        caveats=caveats(solution),
    )


def objective_formula(penalty: Penalty, symbol: str) -> str:
    if penalty.mix is not None:
        term = r"(\mathrm{mix}\,|w_j| + (1-\mathrm{mix})\,w_j^2)"
    else:
        term = {0: r"[w_j \neq 0]", 1: "|w_j|", 2: "w_j^2"}.get(penalty.p, "|w_j|^p")  # type: ignore[call-overload]
    return rf"J(w) = R(w) + {symbol} \, \sum {term}"


def caveats(solution: Solution) -> tuple[str, ...]:
    found = {
        "no finite fit: the classes are separable": not solution.finite,
        "did not converge": solution.finite and not solution.converged,
        "local minimum": solution.local,
        "not unique" + (": minimum-norm fit" if solution.lam == 0 else ""): not solution.unique,
    }
    return tuple(caveat for caveat, applies in found.items() if applies)


def _count_of_zeros(zeros: int, total: int) -> str:
    if total == 1:
        return "the coefficient is 0" if zeros else "the coefficient is not 0"
    return f"{zeros:,} of {total:,} coefficients {'is' if zeros == 1 else 'are'} 0"
