import numpy as np
import pytest
from scipy.special import expit, log_expit

from regviz.engine.kernels.grid import log_loss_grid
from regviz.engine.kernels.log_loss import exponential, logistic_hessian, logistic_loss, loss_along
from regviz.engine.methods.row_gram import DriftingGram


def test_the_exponential_is_exact_to_its_arguments_rounding():
    xs = np.outer([-1, 0, 1], np.geomspace(1e-18, 700, 1000)).ravel()
    errors = np.array([exponential(x) for x in xs]) / np.exp(xs) - 1
    assert (np.abs(errors) <= 4e-16 * (1 + np.abs(xs))).all()
    assert [exponential(x) for x in (-710.0, -1e300, -np.inf)] == [0, 0, 0]
    assert np.isnan(exponential(np.nan))


@pytest.mark.parametrize(("n", "d"), [(1, 1), (7, 2), (960, 3), (961, 4), (2500, 9)])
@pytest.mark.parametrize("separated", [False, True])
def test_the_log_loss_and_its_derivatives_agree_with_scipy(n, d, separated):
    rng = np.random.default_rng(n)
    rows, x = np.column_stack([rng.normal(size=(n, d)), np.ones(n)]), rng.normal(size=d + 1)
    x[1:d:3] = 0.0
    signs = np.sign(rows @ x) if separated else rng.choice([-1.0, 1.0], n)
    if separated:  # The loss is about 1e-17, and must keep its digits all the same.
        x *= 40 / np.abs(rows @ x).min()
    columns, true = np.ascontiguousarray(rows[:, :d].T), signs * (rows @ x)
    gradient, margins, weights, H = np.empty(d + 1), np.empty(n), np.empty(n), np.empty((d + 1, d + 1))

    loss = logistic_loss(columns, signs, x, gradient, margins, weights)
    logistic_hessian(columns, weights, H)

    assert loss == pytest.approx(-log_expit(true).mean(), rel=1e-9, abs=0)
    np.testing.assert_allclose(gradient, -(signs * expit(-true)) @ rows / n, rtol=1e-9)
    np.testing.assert_allclose(H, (rows.T * expit(true) * expit(-true)) @ rows / n, rtol=1e-9)
    moved = true + 0.3 * signs * columns[0]
    expected = -log_expit(moved).mean(), -(signs * expit(-moved)) @ columns[0] / n
    np.testing.assert_allclose(loss_along(columns[0], signs, margins, 0.3), expected, rtol=1e-9)


@pytest.mark.parametrize("n", [1, 3, 4, 5, 1000])
@pytest.mark.parametrize("reach", [0.1, 30, 300, 1e6])
def test_the_grid_of_log_losses_agrees_with_scipy(n, reach):
    offset, first, second = np.random.default_rng(n).normal(size=(3, n))
    xs, ys = np.linspace(-reach, reach / 2, 11), np.linspace(-reach / 3, reach, 6)
    expected = -log_expit(offset + first * xs[:, None] + second * ys[:, None, None]).mean(axis=2)
    np.testing.assert_allclose(log_loss_grid(offset, first, second, xs, ys), expected, rtol=1e-12, atol=1e-15)


def test_a_drifting_gram_is_exact_for_weights_near_those_asked_for():
    rng = np.random.default_rng(0)
    Z, weights = rng.normal(size=(6, 300)), rng.uniform(0.1, 1, 300)
    gram = DriftingGram(Z, Z.std(axis=0))
    for turn in range(40):
        weights *= 1.5 * rng.uniform(0.95, 1.05, 300)
        asked = weights.copy()
        asked[turn] *= 1e15 if turn % 7 == 0 else 0.0  # A spike must leave no rounding behind when it goes.
        gram.follow(asked, 0.2)
        np.testing.assert_allclose(gram.weights, asked, rtol=0.2)
        exact = (Z * gram.weights) @ Z.T
        np.testing.assert_allclose(gram.matrix, exact, rtol=0, atol=1e-10 * exact.max())
