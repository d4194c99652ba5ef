"""Why a column is not a feature by default: it labels the rows, or says nothing about them."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

ROW_NUMBER = "row number"
MAX_DEFAULT_LEVELS = 100

_THING = (
    r"subject|participant|patient|sample|respondent|case|record|row|student|customer|client|user|employee|passenger"
    r"|person|member|order|item|product|invoice|account|ticket|transaction|serial|roll|run|trial|obs(?:ervation)?"
)
_ROW_NAME = re.compile(
    rf"(?i)#|no\.?|nr\.?|n°|idx|rownames?|row\.names|unnamed: [\d.]+|s(?:erial|l|r)?[ ._]*no\.?|__index_level_\d__"
    rf"|(?:{_THING})[ ._]*(?:id|no\.?|nr\.?|num(?:ber)?|#)?"
)
_MAYBE_ROW_NAME = re.compile(r"(?i)|num(?:ber)?|index|key|rows|(?-i:X)|column 1|.*[ ._](?:no\.?|nr\.?|number|#)")
"""Names that measurements have too, so the values must count the rows."""
_ID_NAME = re.compile(rf"(?i:(?:^|[ ._-])(?:id|uuid|identifier)$|^id[ ._-]|^(?:{_THING})id$)|[a-z]I[Dd]$")
_CODE_NAME = re.compile(r"(?i)(?:zip|postal|post|pin|calling)[ ._-]?code$|(?:^|[ ._])(?:zip|plz)$")
_PHONE_NAME = re.compile(r"(?i)phone(?:[ ._]?(?:number|no))?$")
_DATE_NAME = re.compile(
    r"(?i)(?:^|(?<!\bto)(?<!_to)[ ._])(?:date|datum|fecha|timestamp|datetime|dob)(?:$|[ ._])|(?-i:[a-z](?<!To)Date)$"
    r"|^(?:data|(?:born|joined|created|updated|hired)(?:[ ._](?:at|on))?)$"
)
_QUANTITY_NAME = re.compile(
    r"(?i)^[a-z]\d?$|\(|(?<![a-z])(?:time|year|month|week|day|hour|minute|second|age|dose|period|trend|size|step"
    r"|epoch|temp(?:erature)?|distance|depth|level|count)s?(?![a-z])"
)
LONG_COUNT = 100
"""Past this many rows, 1, 2, 3, … is taken for row numbers unless its name is that of a quantity."""
_SPLIT_NAME = re.compile(r"(?i)(?:is[ ._]?)?train(?:ing)?(?:[ ._]?set)?|is[ ._]?test|split|fold|train[ ._/]?test")
_SPLIT_LEVELS = {"train", "training", "test", "testing", "valid", "validation", "val"}


def names_rows(name: str) -> bool:
    """Whether a column of this name holds IDs, codes or row numbers."""
    return bool(_ROW_NAME.fullmatch(name) or any(each.search(name) for each in (_ID_NAME, _CODE_NAME, _PHONE_NAME)))


def number_left_out(name: str, values: NDArray[np.float64], low: float, high: float, first: bool) -> str | None:
    """`name` is as written, so blank if the file gave none. `values` has no NaN, and runs from `low` to `high`."""
    if low == high:
        return "constant"
    if low >= 2e4 and _DATE_NAME.search(name) and _could_be_dates(name, values, low, high):
        return "date"
    if not (low.is_integer() and high.is_integer()) or (np.floor(values) != values).any():
        return None
    if (_ID_NAME.search(name) and (low, high) != (0, 1)) or _CODE_NAME.search(name):
        return "ID"
    if low >= 1e5 and _PHONE_NAME.search(name):
        return "ID"
    if name.lower() != "training" and _SPLIT_NAME.fullmatch(name) and low in (0, 1):
        folds = name.lower() in ("fold", "split") and len(np.unique(values)) == high - low + 1 <= 20
        return "marks training rows" if folds or high - low == 1 else None
    return _row_label(name, values, low, high, first) if low >= 0 else None


def _row_label(name: str, values: NDArray[np.float64], low: float, high: float, first: bool) -> str | None:
    """Whole numbers that are sorted or all different may well be a measurement, so the name has to agree."""
    dense = high - low < 2 * len(values)
    if _ROW_NAME.fullmatch(name) and len(np.unique(values)) == len(values):
        return ROW_NUMBER if dense else "ID"
    if first and not name:  # where pandas and R write their index, which may be filtered, shuffled or restarted
        steps = np.diff(values)
        measured = 1800 <= low <= high <= 2200 or (steps[0] > 1 and (steps == steps[0]).all())
        return None if measured else ROW_NUMBER
    if low > 1 or high - low + 1 != len(values) or not (np.diff(values) == 1).all():
        return None
    if _MAYBE_ROW_NAME.fullmatch(name):
        return ROW_NUMBER if len(values) >= 8 or name.lower() == "index" else None
    return ROW_NUMBER if len(values) > LONG_COUNT and not _QUANTITY_NAME.search(name) else None


def _could_be_dates(name: str, values: NDArray[np.float64], low: float, high: float) -> bool:
    """Spreadsheet day numbers, yyyymmdd, or Unix times."""
    if name.lower() == "data" and (values % 1).any():
        return False
    return any(start <= low and high <= end for start, end in ((2e4, 6e4), (1.9e7, 2.1e7), (5e8, 3e9), (5e11, 3e12)))


def is_free_text(levels: int, filled: int) -> bool:
    """Too few repeats for the words to be categories."""
    return (levels == filled and levels > 3) or (levels > 10 and levels > filled / 2)


def category_left_out(name: str, levels: Sequence[str], filled: int, missing: int) -> str | None:
    if len(levels) + bool(missing) < 2:
        return "constant"
    if (_ID_NAME.search(name) and len(levels) > 10) or (_CODE_NAME.search(name) and levels[0].isdecimal()):
        return "ID"
    if len(levels) > MAX_DEFAULT_LEVELS or (len(levels) > 20 and len(levels) > filled / 5):
        return f"{len(levels):,} levels"
    marks_split = name.lower() != "training" and _SPLIT_NAME.fullmatch(name) and len(levels) == 2
    if marks_split or (len(levels) > 1 and {level.lower() for level in levels} <= _SPLIT_LEVELS):
        return "marks training rows"
    return None


def date_left_out(levels: Sequence[str]) -> str:
    """A bare 1:23:45 may be a time of day or a duration."""
    return "time" if re.match(r"-?\d+:", levels[0]) else "date"


def text_left_out(name: str, levels: Sequence[str], filled: int) -> str:
    codes = len(levels) == filled and not any(" " in level for level in levels[:200])
    return "ID" if codes or _ID_NAME.search(name) else "free text"
