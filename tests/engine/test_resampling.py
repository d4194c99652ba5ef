import numpy as np
import pytest

from regviz.engine.penalties import LASSO
from regviz.engine.problem import prepare
from regviz.engine.resampling import bootstrap, selection_frequency


@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_signal_is_always_chosen_noise_seldom_and_twins_share(loss):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 4))
    X[:, 2] = X[:, 1] + 0.01 * rng.normal(size=300)
    y = X[:, 0] + X[:, 1] + rng.normal(size=300)
    arguments = X, y if loss == "squared" else y > 0, loss, True, LASSO, [0.1, 10.0], 40
    shares = selection_frequency(*arguments)
    assert shares[0, 0] == 1 and shares[0, 3] < 0.5 and not shares[1].any()
    assert shares[0, 1:3].max() < 1 <= shares[0, 1:3].sum()
    assert (shares == selection_frequency(*arguments)).all()


@pytest.mark.parametrize("standardize", [True, False])
def test_a_resample_from_weighted_sums_is_the_resample_of_the_rows(standardize):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(12, 4)) + 1e4, rng.normal(size=12)
    X[:3, 0], X[:, 1], X[:, 2] = np.nan, np.arange(12) == 5, 0.1
    draws = np.random.default_rng(1)
    for problem in bootstrap(X, y, "squared", standardize, 25, np.random.default_rng(1)):
        rows = draws.integers(12, size=12)
        expected = prepare(X[rows], y[rows], standardize=standardize)
        assert (problem.constant == expected.constant).all()
        assert problem.gram == pytest.approx(expected.gram) and problem.pull == pytest.approx(expected.pull)
        assert problem.scaling.x_mean == pytest.approx(expected.scaling.x_mean)


def test_every_resample_keeps_the_classes_shares():
    y = (np.arange(20) < 2) * 1.0
    resamples = bootstrap(np.arange(20.0)[:, None], y, "logistic", True, 30, np.random.default_rng(0))
    assert [problem.y.sum() for problem in resamples] == [2] * 30


@pytest.mark.parametrize("loss", ["squared", "logistic"])
def test_repeating_each_row_within_a_group_adds_no_confidence(loss):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 6))
    y = X[:, 0] + 2 * rng.normal(size=30)
    settings = loss, True, LASSO, [0.2, 0.1], 40
    y = y if loss == "squared" else (y > 0) * 1.0
    once = selection_frequency(X, y, *settings)
    copies, groups = (X.repeat(20, axis=0), y.repeat(20)), np.arange(30).repeat(20)
    assert (selection_frequency(*copies, *settings, groups=groups) == once).all()
    assert np.abs(selection_frequency(*copies, *settings) - once).max() > 0.2


def test_a_resample_of_groups_never_lacks_a_class():
    y, groups = np.array([0, 0, 0, 0, 0, 0, 0, 1.0]), np.array(list("aabbccdd"))
    resamples = bootstrap(np.arange(8.0)[:, None], y, "logistic", True, 30, np.random.default_rng(0), groups=groups)
    assert [problem.y.sum() for problem in resamples] == [1] * 30
