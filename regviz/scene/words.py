"""Numbers and penalties as they read on screen."""

import math

from regviz.engine.penalties import Penalty

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(SUPERSCRIPTS)


def number(value: float, digits: int = 3) -> str:
    """`digits` significant digits, so that only an exact zero ever reads as 0."""
    if value == 0:
        return "0"
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    if -3 <= int(exponent) < 6:
        text = f"{value:.{max(digits - 1 - int(exponent), 0)}f}"
    else:
        text = f"{mantissa}×{power_of_ten(int(exponent))}"
    return text.replace("-", "−")


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers for the sides of an inequality, with as many digits as it takes to see it."""
    digits = next((count for count in range(3, 10) if number(first, count) != number(second, count)), 3)
    return number(first, digits), number(second, digits)


def coefficient_text(value: float, tiny: bool = False) -> str:
    return "tiny, but not 0" if tiny else "exactly 0" if value == 0 else number(value)


def penalty_name(penalty: Penalty) -> str:
    if penalty.is_lasso:
        return "lasso"
    if penalty.is_ridge:
        return "ridge"
    if penalty.mix is not None:
        return "elastic net"
    return "p = ½" if penalty.p == 0.5 else f"p = {penalty.p:g}"


def sentence_case(text: str) -> str:
    """A capital first letter, except for the variable p."""
    return text if text.startswith("p =") else text[:1].upper() + text[1:]
