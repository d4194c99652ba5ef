"""What each cell says on its own: a number in any usual spelling, a date, a word, or nothing."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.reading.blocks import holds, thinned_by_hash, without_repeats

# A cell's style. Those from PLAIN up are numbers.
EMPTY = 0
MISSING = 1  # NA, ?, #DIV/0!
BOUND = 2  # <0.5, Inf: a measurement, but no finite number
VAGUE = 3  # none, unknown: missing among numbers, but a level among words
WORD = 4
DATE = 5
PLAIN = 6  # 12: says nothing of the decimal mark
POINT = 7  # 1.5 or 1,234,567: the decimal mark is a point
COMMA = 8  # 1,5 or 1.234.567
POINT_OR_GROUP = 9  # 1.234, read for now as one and a bit
COMMA_OR_GROUP = 10  # 1,234, likewise
PADDED = 11  # 02134 or 50-: its zero or its dash suggests a code
STYLES = 12

_CURRENCIES = "USD EUR GBP CHF INR JPY CNY CAD AUD BRL MXN SEK NOK DKK PLN CZK HUF ZAR RUB kr Fr Rs zł Kč"
SIGNS = ("", *"%$€£¥₹₩₽₺₪₱₦", *_CURRENCIES.split())
_SYNONYMS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "Rs": "₹", "Fr": "CHF", "PLN": "zł", "CZK": "Kč"}
_SAME_SIGN = np.array([SIGNS.index(_SYNONYMS.get(sign, sign)) for sign in SIGNS], np.uint8)

_MISSING = (
    r"(?i)^(?:[-–—−?*._]+|#?n[./]?a\.?|-?nan|(?-i:NaT)|<na>|null|missing|\((?:null|missing|blank|empty)\)"
    r"|\\n|n[./]d\.?|no data"
    r"|not (?:available|applicable)|k\.a\.|#[a-z/0-9¡¿]+[!?]|#n/[a-z]|#nv|#{3,}|err:\d+)$"
)
_VAGUE = r"(?i)^(?:none|nil|unknown|undefined|nd|tbd|blank|empty|(?-i:Na|Nan))$"
_BOUND = r"(?i)^(?:[-+−]?(?:inf(?:inity)?|∞)|(?:[<>]=?|[≤≥]) ?(?:-?[\d.,]+(?:e[-+]?\d+)? ?%?|lo[dq])|bdl)$"
_MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|apr(?:il)?|may|jun[ei]?|jul[iy]?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|(?:19|20)\d\d[-/](?:0\d|1[0-2])|\d\d?/(?:19|20)\d\d"
    rf"|\d{{4}}[- ]?q[1-4]|\d\d?[-. ]+{_MONTH}(?:[-, ]+\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}(?:,? \d{{4}})?"
)
DURATION = r"^-?[0-9]{1,6}(?::[0-5][0-9]){1,2}(?:[.,][0-9]+)?$"
_DATE = rf"(?i)^(?:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:{_DAY})(?:[t, ]+{_TIME})?|{_TIME})$|{DURATION}"
_SIGN = rf"(?:US|R|A|C|NZ|HK)?\$|[%€£¥₹₩₽₺₪₱₦]|(?:{_CURRENCIES.replace(' ', '|')})\.?"
_SIGNED = rf"^(?:[-+(]? ?(?:{_SIGN})?|(?:{_SIGN}) *[-+(]) *[0-9.,][0-9.,' ]*(?:[eE][-+]?[0-9]+)?\)? ?(?:{_SIGN})?[-)]?$"
_RESPELLINGS = (
    (r'^="(.*)"$', "${1}"),  # a spreadsheet's way to keep leading zeros
    (rf"(\d[.,])--?( ?(?:{_SIGN}))?$", "${1}00${2}"),  # 12.– is a whole price, and not negative
    (rf"^({_SIGN}) *-$|^- *({_SIGN})$", "${1}0${2}"),  # an accountant's zero
    (r"^([-+]?\d*\.\d+)[dD]([-+]\d+)$", "${1}e${2}"),  # Fortran
)
_TYPOGRAPHY = {
    **dict(zip("０１２３４５６７８９．，－＋％＄￥−–‐‑‒’", "0123456789.,-+%$¥-----'", strict=True)),
    **dict.fromkeys("\u00a0\u202f\u2009", " "),
}
_TYPOGRAPHIC = f"[{''.join(_TYPOGRAPHY)}]"
_RESPELLED = "|".join(pattern for pattern, _ in _RESPELLINGS)
_IRREGULAR = "|".join(f"(?:{part})" for part in (_MISSING, _VAGUE, _BOUND, _TYPOGRAPHIC, _RESPELLED, "^'"))
_NOT_JUST_A_WORD = f"{_IRREGULAR}|{_SIGNED}"
# A pattern, its thousands marks and its style. The first match wins, so the doubtful spellings come first.
_GROUPINGS = (
    (r"[1-9]\d{0,2},\d{3}", "", COMMA_OR_GROUP),
    (r"[1-9]\d{0,2}\.\d{3}", "", POINT_OR_GROUP),
    (r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?", ",", POINT),
    (r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?", ".", COMMA),
    (r"\d*\.\d*(?:[eE][-+]?\d+)?|\d{1,3}(?:[ ']\d{3})+\.\d*", " '", POINT),
    (r"\d*,\d*(?:[eE][-+]?\d+)?|\d{1,3}(?:[ ']\d{3})+,\d*", " '", COMMA),
    (r"\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:[ ']\d{3})+", " '", PLAIN),
)
_SHAPE_OF_DIGITS = bytes.maketrans(b"23456789", b"11111111")
_PADDING = " \t\r\n\x00\x1a\u00a0\u200b\u200e\u200f\u202f\u3000\ufeff"


class Cells(NamedTuple):
    """Arrays of one shape: each cell's value (NaN unless it is a number), its style, and its index into `SIGNS`."""

    values: NDArray[np.float64]
    styles: NDArray[np.uint8]
    signs: NDArray[np.uint8]

    @classmethod
    def blank(cls, *shape: int) -> "Cells":
        return cls(np.full(shape, np.nan), np.zeros(shape, np.uint8), np.zeros(shape, np.uint8))

    @classmethod
    def unset(cls, *shape: int) -> "Cells":
        """To be filled by `put`."""
        return cls(np.empty(shape), np.zeros(shape, np.uint8), np.zeros(shape, np.uint8))

    def at(self, where: Any) -> "Cells":
        return Cells(self.values[where], self.styles[where], self.signs[where])

    def by_column(self, width: int) -> "Cells":
        """Cells that come row after row, as (columns, rows)."""
        values, styles, signs = self
        return Cells(values.reshape(-1, width).T, styles.reshape(-1, width).T, signs.reshape(-1, width).T)

    def put(self, where: Any, cells: "Cells") -> None:
        self.values[where], self.styles[where] = cells.values, cells.styles
        if cells.signs.any() or self.signs[where].any():  # zeros that were never written take no memory
            self.signs[where] = cells.signs

    def style_counts(self) -> NDArray[np.intp]:
        """How many cells of each style each column has."""
        counts = np.zeros((len(self.styles), STYLES), np.intp)
        rows = min(max(1, self.styles.shape[1]), 50_000)
        columns = 1_000_000 // rows
        for left, top in product(range(0, len(counts), columns), range(0, self.styles.shape[1], rows)):
            tile = self.styles[left : left + columns, top : top + rows]
            for style in range(tile.min(), tile.max() + 1):
                if (found := tile == style).any():
                    counts[left : left + columns, style] += found.view(np.uint8).sum(axis=1, dtype=np.uint16)
        return counts

    def erase(self, where: Any) -> None:
        self.put(where, Cells.blank())


def trimmed(texts: pl.Series) -> pl.Series:
    return texts.fill_null("").str.strip_chars(_PADDING)


def classify(texts: pl.Series) -> Cells:
    texts, index = without_repeats(texts.fill_null(""))
    values, styles, signs = _read(texts)
    return Cells(values.take(index), styles.take(index), signs.take(index))


def _read(texts: pl.Series) -> Cells:
    """Each text, by the cheapest of three passes that understands it."""
    cells = _bare_numbers(texts)
    rest = np.flatnonzero(cells.styles == EMPTY)
    if rest.size:
        texts = trimmed(texts.gather(rest))
        bare = texts.str.contains(r"^[-+]?[0-9]*[.,]?[0-9]+$")
        numbers = texts.filter(bare)
        again = _bare_numbers(numbers.str.replace(",", ".", literal=True))
        again.styles[holds(numbers, ",") & (again.styles > PLAIN)] += COMMA - POINT
        cells.put(rest[bare.to_numpy()], again)
        if (unread := (texts != "") & pl.Series(cells.styles[rest] == EMPTY)).any():
            cells.put(rest[unread.to_numpy()], _anything(texts.filter(unread)))
    return cells


def _bare_numbers(texts: pl.Series) -> Cells:
    """Numbers as a program writes them. Every other cell comes back EMPTY."""
    values = texts.cast(pl.Float64, strict=False).to_numpy(writable=True)
    finite = np.isfinite(values)
    values[~finite] = np.nan
    marked = finite.copy()
    marked[finite] = holds(texts.filter(pl.Series(finite)), ".")
    styles = finite * np.uint8(PLAIN) + marked
    # Lengths are free to ask for, and spare most cells the patterns.
    size, length = np.abs(values), texts.str.len_bytes().to_numpy()
    beyond_units = length - (values < 0) - (size >= 10) - (size >= 100)
    for style, pattern, suspect in (
        (
            POINT_OR_GROUP,
            r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$",
            marked & (size >= 1) & (beyond_units >= 5) & (length <= 8),
        ),
        (PADDED, r"^0[0-9]{4,}$", ~marked & (values >= 1) & (length >= 5)),
    ):
        if (rows := np.flatnonzero(suspect)).size:
            styles[rows[texts.gather(rows).str.contains(pattern).to_numpy()]] = style
    return Cells(values, styles, np.zeros(len(values), np.uint8))


def _anything(texts: pl.Series) -> Cells:
    cells = Cells.blank(len(texts))
    cells.styles[:] = WORD
    # One pass finds the few cells that may be more than a word or a date.
    if (rows := np.flatnonzero(texts.str.contains(_NOT_JUST_A_WORD).to_numpy())).size:
        _read_special(texts.gather(rows), rows, cells)
    words = cells.styles == WORD
    cells.styles[np.flatnonzero(words)[texts.filter(pl.Series(words)).str.contains(_DATE).to_numpy()]] = DATE
    return cells


def _read_special(texts: pl.Series, rows: NDArray[np.intp], cells: Cells) -> None:
    """Put in `cells`, at `rows`, those of the texts that are missing, limits or numbers."""
    signed = np.ones(len(rows), bool)
    if (odd := np.flatnonzero(texts.str.contains(_IRREGULAR).to_numpy())).size:
        irregular = texts.gather(odd)
        for style, pattern in ((MISSING, _MISSING), (VAGUE, _VAGUE), (BOUND, _BOUND)):
            cells.styles[rows[odd[irregular.str.contains(pattern).to_numpy()]]] = style
        respelled = _respelled(irregular)
        signed[odd] = respelled.str.contains(_SIGNED).to_numpy() & (cells.styles[rows[odd]] == WORD)
        texts.scatter(odd, respelled)
    if (candidates := rows[signed]).size:
        numbers = _dressed_numbers(texts.filter(pl.Series(signed)))
        understood = ~np.isnan(numbers.values)
        cells.put(candidates[understood], numbers.at(understood))


def _respelled(texts: pl.Series) -> pl.Series:
    texts = texts.str.strip_prefix("'")
    if texts.str.contains(_TYPOGRAPHIC).any():
        texts = texts.str.replace_many(_TYPOGRAPHY)
    if texts.str.contains(_RESPELLED).any():
        for pattern, spelling in _RESPELLINGS:
            texts = texts.str.replace(pattern, spelling)
    return texts


def _dressed_numbers(texts: pl.Series) -> Cells:
    """Numbers with thousands marks, a % or currency sign, or an accountant's minus: (12) and 12-.

    The patterns look only at each text's shape, such as $1,101.10, and a million texts have few of those.
    """
    joined = texts.str.join("|").cast(pl.Binary)[0].translate(_SHAPE_OF_DIGITS)
    shapes = pl.Series([joined]).cast(pl.String).str.split("|").explode()
    kept, shape_of = thinned_by_hash(shapes.hash().to_numpy())
    shapes = shapes.gather(kept)
    signs, bodies = np.zeros(len(shapes), np.uint8), shapes.clone()
    present = shapes.str.join("|")[0]
    for index, sign in enumerate(SIGNS):
        if sign and sign in present and not signs.all():
            rows = np.flatnonzero(holds(bodies, sign))
            signs[rows] = index
            bodies.scatter(rows, bodies.gather(rows).str.replace(_SIGN, ""))
    negative = bodies.str.contains(r"^ *-|-$|^ *\(.*\) ?$").to_numpy()
    bodies = bodies.str.strip_chars("-+() ")
    starts = shapes.str.split(bodies).list.first().str.len_chars()
    numerals = texts.str.slice(starts.gather(shape_of), bodies.str.len_chars().gather(shape_of))
    cells, unread = Cells.blank(len(texts)), np.ones(len(shapes), bool)
    for pattern, groups, style in _GROUPINGS:
        if (found := unread & bodies.str.contains(f"^(?:{pattern})$").to_numpy()).any():
            rows = np.flatnonzero(found.take(shape_of))
            digits, used = numerals.gather(rows), bodies.filter(pl.Series(found)).str.join("")[0]
            for group in filter(used.__contains__, groups):
                digits = digits.str.replace_all(group, "", literal=True)
            if style in (COMMA, COMMA_OR_GROUP):
                digits = digits.str.replace(",", ".", literal=True)
            cells.values[rows], cells.styles[rows] = digits.cast(pl.Float64, strict=False).to_numpy(), style
            unread &= ~found
    cells.styles[shapes.str.contains(r"^\d{1,4}-$").to_numpy().take(shape_of)] = PADDED
    values = np.where(negative.take(shape_of), -cells.values, cells.values)
    return Cells(np.where(np.isfinite(values), values, np.nan), cells.styles, _SAME_SIGN[signs].take(shape_of))
