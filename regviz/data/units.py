"""Whether a new file's numbers are in the units of those that were fitted."""

import numpy as np

from regviz.data.table import Column, quoted
from regviz.errors import InputError


def require_same_unit(fitted: Column, new: Column, file: str) -> None:
    """Bare numbers are taken to be in the other's unit, unless they could be a percentage's fractions."""
    if fitted.values is None or new.values is None or fitted.unit.casefold() == new.unit.casefold():
        return
    name = quoted(new.name)
    if fitted.unit and new.unit:
        raise InputError(f"{name} was in {quoted(fitted.unit)} in the fit, but is in {quoted(new.unit)} in {file}.")
    sizes = np.abs(new.values if fitted.unit else fitted.values)
    if "%" in (fitted.unit, new.unit) and (sizes > 0).any() and np.median(sizes[sizes > 0]) <= 1:
        signed, bare = ("the fit", file) if fitted.unit else (file, "the fit")
        raise InputError(
            f"{name} has % signs in {signed}, where 80% is 80, but numbers below 1 in {bare}, where it may be 0.8, "
            "as in a workbook. Write both the same way."
        )
