import csv
import errno

import numpy as np
import pytest

from regviz.data.exports import write_csv
from regviz.data.files import write_whole
from regviz.errors import InputError


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.reader(stream))


def test_numbers_keep_every_digit(tmp_path):
    values = np.array([0.1 + 0.2, -1e-300, 1 / 3, np.nan])
    write_csv(
        tmp_path / "a.csv", [("x", values), ("x", [1, 2, None, np.int64(4)]), ("z", [1, 2.5, np.float64(3), None])]
    )
    header, *rows = rows_of(tmp_path / "a.csv")
    assert header == ["x", "x", "z"]
    assert [[float(cell) if cell else None for cell in row] for row in rows] == [
        [0.1 + 0.2, 1, 1],
        [-1e-300, 2, 2.5],
        [1 / 3, None, 3],
        [None, 4, None],
    ]


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx"]
    plain = ['a"); quit("', "é, b", "-1"]
    texts = [*formulas, *plain]
    write_csv(tmp_path / "a.csv", [("=2", texts), ("array", np.array(texts)), ("mixed", ["=1", *[-1e-9] * 8])])
    header, *rows = rows_of(tmp_path / "a.csv")
    expected = [*(f"'{text}" for text in formulas), *plain]
    assert header[0] == "'=2"
    assert [row[:2] for row in rows] == [[text, text] for text in expected]
    assert [row[2] for row in rows[:2]] == ["'=1", "-1e-09"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("old")
    with pytest.raises(InputError, match="No space"), write_whole(file) as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.csv", "old")]
    with write_whole(file) as temporary:
        temporary.write_text("new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.csv", "new")]


def test_an_input_is_never_overwritten(tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("data")
    (tmp_path / "soft.csv").symlink_to(file)
    (tmp_path / "hard.csv").hardlink_to(file)
    for name in ("a.csv", "soft.csv", "hard.csv"):
        with pytest.raises(InputError, match="came from"):
            write_csv(tmp_path / name, [("x", [1])], inputs=[None, tmp_path / "gone.csv", file])
    assert file.read_text() == "data"


@pytest.mark.parametrize(("name", "message"), [(".", "folder"), ("absent/a.csv", "could not be written")])
def test_an_impossible_destination_is_named(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_csv(tmp_path / name, [("x", [1])])
