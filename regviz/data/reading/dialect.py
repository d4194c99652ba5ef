"""Which characters separate and quote the fields of a text file."""

import re
from collections import Counter
from typing import NamedTuple

import polars as pl

from regviz.data.options import SEPARATOR_NAMES, SPACES
from regviz.errors import InputError

SAMPLE_LINES = 60
_QUOTED = re.compile(r'"[^"]*"')
_QUOTED_FIELD = re.compile(r'(?<![^,;\t|\n])"(?:[^"]++|"")*+(?:"(?![^,;\t|\n])|\Z)')
_WORD = re.compile(r"[^ \t]+")  # a no-break space separates thousands, not fields
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_FIRST_FIELDS = re.compile(r'(?:(?:"[^"]{0,500}"|[^,;\t|]){0,500}+[,;\t|]?){0,24}')


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    backslash_escapes: bool = False


def find_dialect(lines: pl.Series, chosen: str | None) -> Dialect:
    """`lines` has no blank ones. CleverCSV chooses among the separators that could give a table."""
    sample = lines.head(SAMPLE_LINES).str.slice(0, 2_000_000).to_list()
    escaping = [line for line in sample if '\\"' in line]
    if any(line.count('"') % 2 for line in sample):
        # The lines of a quoted paragraph are no rows, and may outnumber them.
        sample = _QUOTED_FIELD.sub('"q"', "\n".join(sample)).split("\n")
    candidates = [_checked(chosen)] if chosen is not None else _candidates(sample)
    # CleverCSV is slow on long lines, and their first fields tell it enough.
    start = "\n".join(match[0][:600] for line in sample[-25:] if (match := _FIRST_FIELDS.match(line)))
    separator, quote = candidates[0], '"'
    if start.strip("\0") and (len(candidates) > 1 or _wraps_fields(start, separator)):
        import clevercsv  # slow to import, and most files leave nothing to choose

        found = clevercsv.Detector().detect(start.replace("\0", ""), delimiters=candidates)
        separator = found.delimiter if found and found.delimiter in candidates else separator
        quote = "'" if found and found.quotechar == "'" and _wraps_fields(start, separator) else quote
    escapes = any(re.search(rf'\\"[^{re.escape(separator)}"]', line) for line in escaping)
    return Dialect(separator, quote, escapes)


def _checked(chosen: str) -> str:
    separator = {**SEPARATOR_NAMES, "\\t": "\t", "spaces": SPACES}.get(chosen.lower(), chosen)
    if len(separator) != 1 or separator in '"\r\n' or not (separator.isprintable() or separator.isascii()):
        raise InputError(f"The separator must be one character, or one of: {', '.join(SEPARATOR_NAMES)}.")
    return separator


def _wraps_fields(text: str, separator: str) -> bool:
    edge = re.escape(separator)
    return '"' not in text and bool(re.search(rf"(?m)(?:^|{edge}) *'[^'{edge}][^'\n]*' *(?:{edge}|$)", text))


def _candidates(sample: list[str]) -> list[str]:
    """The separators that cut the most lines into equally many fields.

    Runs of spaces are no dialect to CleverCSV, and decimal commas look to it like separators; both are settled here.
    """
    bare = [_QUOTED.sub("q", line) for line in sample if not line.startswith("#")] or sample
    steadiness = {mark: _steadiness([line.count(mark) for line in bare]) for mark in "\t;|,"}
    best = max(steadiness.values())
    candidates = [mark for mark, share in steadiness.items() if share == best]
    only_in_numbers = not any(re.search(r"(?<!\d),|,(?!\d)", line[:5000]) for line in bare[len(bare) // 2 :])
    if only_in_numbers and (others := [mark for mark in "\t;|" if steadiness[mark] > max(0.5, best - 0.3)]):
        candidates = sorted(others, key=lambda mark: -steadiness[mark])[:1]
    if len(bare) > 2 and "," not in bare[0] and all(re.fullmatch(r"-?\d+,\d+", line) for line in bare[1:]):
        return [";"]  # one name above one column with decimal commas
    words = [_WORD.findall(line[:5000]) for line in bare]
    if (
        candidates == [","]
        and only_in_numbers
        and best < 1
        and len(words[0]) == len(words[-1]) > 1
        and "," not in bare[0]
    ):
        return [SPACES]
    if candidates == [","] and "," not in bare[0] and len(words[0]) > 1 and _commas_are_prose(bare):
        return [SPACES]
    if best == 0:
        return [SPACES] if sum(len(line) > 1 for line in words) > len(words) / 2 else [","]
    if candidates[0] == "\t" or (candidates[0] == "," and only_in_numbers):
        # Aligned text may hold a tab or decimal commas too; its mark is several numbers with only spaces between.
        fields = [line[:5000].split("\t") for line in bare]
        aligned = sum(any(_is_run_of_numbers(field) for field in line) for line in fields)
        header_agrees = bare[0].count(candidates[0]) == bare[-1].count(candidates[0]) and " " not in bare[0].strip()
        if aligned > len(bare) / 2 and not header_agrees:
            return [SPACES]
    return candidates


def _commas_are_prose(lines: list[str]) -> bool:
    """As in "Portland, OR" in aligned text: a space follows each, and numbers stand among the words between them."""
    if any(re.search(r",[^ \d]|\d, +\d", line[:5000]) for line in lines):
        return False
    padded = sum("  " in line or len(line) == len(lines[0]) for line in lines)
    runs = sum(any(_is_run_of_numbers(f"{field}  ") for field in line[:5000].split(", ")) for line in lines)
    return min(padded, runs) > len(lines) / 2


def _steadiness(counts: list[int]) -> float:
    """About the share of lines with the usual count; 0 if few lines have the mark at all."""
    present = [count for count in counts if count]
    if len(present) <= len(counts) / 4:
        return 0.0
    return (Counter(present).most_common(1)[0][1] + len(present)) / (2 * len(counts))


def _is_run_of_numbers(field: str) -> bool:
    if re.fullmatch(r" *[-+]?\d{1,3}(?: \d{3})+(?:[.,]\d*)? *|[+\d ]{8,16}", field) and "  " not in field.strip():
        return False  # 1 234,5 is one number, and 020 7946 0000 a telephone's
    words = _WORD.findall(field)
    numbers = sum(bool(_NUMBER.fullmatch(word)) for word in words)
    return numbers >= 2 and numbers > len(words) * (0.3 if "  " in field else 0.7)
