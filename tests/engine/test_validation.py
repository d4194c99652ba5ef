import numpy as np
import pytest

from regviz.engine.fitting import fit_path
from regviz.engine.penalties import LASSO, RIDGE
from regviz.engine.validation import Folds, assign_folds, cross_validate, holdout
from tests.engine.witnesses import EXPECTED, Y, awkward, example, x


@pytest.mark.parametrize("name", ["diabetes", "hitters"])
def test_the_curve_matches_the_reference(name):
    (X, y), figures = example(name), EXPECTED[name]["lasso_cv"]
    result = cross_validate(X, y, folds=np.arange(len(y)) % 5, lambdas=figures["lambda"])
    assert result.mean == pytest.approx(figures["mean"], rel=1e-8)
    assert result.se == pytest.approx(figures["se"], rel=1e-8)
    assert (result.lambda_min, result.lambda_1se) == {"diabetes": (0.03, 0.1), "hitters": (0.01, 0.3)}[name]


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("kind", ["tall", "wide", "logistic", "long", "one gap", "outlier"])
def test_each_fold_is_a_fit_that_saw_only_its_training_rows(kind, standardize):
    loss = "logistic" if kind == "logistic" else "squared"
    X, y = awkward("wide" if kind == "wide" else "tall", 0, loss)
    if kind in ("long", "one gap"):
        X, y = np.tile(X, (20, 1)), np.tile(y, 20) + np.random.default_rng(0).normal(size=1200)
    X[0, 3] += 1e9 * (kind == "outlier")
    X[7, 2] = np.nan
    if kind != "one gap":
        X[::4, 1] = np.nan
    labels, lambdas, train = assign_folds(y, 3, 0), [0.3, 0.02] + [0] * (loss == "squared"), []
    result = Folds(X, y, labels, loss, standardize).validate(LASSO, lambdas)
    for k in range(3):
        filled = np.where(np.isnan(X), np.nanmean(X[labels != k], axis=0), X)
        path = fit_path(filled[labels != k], y[labels != k], loss=loss, standardize=standardize)
        predicted = np.array([path.at(lam).predict(filled) for lam in lambdas])
        losses = -np.log(np.where(y, predicted, 1 - predicted)) if loss == "logistic" else (predicted - y) ** 2
        assert result.fold_errors[k] == pytest.approx(losses[:, labels == k].mean(axis=1), rel=1e-6)
        train.append(losses[:, labels != k].mean(axis=1))
    assert result.train == pytest.approx(np.mean(train, axis=0), rel=1e-6, abs=1e-9)


def test_scaling_does_not_leak():
    result = cross_validate([1, 2, 3, 4, 5, 100], range(1, 7), folds=range(6), p=2, lambdas=[1])
    assert result.fold_errors[5, 0] == pytest.approx((51.5 - 6) ** 2)


@pytest.mark.parametrize("p", [0, 0.5, 1, 2, 3])
def test_tiny_data_give_finite_scores(p):
    rare_level = cross_validate([[0, 0], [0, 0], [1, 0], [1, 0], [0, 1]], [1, 3, 5, 7, 9], folds=5, p=p)
    constant_fold = cross_validate(x, [5, 5, 5, 6], folds=4, p=p)
    for result, folds in [(rare_level, 5), (constant_fold, 4), (cross_validate(x, Y, p=p), 4)]:
        assert np.isfinite(result.fold_errors).all() and len(result.fold_errors) == folds
    assert constant_fold.fold_errors.max(axis=0).min() >= 1


def test_a_rare_class_is_in_every_training_fold():
    X, y = np.arange(10.0), np.isin(np.arange(10), [2, 7])
    for seed in range(30):
        assert len(set(assign_folds(y, 5, seed, stratify=True)[y])) == 2
    assert np.isfinite(cross_validate(X, y, folds=5, loss="logistic").mean).all()
    with pytest.raises(ValueError, match="two rows of each class"):
        cross_validate(X, X == 2, folds=5, loss="logistic")
    with pytest.raises(ValueError, match="every row of a class"):
        cross_validate(X, y, folds=np.arange(10) % 5, loss="logistic")


def test_the_grid_grows_when_the_minimum_is_at_an_end():
    X, y = awkward("noiseless", 0)
    y = y + 1e-3 * np.random.default_rng(0).normal(size=len(y))
    result = cross_validate(X, y)
    assert result.lambdas[-1] < result.lambda_min < fit_path(X, y).lambdas[-1]
    assert np.diff(np.log(result.lambdas)) == pytest.approx(np.log(result.lambdas[1] / result.lambdas[0]))


def test_results_fill_in_and_the_baseline_predicts_the_training_mean():
    (X, y), seen = awkward("tall", 0), []
    labels = assign_folds(y, 4, 0)
    folds = Folds(X, y, labels)
    result = folds.validate(RIDGE, [1.0], on_fold=seen.append)
    assert [len(part.fold_errors) for part in seen] == [1, 2, 3, 4] and seen[-1].mean == result.mean
    errors = [np.mean((y[labels == k] - y[labels != k].mean()) ** 2) for k in range(4)]
    assert folds.baseline() == pytest.approx((np.mean(errors), np.std(errors, ddof=1) / 2))


def test_kinds_of_fold():
    y, groups = np.arange(20) % 2, np.repeat(list("abcdef"), [8, 4, 2, 2, 2, 2])
    assert assign_folds(y, 4, 0, "blocks").tolist() == np.repeat(range(4), 5).tolist()
    assert (assign_folds(y, 4, 1) == assign_folds(y, 4, 1)).all() and (
        assign_folds(y, 4, 1) != assign_folds(y, 4, 2)
    ).any()
    grouped = assign_folds(y, 3, 0, "groups", groups, stratify=True)
    assert len(set(zip(groups, grouped, strict=True))) == 6 and sorted(np.bincount(grouped)) == [6, 6, 8]


def test_a_test_set_takes_its_share_of_each_class():
    y = np.arange(100) < 20
    test = holdout(y, 0.25, 0, stratify=True)
    assert (test[y].sum(), test[~y].sum()) == (5, 20)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"folds": 1}, "at least 2"),
        ({"folds": 2.5}, "whole number"),
        ({"folds": 5}, "can't make 5 folds"),
        ({"folds": [0, 1]}, "2 fold labels"),
        ({"folds": [0] * 4}, "at least two folds"),
        ({"seed": -1}, "seed"),
        ({"loss": "hinge"}, "loss must be"),
    ],
)
def test_bad_settings_name_their_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        cross_validate(x, Y, **settings)


@pytest.mark.parametrize("settings", [{"p": 1}, {"p": 0.5}, {"mix": 0.5}, {"p": 1, "loss": "logistic"}], ids=str)
def test_on_noise_the_chosen_lambda_is_never_worse_than_the_mean(settings):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(60, 7)), rng.normal(size=60)
        y = y > 0 if "loss" in settings else y
        no_features = cross_validate(X, y, lambdas=[1e6], **settings).mean[0]
        assert cross_validate(X, y, **settings).mean.min() <= no_features * (1 + 1e-8)
