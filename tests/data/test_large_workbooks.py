"""A large workbook that can't be read in small pieces is read in a process of its own."""

import subprocess
import sys
import threading

import pytest

from regviz.data.reader import read_table
from regviz.data.source import Source
from regviz.errors import Cancelled, InputError

ROWS = [["x", "g", "y"], *([row / 8, "ab"[row % 2], row % 5] for row in range(40))]


@pytest.fixture
def processes(monkeypatch):
    """Those that get started, with every workbook counting as large."""
    started, start = [], subprocess.Popen
    monkeypatch.setattr("regviz.data.reading.workbooks.opening.FEW_CELLS", 0)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    return started


@pytest.fixture
def source(workbook):
    return Source.from_bytes(workbook(Data=ROWS), "a.xlsx")


def test_progress_moves_while_the_sheet_loads(source, processes, cells):
    shares = []
    table = read_table(source, progress=shares.append)
    assert cells(table)["x"] == [row / 8 for row in range(40)]
    assert shares == sorted(shares) and any(0 < share < 0.75 for share in shares)
    assert [process.returncode is not None for process in processes] == [True]


def test_cancel_ends_the_process_and_every_thread(source, processes):
    def cancel(share):
        if processes:
            assert processes[0].poll() is None
            raise Cancelled

    threads = set(threading.enumerate())
    with pytest.raises(Cancelled):
        read_table(source, progress=cancel)
    assert processes[0].returncode not in (None, 0)
    assert set(threading.enumerate()) <= threads


def test_a_process_that_dies_is_reported(source, processes):
    with pytest.raises(InputError, match="broke off"):
        read_table(source, progress=lambda share: [process.kill() for process in processes])


def test_a_sheet_in_many_parts(read, cells, workbook, monkeypatch):
    content = workbook(Notes=[["Read me"]], Data=[[], [], *ROWS])
    whole = cells(read(content))
    monkeypatch.setattr("regviz.data.reading.blocks.BLOCK_CELLS", 4)
    assert cells(read(content)) == whole == dict(zip("xgy", map(list, zip(*ROWS[1:], strict=True)), strict=True))


def test_an_unguarded_script_runs_once_whatever_is_in_the_folder(workbook, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook(Data=ROWS))
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    script = tmp_path / "scripts" / "script.py"
    script.parent.mkdir()
    script.write_text(
        "from regviz.data import reader, source\n"
        "from regviz.data.reading.workbooks import opening\n"
        "opening.FEW_CELLS = 0\n"
        "open('runs', 'a').write('.')\n"
        "print(reader.read_table(source.Source.from_path('a.xlsx')).rows)\n"
    )
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (run.stdout, (tmp_path / "runs").read_text()) == ("40\n", ".")
