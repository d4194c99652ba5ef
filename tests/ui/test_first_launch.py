"""With nothing in the cache, the window's kernels are compiled in a second process."""

import os
import subprocess
import sys

import pytest

OPEN = """
import subprocess, sys, regviz
started, start = [], subprocess.Popen
subprocess.Popen = lambda *a, **k: started.append(start(*a, **k)) or started[-1]
{before}
window = regviz.show(block=False)
"""
SOLVE = """
window.wait_idle()
print(window.session.frame.solution.converged, "numba.np.arraymath" in sys.modules)
"""


@pytest.fixture
def launch(tmp_path):
    def run(script, before=""):
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", OPEN.format(before=before) + script]
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout.split()

    return run


def test_the_compiler_stays_out_of_the_window(launch):
    assert launch(SOLVE) == ["True", "False"]


def test_with_no_second_process_the_window_compiles(launch):
    assert launch(SOLVE, before="sys.executable = 'no such program'") == ["True", "True"]


def test_closing_stops_the_compiler(launch, tmp_path):
    assert launch("while not started: pass\nwindow.close()\nprint(started[0].returncode not in (None, 0))") == ["True"]
    assert not list(tmp_path.rglob("lasso.lasso_knots*"))
