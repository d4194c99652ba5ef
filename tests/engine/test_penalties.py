import numpy as np
import pytest

from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.errors import InputError

PENALTIES = [Penalty(p) for p in (0, 0.01, 0.5, 0.99, 1, 1.01, 1.5, 2, 3, 4)] + [Penalty(mix=0.3)]


def test_values_have_no_half_and_no_root():
    w = [-2.0, 0.0, 0.5]
    assert LASSO.value(w).tolist() == [2, 0, 0.5]
    assert RIDGE.value(w).tolist() == [4, 0, 0.25]
    assert Penalty(0).value(w).tolist() == [1, 0, 1]
    assert Penalty(mix=0.25).value(w).tolist() == [3.5, 0, 0.3125]


def test_the_elastic_net_ends_in_lasso_and_ridge():
    assert Penalty(mix=1).is_lasso and Penalty(mix=0).is_ridge and Penalty(0.5, mix=0.5).convex
    assert [penalty.makes_zeros for penalty in PENALTIES] == [True] * 5 + [False] * 5 + [True]


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_derivatives_match_differences(penalty):
    w = np.array([-2.0, -0.3, 0.7])
    for function, derivative in [(penalty.value, penalty.derivative), (penalty.derivative, penalty.curvature)]:
        assert derivative(w) == pytest.approx((function(w + 1e-6) - function(w - 1e-6)) / 2e-6, rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_prox_beats_every_point_of_a_fine_grid(penalty):
    rng = np.random.default_rng(0)
    z, step = rng.normal(size=(200, 1)) * 3, 10 ** rng.uniform(-3, 2, size=(200, 1))

    def cost(x):
        return (x - z) ** 2 / 2 + step * penalty.value(x)

    assert (cost(penalty.prox(z, step)) <= cost(z * np.linspace(0, 1, 2001)) + 1e-12).all()


@pytest.mark.parametrize("penalty", [penalty for penalty in PENALTIES if penalty.makes_zeros], ids=str)
def test_the_minimum_leaves_zero_at_the_threshold(penalty):
    lam, curvature = 0.7, 3.0
    edge = penalty.zero_threshold(lam, curvature) / curvature
    assert penalty.prox(edge * (1 - 1e-7), lam / curvature) == 0
    assert penalty.prox(edge * (1 + 1e-7), lam / curvature) > 0


@pytest.mark.parametrize("settings", [{"p": -1}, {"p": 4.5}, {"p": np.nan}, {"p": "1"}, {"mix": 1.5}, {"mix": np.nan}])
def test_settings_out_of_range_are_refused(settings):
    with pytest.raises(InputError, match="must be a number"):
        Penalty(**settings)
