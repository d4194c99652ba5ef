"""The one order of classes and levels, so that the window, the command line and Python agree on which is last."""

import math


def label_order(label: str) -> tuple[float, str, str]:
    """Numbers in numerical order, then words in alphabetical order whatever their case."""
    digits = label.removeprefix("-").replace(".", "", 1)
    return float(label) if digits.isdecimal() else math.inf, label.casefold(), label
