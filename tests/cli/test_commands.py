"""`regviz render`, `inspect` and `lessons`, and how every command answers a mistake."""

import json
import os
import subprocess
import sys
from importlib.resources import files

import pytest
from PIL import Image

from regviz.cli import main

HITTERS = str(files("regviz.resources") / "examples/hitters.csv")


def test_render_needs_no_display(tmp_path):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-m", "regviz", "render", HITTERS, "--target", "Salary", "--p", "0.5", "--lambda", "0.1"]
    done = subprocess.run([*command, "-o", tmp_path / "a.png"], env=bare, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (1920, 1080)
        assert dict(map(reversed, image.convert("RGB").getcolors(1 << 20)))[0, 0x8A, 0x63] > 1000


def test_render_draws_a_step_of_an_exported_lesson(qapp, tmp_path, capsys):
    assert main(["lessons", "--export", str(tmp_path)]) == 0
    lesson = capsys.readouterr().out.splitlines()[-1]
    for step in "12":
        assert main(["render", lesson, "--step", step, "-o", str(tmp_path / f"{step}.svg")]) == 0
    assert (tmp_path / "1.svg").read_bytes() != (tmp_path / "2.svg").read_bytes()
    assert main(["render", lesson, "--step", "99", "-o", str(tmp_path / "x.svg")]) == 2


def test_render_draws_one_view(qapp, tmp_path):
    assert (
        main(["render", "--view", "path", "--lambda", "0.25", "--size", "800x500", "-o", str(tmp_path / "a.svg")]) == 0
    )
    drawing = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert ("λ = 0.250" in drawing, ">Path<" in drawing, "Geometry" in drawing) == (True, True, False)


def test_inspect_prints_the_reading(capsys):
    assert main(["inspect", HITTERS, "--json", "--missing", "-200"]) == 0
    reading = json.loads(capsys.readouterr().out)
    salary = next(column for column in reading["columns"] if column["name"] == "Salary")
    assert (reading["rows"], salary["missing"], salary["kind"]) == (322, 59, "number")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere.csv"], "no file"),
        ([HITTERS, "--target", "salry"], "Did you mean “Salary”"),
        (["render", "-o", "a.bmp"], ".png"),
        (["render", "--p", "5", "-o", "a.png"], "from 0 to 4"),
        (["render", "--lambda", "nan", "-o", "a.png"], "--lambda"),
        (["render", "--p", "1", "--mix", "1", "-o", "a.png"], "not allowed"),
        (["render", "--target", "y", "-o", "a.png"], "need a table"),
        (["render", "-o", "no/such/folder/a.png"], "could not be written"),
        (["inspect"], "FILE"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(qapp, words, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(words) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])
    assert cause in printed.err
