"""A fit in plain values and in plain text, for `regviz fit`."""

from typing import Any

from regviz.data.table import counted
from regviz.errors import printable
from regviz.scene.coefficients import INTERCEPT, classes_of, coefficients_of, data_notes, fit_notes
from regviz.scene.predicting import error_name, held_out_error
from regviz.scene.state import State
from regviz.scene.validation import Validation
from regviz.scene.words import penalty_name, sentence_case

ZEROS_LISTED_UP_TO = 60
"""With more features than this, the text leaves out those that are 0."""


def report(state: State, validation: Validation | None, notes: list[str]) -> dict[str, Any]:
    """Ready for JSON. `rows` counts the training rows, and errors are in the target's own units."""
    model, fit, rows = state.model, state.solution, state.model.rows
    found, cv = coefficients_of(model, fit), None
    if validation is not None:
        error, se = validation.least
        choices = {f"lambda_{rule}": lam for rule, lam in validation.choices.items()}
        cv = {"folds": validation.count, **choices, "error": error, "se": se}
        if not validation.cv.converged:
            notes = [*notes, "Some fits in the folds did not converge."]
    return {
        "rows": len(rows.y) if rows else 0,
        "test_rows": len(rows.test_y) if rows else 0,
        "target": rows.target if rows else None,
        "classes": classes_of(model),
        "penalty": penalty_name(state.penalty),
        "p": state.scene.p if state.scene.mix is None else None,
        "mix": state.scene.mix,
        "standardize": state.scene.standardize,
        "lambda": state.lam,
        "intercept": found.intercept,
        "coefficients": dict(zip(found.names, found.original.tolist(), strict=True)),
        "standardised": dict(zip(found.names, found.standardised.tolist(), strict=True)),
        "tiny": [name for name, tiny in zip(found.names, found.tiny.tolist(), strict=True) if tiny],
        "measure": error_name(model),
        "train_error": state.loss * model.problem.scaling.y_scale**2,
        "test_error": held_out_error(model, fit),
        "cross_validation": cv,
        "converged": fit.converged,
        "notes": [*data_notes(model), *notes, *fit_notes(fit)],
    }


def format_report(found: dict[str, Any]) -> str:
    coefficients, tiny = found["coefficients"], set(found["tiny"])
    cells = [("feature", "coefficient", "standardised"), (INTERCEPT, f"{found['intercept']:.8g}", "")]
    for name, value in coefficients.items():
        if name in tiny:
            cells.append((name, "tiny", "tiny"))
        elif value or len(coefficients) <= ZEROS_LISTED_UP_TO:
            cells.append((name, f"{value:.8g}", f"{found['standardised'][name]:.4g}"))
    width, unlisted = min(48, max(len(row[0]) for row in cells)), len(coefficients) + 2 - len(cells)
    errors = [f"training {found['train_error']:.5g}"]
    if cv := found["cross_validation"]:
        errors.append(f"cross-validated at λ min {cv['error']:.5g} ± {cv['se']:.3g}")
    if found["test_error"] is not None:
        errors.append(f"test {found['test_error']:.5g}")
    fitted = f" for {found['target']}, on {counted(found['rows'], 'row')}" if found["rows"] else ""
    lines = [
        f"{sentence_case(found['penalty'])} at λ = {found['lambda']:.6g}{fitted}",
        "",
        *(f"{name:{width}}  {value:>15}  {standardised:>12}".rstrip() for name, value, standardised in cells),
        *([f"The other {unlisted:,} are exactly 0."] if unlisted else []),
        "",
        f"{sentence_case(found['measure'])}: {', '.join(errors)}.",
        *found["notes"],
    ]
    return "\n".join(map(printable, lines))
