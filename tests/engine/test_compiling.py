import runpy

import numba
import pytest
from numba.core.caching import FunctionCache

from regviz.engine import compiling, kernels, kernels_grid, kernels_pair, kernels_subsets, kernels_wide
from regviz.engine.fitting import fit_path
from regviz.engine.warmup import warm_up
from tests.engine.witnesses import awkward

SOURCE = "from regviz.engine.compiling import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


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


def test_a_kernel_works_where_numba_finds_no_place_for_a_cache():
    fileless = {}
    exec("def double(x):\n    return 2 * x", fileless)
    with pytest.raises(RuntimeError, match="no locator"):
        FunctionCache(fileless["double"])
    assert compiling.kernel(fileless["double"])(2.0) == 4


def test_warming_up_leaves_nothing_to_compile():
    warm_up()
    entries = [kernels.lasso_knots, kernels.prox_each, kernels.quadratic_fits, kernels.logistic_fits]
    entries += [kernels_grid._add_logs, kernels_subsets.search_subsets, kernels_wide.add_product]
    entries += [kernels_pair.off_axis_minima]
    assert [len(entry.signatures) for entry in entries] == [1] * len(entries)
    for kind, loss in [("tall", "squared"), ("wide", "squared"), ("tall", "logistic"), ("wide", "logistic")]:
        X, y = awkward(kind, 0, loss)
        for p in (0, 0.5, 1, 3):
            fit_path(X.T.copy().T, y, p=p, loss=loss, lambdas=[0.01, 0.1]).at(0.05)
    assert [len(entry.signatures) for entry in entries] == [1] * len(entries)
