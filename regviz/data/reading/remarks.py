"""Telling titles, comments and footers from rows of data, even from those with hardly a number in them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.body import Body
from regviz.data.reading.cells import EMPTY, PLAIN, WORD
from regviz.data.reading.grid import Indices, Scan
from regviz.data.reading.open_ends import OPEN_END

Mask = NDArray[np.bool_]
FOOT_ROWS = 200
NO_ANSWER = (
    r"(?i)^(?:refused?|declined?|skipped|absent|pending|withheld|withdrawn|withdrew|dropped out|lost|failed|error"
    r"|invalid|unsure|unknown|none|dk|dn[fs]|do(?:n.?t| not) know|prefer not to \w+|no (?:answer|response|reply)"
    r"|not (?:sure|answered|asked|stated|given|known|measured|recorded|reported|tested|done))\.?$"
)
_REMARK = (
    r"(?i)^(?:[*†©(\[<]|(?:sources?|notes?|quelle|fuente|fonte|page|end|eof|copyright|confidential|totals?"
    r"|n|rows|records|generated|exported|printed|created|updated|prepared)\b)|:(?: |$)"
)


def remark_rows(body: Body, scan: Scan, numeric: Mask, worded_numbers: Indices, kept: Mask) -> Mask:
    """`worded_numbers` are the columns of numbers that have a word somewhere."""
    return _comments(body, numeric) | _remarks(body, scan, numeric, worded_numbers, kept)


def _comments(body: Body, numeric: Mask) -> Mask:
    """Lines that begin with #. Among words it takes a space too, since #1 or #ff0000 may be a value."""
    if 0 not in body.texts:
        return np.zeros(len(body.lines), bool)
    marked = body.texts[0].str.starts_with("#" if numeric[0] else "# ").to_numpy() & (body.cells.styles[0] == WORD)
    return marked & (marked.mean() < 0.5)


def _remarks(body: Body, scan: Scan, numeric: Mask, worded_numbers: Indices, kept: Mask) -> Mask:
    """Titles and footers: rows that begin with a word, and have none of the shape of the others."""
    styles = scan.cells.styles
    found = np.zeros(len(kept), bool)
    if not kept.any():
        return found
    # Most rows are plainly data: they have numbers, and those only where numbers belong.
    suspect = (styles.max(axis=0) < PLAIN) | (styles[~numeric].max(axis=0, initial=0) >= PLAIN)
    for column in worded_numbers:
        suspect |= styles[column] == WORD
    suspect[np.flatnonzero(kept)[-FOOT_ROWS:]] = True
    rows = np.flatnonzero(kept & suspect)
    cells = styles[:, rows]
    filled = (cells != EMPTY).sum(axis=0)
    first = (cells != EMPTY).argmax(axis=0)
    begins_with_word = cells[first, np.arange(len(rows))] == WORD
    numbers, misplaced = (cells[numeric] >= PLAIN).sum(axis=0), (cells[numeric] == WORD).sum(axis=0)
    usual = np.median(scan.reach[kept])
    short = scan.fields[rows] < usual
    sparse = (filled <= usual / 2) & (scan.reach[rows] <= first + filled)
    prose = (misplaced > 1) & (misplaced > 2 * numbers)
    out_of_place = short | numeric[first]
    found[rows] = begins_with_word & (numbers == 0) & (prose | (sparse & out_of_place))
    # Below the data, a remark may hold a number ("Source: survey, 2024") or stand in a column of words.
    footer = np.zeros(len(kept), bool)
    brief = (
        ((filled == 1) & (usual > 2))
        | ((filled == 2) & short & (usual > 3))
        | (((filled == 2) | sparse) & numeric[first])
    )
    footer[rows] = begins_with_word & (prose | brief)
    data = np.flatnonzero(kept & ~footer & ~found)
    doubtful = (found | footer)[rows] & (~short | (numbers > 0))
    if data.size and doubtful.any():
        incomplete = _incomplete_rows(body, numeric, rows[doubtful], data, kept)
        found[incomplete] = False
        data = np.sort(np.append(data[-1], incomplete))
    found[data[-1] + 1 if data.size else len(found) :] = True
    return found


def _incomplete_rows(body: Body, numeric: Mask, rows: Indices, data: Indices, kept: Mask) -> Indices:
    """Those of `rows` whose words are like the words of `data`: a name with no numbers, or "refused" for each."""
    styles = body.cells.styles[:, rows]
    fitting, has_level = np.ones(len(rows), bool), np.zeros(len(rows), bool)
    explained, excused = fitting.copy(), fitting.copy()
    complete = (styles != EMPTY).all(axis=0) & (styles >= PLAIN).any(axis=0)
    sample = data[:: 1 + len(data) // 5000]
    for column in np.flatnonzero((styles == WORD).any(axis=1))[:50].tolist():
        texts, worded = body.texts[column].gather(rows), styles[column] == WORD
        usual = body.texts[column].gather(sample[body.cells.styles[column, sample] == WORD])
        known = texts.is_in(usual.implode()).to_numpy()
        if numeric[column]:
            excuse = ~worded | known | texts.str.contains(f"{NO_ANSWER}|{OPEN_END}").to_numpy()
            excused &= excuse
            explained &= excuse | (complete & _resemble(texts, usual))
        else:
            has_level |= worded & known
            fitting &= ~worded | known | _resemble(texts, usual)
    excused |= _one_word_for_numbers(body, numeric, rows)
    fitting &= explained | has_level | excused
    # Below the data, whatever follows a remark is more of the footer. So is what follows a blank line, unless it has
    # most of a row's cells, and they suit their columns.
    shaped = rows[fitting & excused & ((styles != EMPTY).mean(axis=0) > 0.5)]
    tail = data[-1] + np.flatnonzero(kept[data[-1] :])
    spacing = np.diff(body.lines[data[-20:]]).max(initial=1)
    joined = (np.diff(body.lines[tail]) <= spacing) | (tail[1:] <= shaped.max(initial=-1))
    unbroken = np.logical_and.accumulate(np.isin(tail[1:], rows[fitting]) & joined)
    return np.append(rows[fitting & (rows < data[-1])], tail[1:][unbroken])


def _resemble(texts: pl.Series, usual: pl.Series) -> Mask:
    letters, spaces = usual.str.len_chars().to_numpy(), usual.str.count_matches(" ").to_numpy()
    return (
        (texts.str.len_chars() <= 2 * int(letters.max(initial=0)) + 8)
        & (texts.str.count_matches(" ") <= int(spaces.max(initial=0)) + 1)
        & ~texts.str.contains(_REMARK)
    ).to_numpy()


def _one_word_for_numbers(body: Body, numeric: Mask, rows: Indices) -> Mask:
    """Names differ and sentences don't repeat, but an excuse stands for every number of its row."""
    worded = body.cells.styles[:, rows] == WORD
    columns = np.flatnonzero(numeric & worded.any(axis=1))[:50].tolist()
    if len(columns) < 2:
        return np.zeros(len(rows), bool)
    words = np.sort([body.texts[column].gather(rows).hash().to_numpy() * worded[column] for column in columns], axis=0)
    return np.asarray((words[-2] > 0) & ((words == words[-1]) | (words == 0)).all(axis=0))
