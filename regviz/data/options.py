"""The user's choices about a file: how to read it, and which columns to fit. `None` leaves the choice to regviz."""

import msgspec

from regviz.errors import InputError

KINDS = ("number", "category", "date", "text")
"""The kinds that a user can give a column."""

SPACES = " "
"""The separator of aligned text: any run of spaces and tabs."""

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "space": SPACES, "pipe": "|"}
"""`ReadOptions.separator` may be one of these names, or any one character."""


class ReadOptions(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Overrides of the reader's guesses."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    """"." or ",". It settles every number that could be read both ways, such as 1,234."""
    header_row: int | None = None
    """The line that holds the column names, counted from 1 as an editor does. 0 means that there is none."""
    sheet: str | None = None
    kinds: tuple[tuple[str, str], ...] = ()
    """Pairs of a column's name and one of `KINDS`."""
    missing: tuple[str, ...] = ()
    """Codes that mean "missing", beyond the usual spellings: "-200", say."""
    skip_bad_rows: bool = False


class Selection(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What to predict, and from which columns."""

    target: str | None = None
    features: tuple[str, ...] | None = None
    positive: str | None = None
    """The class that counts as 1."""
    drop_incomplete: bool = False
    """Leave out rows with a missing feature, where the default is to fill it."""


class Question(InputError):
    """The file can be read in more than one way, and a wrong guess would go unnoticed.

    The message names the command-line option that settles it. The window shows `prompt`, with a button for each of
    `answers`: its label, and the options to read the file with again.
    """

    def __init__(self, prompt: str, advice: str, answers: tuple[tuple[str, ReadOptions], ...]) -> None:
        super().__init__(f"{prompt} {advice}")
        self.prompt = prompt
        self.answers = answers
