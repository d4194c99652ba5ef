"""What each cell says on its own: a number in any usual spelling, a date, a word, or nothing."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

# A cell's style. Those from PLAIN up are numbers.
EMPTY = 0
MISSING = 1  # NA, ?, #DIV/0!
VAGUE = 2  # none, unknown: missing among numbers, but a level among words
WORD = 3
DATE = 4
PLAIN = 5  # 12: says nothing of the decimal mark
POINT = 6  # 1.5 or 1,234,567: the decimal mark is a point
COMMA = 7  # 1,5 or 1.234.567
POINT_OR_GROUP = 8  # 1.234, read for now as one and a bit
COMMA_OR_GROUP = 9  # 1,234, likewise
STYLES = 10

SIGNS = ("", "%", "$", "€", "£", "¥", "₹", "₩", "₽", "USD", "EUR", "GBP", "CHF", "kr", "zł", "Kč")

_MISSING = (
    r"(?i)^(?:[-–—−?*._]+|#?n[./]?a\.?|-?nan|nat|<na>|\(?(?:null|missing|blank|empty)\)?|\\n|n[./]d\.?|no data"
    r"|not (?:available|applicable)|k\.a\.|#[a-z/0-9¡¿]+[!?]|#n/[a-z]|#nv|#{3,}|err:\d+)$"
)
_VAGUE = r"(?i)^(?:none|nil|unknown|undefined|nd|tbd)$"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|(?:19|20)\d\d[-/](?:0\d|1[0-2])|\d\d?/(?:19|20)\d\d"
    rf"|\d{{4}}[- ]?q[1-4]|\d\d?[-. ]+{_MONTH}(?:[-, ]+\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}(?:,? \d{{4}})?"
)
_DATE = rf"(?i)^(?:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:{_DAY})(?:[t, ]+{_TIME})?|{_TIME})$"
_SIGN = r"%|(?:US|R|A|C|NZ|HK)?\$|[€£¥₹₩₽]|USD|EUR|GBP|CHF|kr\.?|zł|Kč"
_SIGNED = rf"^[-+(]? ?(?:{_SIGN})? ?[-+(]?[0-9.,][0-9.,' ]*(?:[eE][-+]?[0-9]+)?\)? ?(?:{_SIGN})?[-)]?$"
_TYPOGRAPHY = {
    **dict(zip("０１２３４５６７８９．，－＋％＄￥−–’", "0123456789.,-+%$¥--'", strict=True)),
    **dict.fromkeys("\u00a0\u202f\u2009", " "),
}
_PADDING = " \t\r\n\x00\x1a\u00a0\u200b\u200e\u200f\u202f\u3000\ufeff"


class Cells(NamedTuple):
    """Arrays of one shape: each cell's value (NaN unless it is a number), its style, and its index into `SIGNS`."""

    values: NDArray[np.float64]
    styles: NDArray[np.uint8]
    signs: NDArray[np.uint8]

    @classmethod
    def blank(cls, *shape: int) -> "Cells":
        return cls(np.full(shape, np.nan), np.zeros(shape, np.uint8), np.zeros(shape, np.uint8))

    def at(self, where: object) -> "Cells":
        return Cells(*(array[where] for array in self))  # type: ignore[call-overload]

    def put(self, where: object, cells: "Cells") -> None:
        for mine, theirs in zip(self, cells, strict=True):
            mine[where] = theirs  # type: ignore[call-overload]

    def erase(self, where: object) -> None:
        self.put(where, Cells.blank())


def trimmed(texts: pl.Series) -> pl.Series:
    return texts.fill_null("").str.strip_chars(_PADDING)


def classify(texts: pl.Series) -> Cells:
    """Read each text, by the cheapest of three passes that understands it."""
    cells = _bare_numbers(texts)
    rest = np.flatnonzero(cells.styles == EMPTY)
    if rest.size:
        texts = trimmed(texts.gather(rest))
        again = _bare_numbers(texts.str.replace(",", ".", literal=True))
        again.styles[texts.str.contains(",", literal=True).to_numpy() & (again.styles > PLAIN)] += COMMA - POINT
        unread = np.flatnonzero((again.styles == EMPTY) & (texts != "").to_numpy())
        if unread.size:
            codes, distinct = factorized(texts.gather(unread))
            again.put(unread, _anything(distinct).at(codes))
        cells.put(rest, again)
    return cells


def factorized(texts: pl.Series) -> tuple[NDArray[np.uint32], pl.Series]:
    """Each text's index into the distinct texts, and those."""
    distinct = texts.unique(maintain_order=True)
    return texts.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.uint32), distinct


def _bare_numbers(texts: pl.Series) -> Cells:
    """Numbers as a program writes them. Every other cell comes back EMPTY."""
    values = texts.cast(pl.Float64, strict=False).to_numpy(writable=True)
    finite = np.isfinite(values)
    values[~finite] = np.nan
    marked = finite & texts.str.contains(".", literal=True).fill_null(False).to_numpy()
    styles = finite * np.uint8(PLAIN) + marked
    size = np.abs(values)
    suspects = np.flatnonzero(marked & (size >= 1) & (size < 1000))
    doubtful = texts.gather(suspects).str.contains(r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$").to_numpy()
    styles[suspects[doubtful]] = POINT_OR_GROUP
    return Cells(values, styles, np.zeros(len(values), np.uint8))


def _anything(texts: pl.Series) -> Cells:
    cells = Cells.blank(len(texts))
    cells.styles[:] = WORD
    for pattern, style in ((_DATE, DATE), (_VAGUE, VAGUE), (_MISSING, MISSING)):
        cells.styles[texts.str.contains(pattern).to_numpy()] = style
    texts = texts.str.replace_many(_TYPOGRAPHY).str.strip_prefix("'")
    candidates = np.flatnonzero(texts.str.contains(_SIGNED).to_numpy() & (cells.styles == WORD))
    if candidates.size:
        numbers = _dressed_numbers(texts.gather(candidates))
        understood = ~np.isnan(numbers.values)
        cells.put(candidates[understood], numbers.at(understood))
    return cells


def _dressed_numbers(texts: pl.Series) -> Cells:
    """Numbers with thousands marks, a % or currency sign, or an accountant's minus: (12) and 12-."""
    signs = np.zeros(len(texts), np.uint8)
    for index, sign in enumerate(SIGNS[1:], start=1):
        signs[texts.str.contains(sign, literal=True).to_numpy()] = index
    body = texts.str.replace_all(f" ?(?:{_SIGN}) ?", "").str.replace(r"^\((.*)\)$|^(.*)-$", "-${1}${2}")
    negative = body.str.starts_with("-").to_numpy()
    body = body.str.replace(r"^[-+] ?", "")
    cells = Cells.blank(len(texts))
    # Later rows win, so the doubtful spellings come last.
    for pattern, groups, style in (
        (r"\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:[ ']\d{3})+", "[ ']", PLAIN),
        (r"\d*\.\d*(?:[eE][-+]?\d+)?|\d{1,3}(?:[ ']\d{3})+\.\d*", "[ ']", POINT),
        (r"\d*,\d*(?:[eE][-+]?\d+)?|\d{1,3}(?:[ ']\d{3})+,\d*", "[ ']", COMMA),
        (r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?", ",", POINT),
        (r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?", r"\.", COMMA),
        (r"[1-9]\d{0,2}\.\d{3}", " ", POINT_OR_GROUP),
        (r"[1-9]\d{0,2},\d{3}", " ", COMMA_OR_GROUP),
    ):
        found = np.flatnonzero(body.str.contains(f"^(?:{pattern})$").to_numpy())
        digits = body.gather(found).str.replace_all(groups, "").str.replace(",", ".", literal=True)
        cells.values[found] = digits.cast(pl.Float64, strict=False).to_numpy()
        cells.styles[found] = style
    values = np.where(np.isfinite(cells.values), np.where(negative, -cells.values, cells.values), np.nan)
    return Cells(values, cells.styles, signs)
