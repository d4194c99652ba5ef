"""Seeded property tests of the reader."""

import contextlib
import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from regviz.data.inspection import describe, format_description
from regviz.data.options import Question, Selection
from regviz.errors import InputError

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)

NUMBER_STYLES = {
    "plain": lambda value: repr(value),
    "exponent": lambda value: f"{value:.12e}",
    "decimal comma": lambda value: f"{value:.2f}".replace(".", ","),
    "thousands commas": lambda value: f"{value:,.2f}",
    "thousands points": lambda value: f"{value:,.2f}".translate(str.maketrans(",.", ".,")),
    "thousands spaces": lambda value: f"{value:,.2f}".translate(str.maketrans(",.", "\u00a0,")),
    "dollars": lambda value: f"(${-value:,.2f})" if value < 0 else f"${value:,.2f} ",
    "euros": lambda value: f"{value:.2f} €".replace(".", ","),
    "percent": lambda value: f"{value:.2f}%",
}
amounts = st.integers(-(10**9), 10**9).map(lambda cents: cents / 100)
words = st.sampled_from(["red", "Île de Ré", "a, b", "c;d", 'say "hi"', '5" pipe', "it's"])


@seeded
@given(
    rows=st.lists(st.tuples(amounts, words, amounts | st.none(), amounts), min_size=3, max_size=5),
    style=st.sampled_from(list(NUMBER_STYLES)),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    missing=st.sampled_from(["", "NA", "?", "#N/A"]),
    title=st.sampled_from(["", "Results\n", "Results of 2024, final\n\n", "# made by a script\n"]),
    footer=st.sampled_from(["", "\n\n", "Source: a survey\n"]),
)
def test_round_trip(read, cells, rows, style, separator, quoting, line_end, encoding, missing, title, footer):
    spell = NUMBER_STYLES[style]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerow(["a", "g", "b", "y"])
    writer.writerows([spell(a), g, missing if b is None else spell(b), spell(y)] for a, g, b, y in rows)
    table = read((title + text.getvalue() + footer).replace("\n", line_end).encode(encoding))
    assert cells(table) == dict(zip("agby", map(list, zip(*rows, strict=True)), strict=True))


@seeded
@given(st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1, max_size=5))
def test_every_bit_of_a_number_survives(read, cells, rows):
    table = read("a,b\n" + "".join(f"{a!r},{b!r}\n" for a, b in rows))
    assert list(zip(*cells(table).values(), strict=True)) == rows


PIECES = [
    *',,,;\t|  \n\n\n\r""\'\\#%$-.\x00é',
    "1",
    "2",
    "1,234",
    "1.234",
    "2.5",
    "a",
    "b",
    "NA",
    "Total",
    "1e308",
    "2020-01-01",
]


@seeded
@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=50).map("".join), st.booleans())
def test_anything_is_read_or_refused_plainly(read, content, skip):
    try:
        table = read(content, skip_bad_rows=skip)
    except InputError as error:
        assert "\n" not in str(error)
        for _, options in error.answers if isinstance(error, Question) else ():
            with contextlib.suppress(InputError):
                read(content, decimal=options.decimal, skip_bad_rows=options.skip_bad_rows)
    else:
        assert all(len(column.labels()) == table.rows for column in table.columns)
        assert len(table.by_name) == len(table.columns)
        assert format_description(describe(table, Selection())).startswith("data.csv")
