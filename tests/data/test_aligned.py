"""Tables as pandas, R and report writers print them."""

import numpy as np
import pandas as pd
import pytest

NAMES = ["age", "y", "Body weight", "home town", "mean blood pressure", "n of kids", "x1", "dose mg"]
WORDS = [
    ["Oslo", "New York"],
    ["San Jose", "New York"],
    ["Oslo", "New York", "Rio de Janeiro", "Côte d'Or"],
    ["yes", "no"],
    ["Los Angeles", "New York"],
]


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([8, 25]))
    columns = [rng.integers(10, 130, rows), rng.normal(20, 30, rows).round(1)]
    columns += [rng.permutation(np.resize(WORDS[index], rows)) for index in rng.integers(0, 5, rng.integers(0, 3))]
    names = rng.permutation(NAMES).tolist()
    return pd.DataFrame({names.pop(): columns[index] for index in rng.permutation(len(columns))})


def columns_of(frame, index):
    columns = [[name, *map(str, frame[name])] for name in frame]
    return [["", *(str(row + 1) for row in range(len(frame)))], *columns] if index else columns


def joined(columns, pads, gap):
    padded = [[pad(cell, max(map(len, column))) for cell in column] for column, pad in zip(columns, pads, strict=False)]
    return "".join(gap.join(row).rstrip() + "\n" for row in zip(*padded, strict=True))


def like_r(frame):
    return joined(columns_of(frame, index=True), [str.ljust] + [str.rjust] * 9, " ")


def like_a_report(frame):
    table = joined(
        columns_of(frame, False), [str.rjust if frame[n].dtype.kind in "if" else str.ljust for n in frame], "  "
    )
    header, rows = table.split("\n", 1)
    return f"Survey of the towns in 2024\n\n{header}\n{'-' * len(header)}\n{rows}\nSource: the office of statistics\n"


STYLES = {
    "pandas": lambda frame: frame.to_string(),
    "pandas without its index": lambda frame: frame.to_string(index=False),
    "pandas with its size": lambda frame: frame.to_string(show_dimensions=True),
    "R": like_r,
    "left-aligned": lambda frame: joined(columns_of(frame, False), [str.ljust] * 9, "  "),
    "report": like_a_report,
}


@pytest.mark.parametrize("seed", [*range(12), 17, 83, 89, 164])
@pytest.mark.parametrize("style", STYLES)
def test_spaces_in_names_and_values(read, cells, style, seed):
    frame = random_table(seed)
    table = read(STYLES[style](frame))
    found = cells(table)
    if "column 1" in found:
        assert table.column("column 1").left_out
        del found["column 1"]
    assert found == frame.to_dict("list")


def test_row_names_of_several_words(read, cells):
    text = (
        "                   mpg cyl disp\n"
        "Mazda RX4         21.0   6  160\n"
        "Mazda RX4 Wag     21.0   6  160\n"
        "Datsun 710        22.8   4  108\n"
        "Hornet 4 Drive    21.4   6  258\n"
        "Hornet Sportabout 18.7   8  360\n"
    )
    table = cells(read(text))
    assert (table["column 1"][1], table["cyl"]) == ("Mazda RX4 Wag", [6, 6, 4, 6, 8])


def test_a_longer_value_far_down(read, cells):
    frame = pd.DataFrame({"x": np.arange(900) % 7 + 0.5, "city": ["Oslo", "Rome"] * 450, "y": np.arange(900) % 11})
    frame.loc[700, "city"] = "New York"
    assert cells(read(frame.to_string(index=False))) == frame.to_dict("list")


@pytest.mark.parametrize("header", ["a b y", "# a b y", "a      b y"])
def test_a_header_that_is_not_in_line(read, cells, header):
    table = cells(read(header + "\n  10.5    2.25   31\n   7.5    1.50   12\n  12.0    3.75   44\n"))
    assert table == {"a": [10.5, 7.5, 12], "b": [2.25, 1.5, 3.75], "y": [31, 12, 44]}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("towns", [["Portland, OR", "Rome"], ["Portland, OR", "Austin, TX"], ["San Jose", "New York"]])
def test_towns_that_invite_a_wrong_cut(read, cells, style, towns):
    frame = pd.DataFrame({"x": np.arange(12) * 1.5, "y": np.arange(12) % 5 * 7, "home town": towns * 6})
    assert cells(read(STYLES[style](frame)))["home town"] == towns * 6


@pytest.mark.parametrize("index", [range(12), [f"St. {letter * (1 + ord(letter) % 3)}" for letter in "abcdefghijkl"]])
def test_a_wide_table_printed_in_parts(read, cells, index):
    numbers = np.random.default_rng(0).normal(0, 50, (12, 8)).round(1)
    frame = pd.DataFrame(numbers, columns=NAMES, index=index)
    table = cells(read(frame.to_string(line_width=45)))
    assert {name: table[name] for name in list(table)[1:]} == frame.to_dict("list")


@pytest.mark.parametrize("header", ["\x1b[32m    city  x     y\x1b[0m", "    city\u00a0\u00a0x\u00a0\u00a0   y"])
def test_a_header_from_a_terminal_or_a_web_page(read, cells, header):
    text = header + "\nNew York 62    22\n    Oslo 51 1\u00a0250\nNew York 45    25\n"
    assert cells(read(text)) == {"city": ["New York", "Oslo", "New York"], "x": [62, 51, 45], "y": [22, 1250, 25]}
