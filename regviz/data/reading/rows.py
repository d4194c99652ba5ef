"""Telling rows of data from the titles, repeated headers, totals and broken rows among them."""

import numpy as np
import polars as pl
from msgspec.structs import replace
from numpy.typing import NDArray

from regviz.data.limits import check_shape
from regviz.data.options import SPACES, Question, ReadOptions
from regviz.data.reading.body import Body
from regviz.data.reading.cells import BOUND, DATE, MISSING, PADDED, PLAIN, WORD, classify
from regviz.data.reading.grid import Grid, Indices, Scan
from regviz.data.reading.header import Header, tidy, unique_names
from regviz.data.reading.remarks import remark_rows
from regviz.data.reading.shifts import blank_shifted_rows
from regviz.data.reading.subtotals import fill_group_labels
from regviz.data.reading.totals import total_rows, totals_among_cases
from regviz.data.table import counted, listed, quoted
from regviz.engine.progress import portion
from regviz.errors import InputError, Progress

Mask = NDArray[np.bool_]
REMARK = "text that is not data"
TOTAL = "a total or summary of other rows"


def read_body(
    grid: Grid, header: Header, name: str, options: ReadOptions, separator: str | None, cases: bool, progress: Progress
) -> Body:
    """`cases` are rows to predict for."""
    rows = np.arange(header.start, len(grid.lines))
    if not rows.size:
        raise InputError(f"{name} has column names but no rows of data.")
    names = header.names
    notes = list(header.notes)
    if header.row is not None and _has_row_names(grid, rows[:200], len(names), separator):
        names = ["", *names]
        notes.append("The header is one name short, so the first column was read as row names.")
    check_shape(name, len(rows), len(names))
    grid = grid.split_once(header.start, len(names), portion(progress, 0.0, 0.3))
    scan = grid.scan(rows, len(names), portion(progress, 0.3, 0.85))
    body = Body(names, scan.cells, grid.lines[rows], grid.unit, notes=notes)

    # Only words need their text kept, and numbers that the user wants read as words: 01 is then not 1.
    as_words = [tidy(column) for column, kind in options.kinds if kind != "number"]
    counts = scan.cells.style_counts()
    numeric = counts[:, DATE:].sum(axis=1) > counts[:, WORD]
    wordy = counts[:, BOUND:PLAIN].any(axis=1) | (counts[:, PADDED] > 0) | ((counts[:, MISSING] > 0) & ~numeric)
    columns = np.flatnonzero(
        wordy | np.array([column in as_words for column in unique_names(names)] if as_words else False)
    )
    texts = grid.texts(rows, columns, portion(progress, 0.85, 0.95))
    body.texts = dict(zip(columns.tolist(), texts, strict=True))

    kept, totals = scan.reach > 0, rows[:0]
    for reason, find in (
        ("a repeat of the header", lambda: _repeated_headers(body, header)),
        (REMARK, lambda: remark_rows(body, scan, numeric, np.flatnonzero(numeric & (counts[:, WORD] > 0)), kept)),
        (TOTAL, lambda: (totals_among_cases if cases else total_rows)(body, numeric, kept)),
    ):
        progress(0.95)
        if (found := np.flatnonzero(find() & kept)).size:
            if reason == REMARK and not options.skip_bad_rows:
                _refuse_second_table(body, found, kept, numeric, options)
            text = quoted(" ".join(grid.row(rows[found[0]])).strip())
            body.notes.append(f"Skipped {body.place(found)}: {reason} ({text}).")
            kept[found] = False
            totals = found if reason == TOTAL else totals
    if (overlong := np.flatnonzero(_overlong(scan, names, kept))).size:
        if not options.skip_bad_rows:
            raise _too_many_fields(body, overlong, grid.row(rows[overlong[0]]), kept.sum(), options)
        body.notes.append(f"Skipped {body.place(overlong)}: more fields than the table has columns.")
        kept[overlong] = False
    progress(0.98)
    shifted = blank_shifted_rows(body, scan, counts, kept, aligned=separator == SPACES, skip=options.skip_bad_rows)
    kept[shifted] &= not options.skip_bad_rows
    if totals.size > 1:
        fill_group_labels(body, totals, kept)
    body.keep(kept)
    return body


def _has_row_names(grid: Grid, rows: Indices, names: int, separator: str | None) -> bool:
    """R and pandas print a label before each row, and no name above the labels."""
    if grid.count_fields(rows[:1])[0] != names + 1:
        return False
    scan = grid.scan(rows, 1)
    if not ((scan.fields == names + 1).all() and (scan.reach == names + 1).any()):
        return False
    labels, numbers = grid.texts(rows, np.array([0]))[0], scan.cells.values[0]
    # Among commas, the extra field may be half of a number such as 1,5; there the labels must count upwards.
    rising = (np.diff(numbers) > 0).all() and np.median(np.diff([0, *numbers])) <= 2
    counting = bool((numbers % 1 == 0).all() and (rising or separator == "\t"))
    quoted_labels = all(grid.written(row).startswith('"') for row in rows)
    return labels.is_unique().all() and (counting or quoted_labels or bool(np.isnan(numbers).all()))


def _repeated_headers(body: Body, header: Header) -> Mask:
    named = [index for index in body.texts if body.names[index]][:200]
    if header.row is None or not named:
        return np.zeros(len(body.lines), bool)
    same = sum((body.texts[index] == body.names[index]).to_numpy().astype(int) for index in named)
    found = np.asarray(same) >= len(named)
    if found.any():
        # Ticked boxes are often exported as their columns' names, so the numbers beside them must be names too.
        for values, name in zip(body.cells.values, classify(pl.Series(body.names)).values, strict=True):
            if (~np.isnan(values[found]) & (values[found] != name)).any():
                return np.zeros(len(body.lines), bool)
    return found


def _refuse_second_table(body: Body, remarks: Indices, kept: Mask, numeric: Mask, options: ReadOptions) -> None:
    """Other names between rows of data may mean other columns, or the same ones in another order."""
    data = np.setdiff1d(np.flatnonzero(kept), remarks)
    if numeric.sum() < 2 or not data.size:
        return
    between = remarks[(remarks > data[0]) & (remarks < data[-1])]
    for row in between[(body.cells.styles[:, between][numeric] == WORD).all(axis=0)].tolist():
        names = [body.texts[column][row] for column in np.flatnonzero(numeric).tolist()]
        if len(set(names)) == len(names) and not names[0].startswith("#"):
            line = int(body.lines[row])
            raise Question(
                f"{body.place(row).capitalize()} looks like the header of a second table ({listed(names, 3)}).",
                f"Give --header-row {line} to read that table alone, or --skip-bad-rows if the columns are the same.",
                (
                    ("Read the second table", replace(options, header_row=line, kinds=())),
                    ("Join the tables", replace(options, skip_bad_rows=True)),
                ),
            )


def _overlong(scan: Scan, names: list[str], kept: Mask) -> Mask:
    """Rows that run past the header, or that spill into the nameless columns which trailing separators make."""
    named = max((index + 1 for index, name in enumerate(names) if name), default=len(names))
    usual = np.median(scan.fields[kept]) if kept.any() else 0
    return kept & ((scan.reach > len(names)) | ((scan.reach > named) & (scan.fields > usual)))


def _too_many_fields(body: Body, rows: Indices, fields: list[str], total: int, options: ReadOptions) -> Question:
    while not fields[-1]:
        fields.pop()
    expected = min(len(body.names), len(fields) - 1)
    prompt = (
        f"{body.place(rows[0]).capitalize()} has {len(fields)} fields, ending in {quoted(fields[-1])}, where the "
        f"table has {counted(expected, 'column')}; a separator inside a number or a text may need quotes."
    )
    if len(rows) > 1:
        prompt += f" The same goes for {body.place(rows[1:])}."
    if len(rows) == total:
        return Question(prompt, "Check --separator and --header-row, or correct the file.", ())
    answer = (f"Leave out {counted(len(rows), 'row')}", replace(options, skip_bad_rows=True))
    return Question(prompt, "Correct the file, or leave such rows out with --skip-bad-rows.", (answer,))
