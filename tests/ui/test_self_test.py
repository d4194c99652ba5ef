import os
import subprocess
import sys
from dataclasses import replace

import pytest

from regviz.ui.shell import self_test
from regviz.ui.shell.self_test import PENALTIES, Trial, optimality_gap


def test_it_passes_and_leaves_the_settings_alone(tmp_path):
    variables = os.environ | {"REGVIZ_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    result = subprocess.run(
        [sys.executable, "-m", "regviz", "--self-test"], env=variables, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "compiled" in result.stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("p", "mix"), PENALTIES)
def test_its_witness_rejects_a_wrong_fit(qapp, tmp_path, p, mix):
    trial = Trial(tmp_path)
    try:
        trial.open_csv()
        trial.solve(p, mix)
        frame = trial.settled()
    finally:
        trial.window.close()
    wrong = replace(frame, solution=replace(frame.solution, w=1.02 * frame.solution.w))
    assert optimality_gap(trial.X, trial.y, wrong) > 1e-4


def test_an_error_that_the_window_survives_still_fails_it(qapp, monkeypatch, capsys):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(Trial, "checks", lambda trial: {"limp on": lambda: trial.window.report(KeyError("lost"))})
    assert self_test.self_test() == 1
    assert "FAILED limp on" in capsys.readouterr().out
