"""Every figure and claim in lessons 1 and 7 to 10, against the step's Frame or an outside witness."""

import re
from functools import cache

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import scale

from regviz.scene.frame import finished_frame
from regviz.scene.lessons import built_in_lessons
from regviz.scene.validation import finished_validation

FORMULA = re.compile(r"\$[^$]*\$")
FIGURE = re.compile(r"−?\d(?:[\d,.]*\d)?")

lessons = cache(built_in_lessons)
models = {}


def solved(scene):
    key = scene.data, scene.standardize
    frame = finished_frame(scene, models.get(key))
    models[key] = frame.model
    return frame


class Claims:
    """One step. The test fails unless `says` has been asked about every figure in its words."""

    def __init__(self, step):
        self.step, self.words = step, f"{step.text} {step.answer}"
        self.unchecked = set(FIGURE.findall(FORMULA.sub("", self.words)))
        self.frame = solved(step.scene)
        self.answer = solved(step.answer_scene) if step.answer_scene else None
        self.data = step.scene.data

    def says(self, figure, value):
        """The words hold `figure`, and `value` rounds to it."""
        assert figure in FIGURE.findall(self.words)
        decimals = len(figure.partition(".")[2])
        assert round(float(value), decimals) == float(figure.replace("−", "-").replace(",", ""))
        self.unchecked.discard(figure)

    def after(self, **fields):
        """The Frame once the reader has moved some controls, which the step must offer."""
        scene = self.step.scene
        for name, value in fields.items():
            field = name.replace("__", ".")
            assert scene.offers(field)
            scene = scene.put(field, value)
        return solved(scene)


@pytest.fixture
def steps():
    opened = []

    def of(number):
        (lesson,) = [lesson for name, lesson in lessons().items() if name.startswith(f"{number:02}-")]
        opened.extend(Claims(step) for step in lesson.steps)
        return opened

    yield of
    assert {claims.step.title: claims.unchecked for claims in opened if claims.unchecked} == {}


def kept(frame):
    return {name for name, w in zip(frame.model.names, frame.solution.w, strict=True) if w}


def polynomial_errors(frame):
    """Training and test error, which must be scikit-learn's too."""
    rows, curve = frame.model.rows, frame.parts["curve"]
    mean, sd = rows.X.mean(axis=0), rows.X.std(axis=0)
    witness = Ridge(len(rows.y) * frame.lam, solver="svd").fit((rows.X - mean) / sd, rows.y)
    errors = [
        np.mean((y - witness.predict((X - mean) / sd)) ** 2) for X, y in ((rows.X, rows.y), (rows.test_X, rows.test_y))
    ]
    assert [curve.train_error, curve.test_error] == pytest.approx(errors, rel=1e-5, abs=1e-9)
    return errors


def test_overfitting(steps):
    line, freedom, size, outlier, symptom, cure, balance = steps(1)
    cubic, wild = polynomial_errors(freedom.frame), polynomial_errors(freedom.answer)

    line.says("15", len(line.frame.model.rows.y))
    line.says("1,000", len(line.frame.model.rows.test_y))
    line.says("3", freedom.data.degree)
    assert line.data.degree == 1
    assert min(polynomial_errors(line.frame)) > 2.5 * max(cubic)

    freedom.says("3", freedom.data.degree)
    freedom.says("0.12", cubic[1])
    freedom.says("0.09", freedom.data.noise**2)
    freedom.says("12", freedom.answer.scene.data.degree)
    freedom.says("0.003", wild[0])
    freedom.says("1.1", wild[1])

    size.says("150", size.data.count)
    size.says("12", size.data.degree)
    size.says("0.09", polynomial_errors(size.frame)[1])
    size.says("15", freedom.data.count)
    assert polynomial_errors(size.after(data__count=15)) == wild
    quiet = size.after(data__count=15, data__noise=0.0)
    size.says("0", quiet.scene.data.noise)
    assert polynomial_errors(quiet)[1] < 1e-6

    outlier.says("15", outlier.data.count)
    outlier.says("1.1", polynomial_errors(outlier.after(data__moved=()))[1])
    outlier.says("20", polynomial_errors(outlier.frame)[1])
    assert polynomial_errors(outlier.after(data__degree=3))[1] < 2 * cubic[1]

    symptom.says("3", np.ceil(np.abs(freedom.frame.solution.w).max()))
    w = symptom.answer.solution.w
    symptom.says("870", np.abs(w).max().round(-1))
    assert len(w) == 12 and abs(w.sum()) < 0.2 * np.abs(w).max()

    cure.says("12", cure.data.degree)
    cure.says("0.01", cure.frame.lam)
    cure.says("2", np.ceil(np.abs(cure.frame.solution.w).max()))
    cure.says("1.1", polynomial_errors(cure.after(lam=0.0))[1])
    cure.says("0.12", polynomial_errors(cure.frame)[1])
    assert polynomial_errors(cure.after(data__moved=outlier.data.moved))[1] < 0.2

    curves = balance.frame.parts["errors"].curves
    assert (np.diff(curves.train) > 0).all()
    assert min(curves.test[0], curves.test[-1]) > curves.test.min() + np.log10(4)
    assert np.abs(balance.after(lam=100.0).parts["curve"].fitted[:, 1] - balance.frame.model.rows.y.mean()).max() < 0.05
    for other in (balance.after(data__noise=0.05), balance.after(data__count=150)):
        assert other.parts["errors"].curves.test.argmin() < curves.test.argmin() - 5


def test_ridge_and_correlated_features(steps):
    cancel, formula, cloud, tight, parts, sparse, dense = steps(7)
    rows = cancel.frame.model.rows
    A, y, n = rows.X - rows.X.mean(axis=0), rows.y - rows.y.mean(), len(rows.y)

    free = np.linalg.lstsq(A, y)[0]
    assert cancel.frame.solution.w == pytest.approx(free)
    cancel.says("20", n)
    cancel.says("0.98", np.corrcoef(rows.test_X.T)[0, 1])
    cancel.says("−1.7", free[0])
    cancel.says("4.2", free[1])
    cancel.says("1", cancel.data.weights()[0])
    assert cancel.data.weights().tolist() == [1, 1]
    assert abs((free - 1).sum()) < 0.1 * np.abs(free - 1).sum()

    w, lam = formula.answer.solution.w, formula.answer.lam
    assert 2 * A.T @ (A @ w - y) / n + 2 * lam * w == pytest.approx(0, abs=1e-12)
    formula.says("0", formula.frame.lam)
    formula.says("0.3", lam)
    for entry in np.linalg.inv(A.T @ A / n).flat:
        formula.says("40", round(abs(entry), -1))
    formula.says("2", np.ceil(np.abs(np.linalg.inv(A.T @ A / n + lam * np.eye(2))).max()))
    formula.says("0.91", w[0])
    formula.says("1.15", w[1])

    before, after = cloud.frame.parts["cloud"], cloud.answer.parts["cloud"]
    cloud.says("200", len(before.points))
    cloud.says("0.5", cloud.answer.lam)
    cloud.says("1.9", before.spread)
    cloud.says("0.16", after.spread)
    assert before.bias < 0.1 * before.spread and np.corrcoef(before.points.T)[0, 1] < -0.95
    assert after.bias > after.spread and (after.mean < 0.85).all() and (after.mean > 0).all()

    shrunk = tight.frame.parts["cloud"]
    tight.says("3", tight.frame.lam)
    tight.says("0.88", shrunk.bias)
    assert shrunk.spread < after.spread and (shrunk.points < 0.7).all()
    assert tight.frame.parts["errors"].test > tight.after(lam=0.0).parts["errors"].test

    (ridge,) = parts.frame.parts["tradeoff"].panes
    parts.says("35", parts.data.count)
    parts.says("20", parts.data.features)
    assert parts.data.correlation == 0 and ridge.name == "ridge"
    assert ridge.variance[0] > 10 * ridge.variance[-1] and (np.diff(ridge.variance) < 1e-3).all()
    assert ridge.bias_squared[-1] > 10 * ridge.bias_squared[0] and (np.diff(ridge.bias_squared) > -1e-3).all()
    assert parts.data.noise**2 < ridge.error.min() < min(ridge.error[0], ridge.error[-1]) - 0.5

    ridge, lasso = sparse.frame.parts["tradeoff"].panes
    sparse.says("2", np.count_nonzero(sparse.data.weights()))
    sparse.says("20", sparse.data.features)
    sparse.says("1.3", lasso.best[1])
    sparse.says("1.7", ridge.best[1])
    assert lasso.variance[lasso.bias_squared < 0.1].min() < 0.5 * ridge.variance[ridge.bias_squared < 0.1].min()

    ridge, lasso = dense.answer.parts["tradeoff"].panes
    spread_out = dense.answer.scene.data.weights()
    assert dense.data == sparse.data and np.ptp(spread_out) == 0
    assert np.linalg.norm(spread_out) == pytest.approx(np.linalg.norm(sparse.data.weights()))
    dense.says("20", np.count_nonzero(spread_out))
    dense.says("1.7", ridge.best[1])
    dense.says("2", np.floor(lasso.best[1]))


def kept_by_witness(frame):
    """The lasso's selection, which must be scikit-learn's too."""
    X, y = frame.model.rows.X, frame.model.rows.y
    if frame.scene.standardize:
        X, y = scale(X), scale(y)
    witness = Lasso(frame.lam / 2, tol=1e-10, max_iter=100_000).fit(X, y)
    assert kept(frame) == {name for name, w in zip(frame.model.names, witness.coef_, strict=True) if w}
    return kept(frame)


def test_standardising(steps):
    raw, bought, standardised, intercept, new_rows = steps(8)
    rows, usual = raw.frame.model.rows, kept_by_witness(raw.frame)

    raw.says("442", len(rows.y))
    raw.says("50", raw.frame.lam)
    kilogram_per_square_metre = 1000 / 100**2
    raw.says("10", 1 / kilogram_per_square_metre)
    assert raw.answer.scene.data.factor == kilogram_per_square_metre
    assert len(rows.names) == 10 and len(usual) == 6
    assert kept_by_witness(raw.answer) == usual - {"bmi"} != usual

    bought.says("0.5", rows.X[:, rows.names.index("ltg")].std())
    bought.says("100", bought.data.factor)
    assert kept_by_witness(bought.frame) ^ usual == {"ltg", "ldl"} and "ldl" in usual and "ltg" not in usual
    free = bought.frame.parts["weights"].backdrop.free
    assert bought.after(data__factor=0.001).parts["weights"].backdrop.free == pytest.approx(free)

    assert kept_by_witness(standardised.frame) >= {"bmi", "ltg"}
    for factor in (0.001, 1.0, 1000.0):
        bars = standardised.after(data__factor=factor).parts["weights"].lengths
        assert bars == pytest.approx(standardised.frame.parts["weights"].lengths)

    bmi = scale(rows.X[:, rows.names.index("bmi")])
    before, after = intercept.frame.parts["intercept"], intercept.answer.parts["intercept"]
    shift = intercept.answer.scene.experiment.shift * rows.y.std()
    penalised = Ridge(len(bmi) * intercept.frame.lam, fit_intercept=False)
    for figure, part, y in (("35", before, rows.y), ("124", after, rows.y + shift)):
        with_ones = np.column_stack([bmi, np.ones(len(y))])
        miss = np.mean(penalised.fit(with_ones, y).predict(with_ones) - y)
        assert part.readings[1] == pytest.approx(miss)
        intercept.says(figure, -miss)
    assert after.right[:, 1] == pytest.approx(before.right[:, 1] + shift)
    assert np.interp(before.scatter.points[:, 0], *before.right.T).mean() == pytest.approx(rows.y.mean())
    intercept.says("0", np.abs(intercept.after(lam=1e6).parts["intercept"].wrong[:, 1]).max())

    part, split = new_rows.frame.parts["new_rows"], new_rows.frame.model.rows
    x, y = part.highlighted.T
    assert len(x) == len(split.test_y) // 4
    assert x.min() == np.sort(split.test_X[:, rows.names.index("bmi")])[-len(x)]
    mistaken = np.interp(x, *part.wrong.T)
    assert mistaken.mean() == pytest.approx(split.y.mean())
    assert y.mean() - mistaken.mean() > 50 and part.readings[1] > 1.5 * part.readings[0]


def test_choosing_lambda(steps):
    training, first, second, third, average, lowest, rule = steps(9)
    model, scene = average.frame.model, average.frame.scene
    cv = finished_validation(model, scene.penalty, scene.folding).cv
    (n, d), best = model.rows.X.shape, cv.lambdas[cv.fold_errors.argmin(axis=1)]

    training.says("30", d)
    training.says("569", n)
    assert model.problem.loss == "logistic" and training.answer.lam == training.answer.lambda_range[0]
    path = model.course(scene.penalty).trace(training.frame.lambda_range)
    assert (np.diff(model.problem.values(path.w, path.b)) >= 0).all()

    (curve,) = first.frame.parts["folds"].errors
    first.says("114", cv.fold_sizes[0])
    first.says("455", n - cv.fold_sizes[0])
    assert len(cv.fold_sizes) == 5 and min(curve[0], curve[-1]) > 5 * curve.min()

    second.says("1", len(second.frame.parts["folds"].errors))
    second.says("2", len(second.answer.parts["folds"].errors))
    second.says("0.004", best[0])
    assert round(best[1] / best[0]) == 3 and round(cv.fold_errors[1].min() / curve.min()) == 2

    third.says("3", len(third.frame.parts["folds"].errors))

    shown = average.frame.parts["folds"]
    assert len(shown.errors) == 5 and shown.edges[-1] == n
    assert shown.mean == pytest.approx(shown.errors.mean(axis=0), rel=0.01)

    assert lowest.frame.lam == pytest.approx(cv.lambda_min, rel=1e-4)
    lowest.says("0.0014", cv.lambda_min)
    lowest.says("569", n)
    lowest.says("30", d)
    lowest.says("16", len(kept(lowest.frame)))

    near_enough = cv.lambdas[cv.mean <= cv.mean.min() + cv.se[cv.mean.argmin()]]
    assert near_enough.max() > 10 * near_enough.min()
    assert rule.answer.lam == pytest.approx(near_enough.max(), rel=1e-4)
    rule.says("0.015", rule.answer.lam)
    rule.says("16", len(kept(rule.frame)))
    rule.says("8", len(kept(rule.answer)))


def test_surprises(steps):
    flip, total, zero, returning, duplicates, net, near = steps(10)

    G, m = flip.data.matrix(), np.array(flip.data.minimum)
    flip.says("0.9", G[0, 1])
    flip.says("2", flip.frame.solution.w[0])
    flip.says("−0.2", flip.frame.solution.w[1])
    # w₂ ∝ (1 + λ)c₂ − ρc₁, where c = Gm.
    crossing = G[0, 1] * (G @ m)[0] / (G @ m)[1] - 1
    flip.says("0.02375", crossing)
    flip.says("0", flip.after(lam=crossing).solution.w[1])
    assert flip.after(lam=0.999 * crossing).solution.w[1] < 0 < flip.after(lam=1.001 * crossing).solution.w[1]
    flip.says("0.4", flip.answer.lam)
    flip.says("0.52", flip.answer.solution.w[1])

    assert (np.diff((total.frame.parts["path"].lines.w ** 2).sum(axis=1)) < 0).all()
    apart = total.after(data__correlation=0.0)
    total.says("0", apart.scene.data.correlation)
    assert (apart.parts["path"].lines.w[:, 1] < 0).all()

    for other in (0, 1):
        zero.says("0.65", zero.data.matrix()[2, other])
    zero.says("0.1", zero.frame.lam)
    zero.says("0", zero.frame.solution.w[2])
    assert kept(zero.frame) == {"w₁", "w₂"}
    zero.says("0.6", zero.answer.lam)
    for figure, w in zip(("0.32", "0.32", "0.38"), zero.answer.solution.w, strict=True):
        zero.says(figure, w)

    for lam, count in zip(("0", "0.1", "0.6", "1", "2.2"), "32310", strict=True):
        frame = returning.after(lam=float(lam))
        returning.says(lam, frame.lam)
        returning.says(count, len(kept(frame)))
    for frame, freed in ((zero.frame, False), (returning.frame, True)):
        slope = frame.model.problem.gradient(frame.solution.w * (1, 1, 0))[2]
        assert (abs(slope) > frame.lam) == freed

    problem, lasso = duplicates.frame.model.problem, duplicates.answer.solution
    assert (duplicates.data.matrix() == 1).all() and not lasso.unique
    duplicates.says("1", lasso.lam)
    duplicates.says("2", sum(duplicates.data.minimum))
    duplicates.says("1.5", lasso.w.sum())
    for share in np.linspace(0, 1.5, 7):
        assert problem.value(np.array([share, 1.5 - share])) == pytest.approx(problem.value(lasso.w))
    assert solved(duplicates.answer.scene.but(p=2.0)).solution.w == pytest.approx([2 / 3, 2 / 3])

    for w in net.frame.solution.w:
        net.says("0.7", w)
    for mix in (0.0, 0.9, 0.99):
        assert np.ptp(net.after(mix=mix).solution.w) < 1e-4
    pure = net.after(mix=1.0)
    net.says("1", pure.scene.mix)
    assert not pure.solution.unique
    assert not kept(net.after(lam=10.0))

    before, after = near.frame.parts["cloud"], near.answer.parts["cloud"]
    near.says("0.999", near.data.correlation)
    near.says("200", len(before.points))
    near.says("89", 100 * np.mean(np.count_nonzero(before.points, axis=1) == 1))
    near.says("1.1", before.spread)
    near.says("0.21", after.spread)
    assert near.frame.solution.unique and after.points.all() and near.data.weights().tolist() == [1, 1]
