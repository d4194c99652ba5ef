"""A new file's rows mean what the fitted file's did, whatever their neighbours are."""

import numpy as np
import pytest

from regviz.data.options import ReadOptions, Selection
from regviz.data.source import Source
from regviz.errors import InputError
from regviz.scene.model import build_model
from regviz.scene.new_rows import read_new_rows
from regviz.scene.scene import Scene
from regviz.scene.sources import TableData


@pytest.fixture
def encode(tmp_path):
    """The columns after x, of new cells, for a fit to `cells`. Each row of the new file starts with `x`."""

    def source(name, header, rows):
        (tmp_path / name).write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
        return Source.from_path(tmp_path / name)

    def run(cells, new_cells, x="3", **reading):
        rows = [f"{k * 7 % 11};{cells[k % len(cells)]};{k * 5 % 23}" for k in range(48)]
        data = TableData(source("fit.csv", "x;g;y", rows), ReadOptions(**reading), Selection("y"))
        model = build_model(Scene().with_data(data))
        new = read_new_rows(model, source("new.csv", "x;g", [f"{x};{cell}" for cell in new_cells]))
        return [dict(zip(model.names[1:], row[1:].tolist(), strict=True)) for row in new.X]

    return run


@pytest.mark.parametrize(
    ("levels", "new"),
    [
        (["APAC", "EU", "NA", ""], ["NA", "NA"]),
        (["+", "-", "0/1"], ["-"]),
        (["0", "1", "2", "3+"], ["0", "1", "2"] * 15 + ["3+"]),
        (["1.1", "1.10", "other"], ["1.10", "1.1"]),
        (["A", "a", "b", "c"], ["a", "A", "b", "a", "a", "b"]),
        (["1 room", "2 rooms", "studio"], ["2 rooms", "1 room"]),
    ],
)
def test_a_known_level_is_that_level_in_any_company(encode, levels, new):
    for cell, row in zip(new, encode(levels, new), strict=True):
        assert len(row) == len(levels) - 1
        assert row == {name: float(name == f"g={cell}") for name in row}


@pytest.mark.parametrize(("levels", "new"), [(["No", "Yes"], ["n", "Y"]), (["F", "M"], ["female", "Male"])])
def test_an_abbreviation_is_the_same_level(encode, levels, new):
    assert [list(row.values()) for row in encode(levels, new)] == [[0], [1]]


@pytest.mark.parametrize("reading", [{}, {"decimal": ","}])
def test_the_decimal_mark_carries_over_unless_the_new_file_shows_the_other(encode, reading):
    fitted = ["2.001,5", "4.473,25", "6.564"]
    assert encode(fitted, ["4.500"], **reading) == [{"g": 4500}]
    assert encode(fitted, ["4,500"], **reading) == [{"g": 4.5}]
    assert encode(fitted, ["4,500"], x="25.5", **reading) == [{"g": 4500}]


@pytest.mark.parametrize(
    ("fitted", "new", "message"),
    [
        (["15%", "79%", "76%"], ["0.8", "0.25"], "% signs in the fit"),
        (["0.15", "0.79", "0.76"], ["80%"], "% signs in new.csv"),
        (["70 kg", "51 kg", "63 kg"], ["176 lb"], "“kg” in the fit, but is in “lb”"),
        (["$70", "$51", "$63"], ["€60"], "in the fit, but is in “€”"),
    ],
)
def test_another_unit_is_an_error(encode, fitted, new, message):
    with pytest.raises(InputError, match=message):
        encode(fitted, new)


@pytest.mark.parametrize("unit", ["%", " kg", " $"])
def test_the_same_unit_or_none_is_taken_as_it_stands(encode, unit):
    fitted = [f"{value}{unit}" for value in (15, 79, 76)]
    assert encode(fitted, [f"80{unit}"]) == encode(fitted, ["80"]) == [{"g": 80}]
    assert np.isnan(encode(fitted, ["", f"80{unit}"])[0]["g"])


@pytest.fixture
def new_rows():
    """A new file's rows, for a fit to a comma file with decimal points."""
    rows = "".join(f"{k * 37 % 101},{k * 7 % 11}.25,{'abc'[k % 3]},{k * 5 % 23}\n" for k in range(48))
    data = TableData(Source.from_bytes(f"area,rate,g,y\n{rows}".encode(), "fit.csv"), ReadOptions(), Selection("y"))
    model = build_model(Scene().with_data(data))
    return lambda text: read_new_rows(model, Source.from_bytes(text.encode(), "new.csv"))


def test_the_decimal_mark_does_not_carry_over_to_another_separator(new_rows):
    assert new_rows('area,rate,g\n"5,125",4,a\n').X[0, 0] == 5125
    with pytest.raises(InputError, match="could be 5125"):
        new_rows("area;rate;g\n15;5,125;a\n")


def test_a_gap_in_a_category_counts_as_one_cell(new_rows):
    assert new_rows("area,rate,g\n15,4,\n16,5,b\n").notes == ("Filled 1 missing cell with the training mean.",)


def test_the_average_case_gets_a_prediction_but_a_total_does_not(new_rows):
    cases = "case,area,rate,g\nsmall,10,4,a\nlarge,30,6,a\nmiddle,20,5,a\n"
    assert new_rows(cases + "average,20,5,a\n").X[:, 0].tolist() == [10, 30, 20, 20]
    assert new_rows(cases + "Total,60,15,\n").X[:, 0].tolist() == [10, 30, 20]


def test_short_durations_are_durations_if_the_fitted_ones_were(encode):
    fitted = ["26:10:00", "1:23:45", "9:00:00"]
    assert encode(fitted, ["1:00:30"]) == [{"g": 3630}]
    with pytest.raises(InputError, match="“h:mm:ss” in the fit"):
        encode(fitted, ["1:30"])


CITIES = ["New York", "York", "Portland, OR", "Rio de Janeiro", "San José"]


def model_of_cities(name):
    rows = "".join(f"{CITIES[k % 5]};{k * 5 % 23}\n" for k in range(40))
    source = Source.from_bytes(f"{name};y\n{rows}".encode(), "fit.csv")
    return build_model(Scene().with_data(TableData(source, ReadOptions(), Selection("y"))))


@pytest.mark.parametrize("name", ["city", "home city"])
@pytest.mark.parametrize("cell", ["{}", '"{}"', "x;{}"])
@pytest.mark.parametrize("new", [CITIES, ["New York"], ["New York", "San José"] * 9, ["Portland, OR"] * 3])
def test_a_lone_category_of_phrases(name, cell, new):
    model = model_of_cities(name)
    text = "\n".join(map(cell.format, [name, *new]))
    X = read_new_rows(model, Source.from_bytes(text.encode(), "new.csv")).X
    assert X.tolist() == [[float(each == f"{name}={city}") for each in model.names] for city in new]


def test_an_unseen_phrase_is_not_taken_for_its_last_word():
    with pytest.raises(InputError, match="Old York"):
        read_new_rows(model_of_cities("city"), Source.from_bytes(b"city\nOld York\n", "new.csv"))
