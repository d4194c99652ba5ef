"""5+ among 1 to 4 says something, however rare it is."""

import pytest


def column(values):
    return "v;y\n" + "".join(f"{value};{index * 7 % 11}\n" for index, value in enumerate(values))


@pytest.mark.parametrize("end", ["5+", "4+", "10+", "5 or more", ">=5", "≥ 5", ">4", "more than 4", "5+ rooms", "<1"])
def test_a_rare_end_of_a_short_scale_is_a_level(read, cells, end):
    values = [*"1234" * 30, end]
    table = read(column(values))
    assert (cells(table)["v"], table.column("v").left_out) == (values, None)


@pytest.mark.parametrize(
    ("end", "value"), [("90+", 90), (">89", 90), ("90 and over", 90), ("under 18", 17), ("40+", None), ("oops", None)]
)
def test_the_end_of_a_long_scale_is_its_limit(read, cells, end, value):
    assert cells(read(column([*range(18, 90), end])))["v"] == [*range(18, 90), value]


def test_a_stray_word_beside_an_end_is_missing(read, cells):
    assert cells(read(column([*"1234" * 30, "5+", "oops"])))["v"][-3:] == ["4", "5+", None]


def test_a_short_scale_can_be_read_as_numbers(read, cells):
    assert cells(read(column([*"1234" * 30, "5+"]), kinds=(("v", "number"),)))["v"][-2:] == [4, 5]
