import runpy
import subprocess
import sys

import numba
import pytest
from numba.core.caching import FunctionCache

from regviz.engine.fitting import fit_path
from regviz.engine.kernels import (
    compiling,
    coordinate,
    grid,
    lasso,
    log_loss,
    logistic,
    pair,
    quadratic,
    subsets,
    tall,
    wide,
)
from regviz.engine.warmup import warm_up
from tests.engine.witnesses import awkward

SOURCE = "from regviz.engine.kernels.compiling import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_replaced(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    (tmp_path / "module.py").write_text(SOURCE)

    def cache_hits():
        double = runpy.run_path(str(tmp_path / "module.py"), run_name="__main__")["double"]
        assert double(2.0) == 4
        return len(double.stats.cache_hits)

    assert [cache_hits(), cache_hits()] == [0, 1]
    next(tmp_path.rglob(f"*.{suffix}")).write_bytes(b"damaged")
    assert [cache_hits(), cache_hits()] == [0, 1]


def test_a_change_to_a_called_kernel_reaches_its_caller(tmp_path):
    (tmp_path / "caller.py").write_text(
        SOURCE.replace("double(x)", "call(x)").replace("2 * x", "double(x)")
        + "from called import double\nprint(call(1.0))"
    )
    for factor in "23":
        (tmp_path / "called.py").write_text(SOURCE.replace("2", factor))
        said = subprocess.run(
            [sys.executable, "-B", tmp_path / "caller.py"], capture_output=True, text=True, check=True
        )
        assert float(said.stdout) == int(factor)


def test_a_kernel_works_where_numba_finds_no_place_for_a_cache():
    fileless = {}
    exec("def double(x):\n    return 2 * x", fileless)
    with pytest.raises(RuntimeError, match="no locator"):
        FunctionCache(fileless["double"])
    assert compiling.kernel(fileless["double"])(2.0) == 4


def test_warming_up_leaves_nothing_to_compile():
    warm_up()
    entries = [lasso.lasso_knots, coordinate.prox_each, quadratic.quadratic_fits, logistic.logistic_fits]
    entries += [grid.log_loss_grid, log_loss.row_losses, subsets.search_subsets, wide.add_product]
    entries += [log_loss.logistic_hessian]
    entries += [pair.off_axis_minima, log_loss.mean_losses, log_loss.slice_terms, tall.subtract_from_rows]
    assert [len(entry.signatures) for entry in entries] == [1] * len(entries)
    for kind, loss in [("tall", "squared"), ("wide", "squared"), ("tall", "logistic"), ("wide", "logistic")]:
        X, y = awkward(kind, 0, loss)
        for p in (0, 0.5, 1, 3):
            fit_path(X.T.copy().T, y, p=p, loss=loss, lambdas=[0.01, 0.1]).at(0.05)
    assert [len(entry.signatures) for entry in entries] == [1] * len(entries)


def test_cached_kernels_load_without_the_compiler():
    warm_up()
    script = "import sys; from regviz.engine.warmup import warm_up; warm_up(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "regviz.engine.kernels.grid" in loaded
    assert not {"scipy.linalg", "numba.np.arraymath", "numba.typed.dictimpl"} & set(loaded)
