"""Why a column is not a feature by default: it labels the rows, or says nothing about them."""

import re

import numpy as np
from numpy.typing import NDArray

ROW_NUMBER = "row number"
MAX_DEFAULT_LEVELS = 100

_ROW_NAME = re.compile(
    r"(?i)|#|no\.?|nr\.?|n°|num(?:ber)?|obs(?:ervation)?|index|idx|row[ ._]?(?:names?|num(?:ber)?|no)?s?|case|record"
    r"|unnamed: \d+|s(?:erial|l|r)?[ ._]*no\.?|subject|participant|patient|sample|respondent|key|__index_level_\d__"
)
_ID_NAME = re.compile(r"(?i:(?:^|[ ._-])(?:id|uuid|identifier)$|^id[ ._-])|[a-z]I[Dd]$")
_CODE_NAME = re.compile(r"(?i)(?:zip|postal|post|calling)[ ._-]?code$|^zip$|phone(?:[ ._]?(?:number|no))?$")
_DATE_NAME = re.compile(
    r"(?i)(?:^|[ ._])(?:date|datum|data|fecha|timestamp|datetime|dob|born|joined|created|updated|hired)(?:$|[ ._])"
    r"|(?-i:[a-z]Date)$"
)
_QUANTITY_NAME = re.compile(r"(?i)[a-z]\d?|.*\b(?:time|year|month|week|day|hour|age|dose|period|trend|size)s?\b.*")
_SPLIT_NAME = re.compile(r"(?i)(?:is[ ._]?)?train(?:ing)?(?:[ ._]?set)?|is[ ._]?test|split|fold|train[ ._/]?test")
_SPLIT_LEVELS = {"train", "training", "test", "testing", "valid", "validation", "val"}


def number_left_out(name: str, values: NDArray[np.float64], missing: int) -> str | None:
    """`name` is as written, so blank if the file gave none, and `values` has no NaN."""
    low, high = values.min(), values.max()
    if low == high:
        return "constant"
    if _DATE_NAME.search(name) and _could_be_dates(name, values):
        return "date"
    if not values[0].is_integer() or (values % 1).any():
        return None
    if _ID_NAME.search(name) or _CODE_NAME.search(name):
        return "ID"
    if name.lower() != "training" and _SPLIT_NAME.fullmatch(name) and high - low <= 20:
        return "marks training rows"
    counting = low in (0, 1) and bool((np.diff(values) == 1).all())
    if _ROW_NAME.fullmatch(name) and not missing and len(np.unique(values)) == len(values):
        return ROW_NUMBER if high - low < 2 * len(values) else "ID" if name else None
    # R names the row numbers of a file that it has read and written again X.
    if counting and len(values) >= 8 and (name == "X" or not _QUANTITY_NAME.fullmatch(name)):
        return ROW_NUMBER
    return None


def _could_be_dates(name: str, values: NDArray[np.float64]) -> bool:
    """Spreadsheet day numbers, yyyymmdd, or Unix times."""
    low, high = values.min(), values.max()
    if "data" in name.lower() and (values % 1).any():
        return False
    return any(start <= low and high <= end for start, end in ((2e4, 6e4), (1.9e7, 2.1e7), (5e8, 3e9), (5e11, 3e12)))


def is_free_text(levels: int, filled: int) -> bool:
    """Too few repeats for the words to be categories."""
    return (levels == filled and levels > 3) or (levels > 10 and levels > filled / 2)


def category_left_out(name: str, levels: tuple[str, ...], filled: int, missing: int) -> str | None:
    if len(levels) + bool(missing) < 2:
        return "constant"
    if _ID_NAME.search(name) and len(levels) > 10:
        return "ID"
    if len(levels) > MAX_DEFAULT_LEVELS or (len(levels) > 20 and len(levels) > filled / 5):
        return f"{len(levels):,} levels"
    marks_split = name.lower() != "training" and _SPLIT_NAME.fullmatch(name) and len(levels) == 2
    if marks_split or (len(levels) > 1 and {level.lower() for level in levels} <= _SPLIT_LEVELS):
        return "marks training rows"
    return None


def text_left_out(name: str, levels: tuple[str, ...], filled: int) -> str:
    codes = len(levels) == filled and not any(" " in level for level in levels[:200])
    return "ID" if codes or _ID_NAME.search(name) else "free text"
