"""Is 1,234 a thousand or one and a bit? The column decides if it can, then the user, then the rest of the file."""

from collections.abc import Container

import numpy as np
from msgspec.structs import replace

from regviz.data.options import Question, ReadOptions
from regviz.data.reading.body import Body
from regviz.data.reading.cells import COMMA, COMMA_OR_GROUP, PLAIN, POINT, POINT_OR_GROUP
from regviz.data.table import format_number, listed, quoted

_DOUBTFUL = {".": POINT_OR_GROUP, ",": COMMA_OR_GROUP}


def settle_decimals(
    body: Body,
    columns: dict[int, str],
    chosen: Container[str],
    all_counts: list[list[int]],
    options: ReadOptions,
    separator: str | None,
) -> tuple[str | None, frozenset[str]]:
    """Scale the cells whose mark separates thousands. `chosen` names the columns whose kind the user gave.

    Returns the file's decimal mark, if it has just one, and the marks that its columns show beyond doubt.
    """
    counts = {index: all_counts[index] for index in columns}
    own = {index: _own_mark(count) for index, count in counts.items()}
    in_file = {mark for mark in own.values() if mark}
    commas = [index for index in own if own[index] == ","]
    undecided = [index for index in commas if columns[index] not in chosen and not options.decimal]
    if undecided and all(_may_be_choices(body, index) for index in commas):
        raise _choices_question(body, undecided[0], [columns[index] for index in undecided], options)
    used = set(in_file)
    grouped, pointed, mixed = [], [], []
    for index, count in counts.items():
        if count[POINT] and count[COMMA]:
            mixed.append(columns[index])
        doubtful = [mark for mark, style in _DOUBTFUL.items() if count[style]]
        if not doubtful:
            continue
        decimal = own[index] or options.decimal or _infer(body, index, count, in_file, separator)
        if doubtful == [own[index]]:
            continue  # the usual case: 1.234 among numbers like 2.5
        # A lone 1.234 among 2,5 and 3,75 is as likely a slip of the finger as a thousand.
        if decimal is None or (options.decimal is None and _is_slip(body, index, decimal)):
            raise _question(body, index, columns[index], next(m for m in doubtful[::-1] if m != decimal), options)
        if options.decimal and _is_slip(body, index, decimal):
            decimal = options.decimal
        used.add(decimal)
        if in_file == {","} and decimal == "." and not options.decimal:
            pointed.append(columns[index])
        thousands = body.cells.styles[index] == _DOUBTFUL["," if decimal == "." else "."]
        if thousands.any():
            body.cells.values[index, thousands] = np.round(body.cells.values[index, thousands] * 1000)
            if not own[index] and not options.decimal:
                grouped.append(columns[index])
    if grouped:
        example = "1,234" if in_file == {"."} else "1.234"
        body.notes.append(
            f"Going by the file's other numbers, those like {example} are thousands in {listed(grouped)}."
        )
    if pointed:
        body.notes.append(
            f"Numbers like 1.234 in {listed(pointed)} were read with a decimal point, though other columns have "
            "decimal commas; if they are thousands, set the decimal mark to a comma."
        )
    if mixed:
        body.notes.append(f"Both decimal points and decimal commas appear in {listed(mixed)}; each was read as such.")
    return options.decimal or (used.pop() if len(used) == 1 else None), frozenset(in_file)


def _own_mark(count: list[int]) -> str | None:
    if count[POINT] > 10 * count[COMMA]:
        return "."
    return "," if count[COMMA] > 10 * count[POINT] else None


def _infer(body: Body, index: int, count: list[int], in_file: set[str], separator: str | None) -> str | None:
    if (count[POINT] and count[COMMA]) or (count[POINT_OR_GROUP] and count[COMMA_OR_GROUP]):
        return None
    if len(in_file) == 1:
        if in_file == {","} and count[POINT_OR_GROUP]:
            # Decimal commas often stand beside a column that kept its points, above all in a comma file.
            # Only whole numbers in the column itself, 987 beside 1.234, speak for thousands.
            if separator == ",":
                return None if count[PLAIN] else "."
            return "," if count[PLAIN] else None
        return next(iter(in_file))
    if in_file or count[COMMA_OR_GROUP] or separator == ";":
        return None
    whole_numbers = body.cells.values[index, body.cells.styles[index] == PLAIN]
    return None if separator not in (",", None) and (np.abs(whole_numbers) >= 100).any() else "."


def _is_slip(body: Body, index: int, decimal: str) -> bool:
    """Whether the cells about to become thousands would tower over a column that they fit as they stand."""
    values, styles = body.cells.at(index)[:2]
    thousands = styles == _DOUBTFUL["," if decimal == "." else "."]
    if not thousands.any():
        return False
    others = np.abs(values[(styles >= PLAIN) & ~thousands])
    return bool(thousands.sum() < others.size and others.max() < 50)


def _may_be_choices(body: Body, index: int) -> bool:
    """Ticked boxes are listed in rising order, as 1,3 and 2,4, and stand beside single ones. Measurements aren't."""
    values, styles = body.cells.at(index)[:2]
    first, second = np.divmod(np.round(10 * values[styles == COMMA], 6), 10)
    rising = (first > 0) & (first < second) & (second % 1 == 0)
    return bool(len(rising) > 5 and rising.all() and np.ptp(first) > 0 and (styles == PLAIN).any())


def _choices_question(body: Body, index: int, names: list[str], options: ReadOptions) -> Question:
    row = int(np.argmax(body.cells.styles[index] == COMMA))
    number = format_number(float(body.cells.values[index, row]))

    def read_as(kind: str) -> ReadOptions:
        return replace(options, kinds=(*options.kinds, *((name, kind) for name in names)))

    return Question(
        f"In {quoted(names[0])}, {body.place(row)}, {quoted(number.replace('.', ','))} could be a list of choices or "
        f"{number} (a decimal comma).",
        "Give --kind NAME=category for choices, or --kind NAME=number.",
        (("Lists of choices", read_as("category")), (f"{number}: decimal comma", read_as("number"))),
    )


def _question(body: Body, index: int, name: str, mark: str, options: ReadOptions) -> Question:
    row = int(np.argmax(body.cells.styles[index] == _DOUBTFUL[mark]))
    value = float(body.cells.values[index, row])
    small, large = format_number(value), format_number(float(round(value * 1000)))
    other = "," if mark == "." else "."
    written = f"{value:.3f}".replace(".", mark)
    names = {".": "point", ",": "comma"}
    return Question(
        f"In {quoted(name)}, {body.place(row)}, {quoted(written)} could be {large} (a thousands {names[mark]}) "
        f"or {small} (a decimal {names[mark]}).",
        f"Give --decimal '{other}' for {large}, or --decimal '{mark}' for {small}.",
        (
            (f"{large}: thousands {names[mark]}", replace(options, decimal=other)),
            (f"{small}: decimal {names[mark]}", replace(options, decimal=mark)),
        ),
    )
