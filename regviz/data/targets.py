"""Which columns can be predicted, and which one a user most likely means."""

import re
from collections import Counter

import numpy as np

from regviz.data.table import Column, Table
from regviz.errors import InputError

# In order of confidence: words for "the target", then things that people often predict.
_TARGET_NAMES = (
    re.compile(r"(?i)target|response|outcome|label|class(?:es)?|dependent"),
    re.compile(
        r"(?i)y|diagnosis|survived|churn|quality|(?:sale ?)?price|salary|sales|charges|mpg|medv|progression|balance"
        r"|life[ ._]expectancy"
    ),
)
_DESCRIPTOR = re.compile(r"(?i)year|month|day|lat(?:itude)?|lon(?:g|gitude)?")
_TRAIT = re.compile(r"(?i)sex|gender")
_NO_ANSWER = re.compile(
    r"(?i)un(?:known|sure|decided|clear|defined|classified)|others?|refused|don.?t know|tbd|pending"
)
MOST_CODED_CLASSES = 10


def target_candidates(table: Table) -> tuple[str, ...]:
    """The names of the number and category columns."""
    return tuple(column.name for column in table.columns if column.kind in ("number", "category"))


def default_target(table: Table) -> str:
    """A column named like a target; else the last one, unless the table's layout puts its subject first."""
    candidates = [table.column(name) for name in target_candidates(table)]
    usable = [column for column in candidates if not column.left_out] or candidates
    usable = [column for column in usable if column.missing <= table.rows / 2] or usable
    if not usable:
        raise InputError(f"{table.name} has no column of numbers or categories, so there is nothing to fit.")
    coordinates = {"x", "y", "z"} <= {column.name.lower() for column in usable}
    for pattern in _TARGET_NAMES:
        named = [column for column in candidates if pattern.fullmatch(column.name) and len(column.levels) <= 20]
        named = [column for column in named if not (coordinates and column.name.lower() == "y")]
        if named := [column for column in named if column.kind == "number" or column is usable[-1] or _binary(column)]:
            return named[-1].name
    numbers = [column for column in usable if column.kind == "number"]
    last = usable[-1]
    if not numbers:
        return last.name
    if (odd := _odd_one_out(usable)) is not None:
        return odd.name
    ends_with_names = table.columns[-1].kind == "text" and table.reading.header_row == 0
    if ends_with_names or _DESCRIPTOR.fullmatch(last.name):
        return next((column for column in numbers if not _DESCRIPTOR.fullmatch(column.name)), last).name
    categories = len(usable) - len(numbers)
    if last.kind == "category" and not (categories == 1 or (_binary(last) and not _TRAIT.search(last.name))):
        return numbers[-1].name
    return last.name


def possible_classes(column: Column) -> tuple[str, ...]:
    """The values of a number column that has just a few whole ones, again and again. They may be codes for classes."""
    if column.values is None:
        return ()
    for values in (column.values[:1000], column.values):
        present = values[~np.isnan(values)]
        distinct = np.unique(present)
        if len(distinct) > MOST_CODED_CLASSES or (distinct % 1).any():
            return ()
    return tuple(column.categories()[1]) if 2 < len(distinct) <= len(present) / 5 else ()


def default_class(levels: list[str], sizes: np.ndarray) -> str:
    """The class that sorts last. Among more than two, a stray label or an "unknown" is passed over."""
    common = [level for level, size in zip(levels, sizes, strict=True) if 4 * size >= np.sort(sizes)[-2]]
    answers = [level for level in common if not _NO_ANSWER.fullmatch(level)] or common
    return levels[-1] if len(levels) == 2 else answers[-1]


def _binary(column: Column) -> bool:
    return len(column.levels) == 2


def _odd_one_out(columns: list[Column]) -> Column | None:
    """The column in front of a long numbered series, such as a spectrum, that ends the table."""
    families = [re.sub(r"[\d.]+", "#", column.name) for column in columns]
    family, size = Counter(families).most_common(1)[0]
    if size < max(3, 0.75 * len(columns)) or families[-1] != family or families[0] == family:
        return None
    return columns[families.index(family) - 1]
