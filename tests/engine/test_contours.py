import numpy as np
import pytest
from scipy.special import expit

from regviz.engine.contours import GridContours, drawable_curve, lagrange_weights
from regviz.engine.problem import prepare
from regviz.engine.slices import LogisticSlice

WIDTH = 3.0
PIXEL = WIDTH / 500


def features(kind, rows):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, 3))
    if kind == "correlated":
        X[:, 1] = X[:, 0] + 0.1 * X[:, 1]
    elif kind == "indicators":
        X = 1.0 * (X > [0, 1.5, 1])
    elif kind == "skewed":
        X = np.exp(X)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return Z, 1.0 * (rng.random(rows) < expit(Z @ [1, 0.7, 0.5]))


@pytest.mark.parametrize("rows", [300, 3000])
@pytest.mark.parametrize("kind", ["plain", "correlated", "indicators", "skewed"])
def test_log_loss_contours_are_within_two_pixels_of_the_true_ones(kind, rows):
    (Z, y), focus = features(kind, rows), np.array([0.6, 0.0])
    contours = GridContours(prepare(Z, y, "logistic").slice(np.append(focus, 0.4), 0.1, (0, 1)), focus, 3 * WIDTH)

    def loss_and_slope(points):
        scores = points @ Z[:, :2].T + 0.4 * Z[:, 2] + 0.1
        slopes = (expit(scores) - y) @ Z[:, :2] / rows
        return (np.logaddexp(0, scores) - y * scores).mean(axis=1), np.linalg.norm(slopes, axis=1)

    least, at_focus = loss_and_slope(np.array([contours.centre, focus]))[0]
    heights, touching = np.array([0.05, 0.2, 0.6]), contours.through(focus)
    assert np.linalg.norm(touching - focus, axis=1).min() < 1e-6
    for outline, level in zip([touching, *contours.rings(heights)], [at_focus, *(least + heights**2)], strict=True):
        midpoints = (outline[1:] + outline[:-1]) / 2
        losses, slopes = loss_and_slope(midpoints[np.abs(midpoints - focus).max(axis=1) < WIDTH])
        assert (np.abs(losses - level) / slopes).max() < 2 * PIXEL


@pytest.mark.parametrize("reach", [1, 10, 1000])
@pytest.mark.parametrize("kind", ["plain", "indicators", "skewed"])
def test_a_log_loss_curve_on_many_rows_is_within_a_pixel_of_the_true_one(kind, reach):
    (Z, y), xs, height = features(kind, 3000), np.linspace(-reach, reach, 101), 0.3
    loss = prepare(Z, y, "logistic").slice(np.array([0.6, 0.0, 0.4]), 0.1, (0,))
    scores = xs[:, None] * Z[:, 0] + 0.4 * Z[:, 2] + 0.1
    expected = (np.logaddexp(0, scores) - y * scores).mean(axis=1)
    assert drawable_curve(loss, xs, height) == pytest.approx(expected, abs=height / 500)


@pytest.mark.parametrize("start", [0.0, 1.0, -30.0])
@pytest.mark.parametrize("kind", ["plain", "correlated", "indicators", "skewed"])
def test_a_slice_has_the_same_minimum_from_near_and_far(kind, start):
    Z, y = features(kind, 3000)
    centre = prepare(Z, y, "logistic").slice(np.array([start, start, 0.4]), 0.1, (0, 1)).minimum()
    assert np.abs((expit(Z @ [*centre, 0.4] + 0.1) - y) @ Z[:, :2]).max() < 1e-8


@pytest.mark.parametrize("start", [0.0, 5.0, 50.0, 500.0])
def test_a_slice_along_a_level_with_one_class_has_no_minimum(start):
    Z, y = features("plain", 300)
    level = 1.0 * (np.arange(300) < 20)
    loss = LogisticSlice(Z[:, 2].copy(), np.array([level, (2 * y - 1) * Z[:, 0]]).T, np.array([start, 1.0]))
    assert loss.minimum() is None


def test_interpolation_is_exact_for_polynomials():
    nodes, at = np.sinh(np.linspace(-2, 2, 11)), np.linspace(-3.6, 3.6, 40)
    quintic = np.polynomial.Polynomial([1, -2, 3, 0.5, -1, 0.2])
    assert lagrange_weights(nodes, at, 6) @ quintic(nodes) == pytest.approx(quintic(at))


@pytest.mark.parametrize("collinear", [True, False])
def test_only_collinear_features_have_a_line_of_minima(collinear):
    Z, y = features("correlated", 300)
    Z[:, 1] = -Z[:, 0] if collinear else Z[:, 1]
    loss = prepare(Z, y, "logistic").slice(np.zeros(3), 0.0, (0, 1))
    contours = GridContours(loss, np.array([0.6, 0.0]), 3 * WIDTH)
    assert (contours.valley is not None) == collinear
    if collinear:
        assert [loss.value(end) for end in contours.valley] == pytest.approx([loss.value(contours.centre)] * 2)
