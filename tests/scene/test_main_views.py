"""The three main views tell the truth: one test for each way in which such pictures go wrong."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regviz.data.source import Source
from regviz.engine.penalties import Penalty
from regviz.scene.frame import Unavailable, build_frame, finished_frame
from regviz.scene.model import build_model
from regviz.scene.scene import Scene
from regviz.scene.sources import Sandbox, Split, TableData
from regviz.scene.starts import STARTS, table_data
from regviz.scene.words import number, told_apart

RETURNING = Sandbox((1, 1, -0.2), gram=((1, 0, 0.65), (0, 1, 0.65), (0.65, 0.65, 1)))


def loss_of(sandbox, points):
    moves = np.atleast_2d(points) - sandbox.minimum
    return np.einsum("ij,jk,ik->i", moves, sandbox.matrix(), moves)


def gap(outline, point):
    return np.hypot(*(outline - point).T).min()


def current(frame):
    return frame.parts["geometry"].panes[0].touches[0]


def table(text, **choices):
    return TableData(Source.from_text(text), **choices)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    minimum=st.tuples(*[st.integers(-300, 300).map(lambda n: n / 100)] * 2),
    correlation=st.floats(-0.98, 0.98),
    ratio=st.floats(0.25, 4),
    decade=st.floats(-3, 1.5),
    shape=st.one_of(
        st.integers(5, 400).map(lambda n: {"p": n / 100}), st.integers(0, 100).map(lambda n: {"mix": n / 100})
    ),
)
def test_every_solution_lies_on_its_ball_and_its_contour(minimum, correlation, ratio, decade, shape):
    data = Sandbox(minimum, correlation, ratio)
    for touch in finished_frame(Scene(data, 10**decade, **shape)).parts["geometry"].panes[0].touches:
        assert touch.budget == pytest.approx(touch.penalty.value(touch.point).sum())
        assert gap(touch.ball, touch.point) < 1e-6
        assert gap(touch.contour, touch.point) < 1e-9
        assert loss_of(data, touch.contour) == pytest.approx(loss_of(data, touch.point)[0], abs=1e-9)
        # The contour touches the ball and doesn't cross it.
        assert touch.penalty.value(touch.ball).sum(axis=1).max() <= touch.budget * (1 + 1e-6) + 1e-12
        assert loss_of(data, touch.ball).min() >= loss_of(data, touch.point)[0] - 1e-5


def test_more_features_are_drawn_as_a_slice_not_a_refit():
    geometry = finished_frame(Scene(RETURNING, 0.6, pair=("w₁", "w₂"))).parts["geometry"]
    lasso, ridge = geometry.panes
    assert lasso.touches[0].point == pytest.approx([0.32, 0.32], abs=0.005)
    third = finished_frame(Scene(RETURNING, 0.6)).solution.w[2]
    on_contour = np.column_stack([lasso.touches[0].contour, np.full(len(lasso.touches[0].contour), third)])
    assert np.ptp(loss_of(RETURNING, on_contour)) < 1e-12
    assert not np.allclose(lasso.landscape.centre, ridge.landscape.centre)
    assert "slice" in geometry.caption


def test_two_class_contours_are_those_of_the_log_loss():
    frame = finished_frame(Scene(STARTS["Breast cancer"](), 0.01))
    rows, touch = frame.model.rows, current(frame)
    X = (rows.X - rows.X.mean(axis=0)) / rows.X.std(axis=0)
    pair = [frame.model.index[name] for name in frame.parts["geometry"].names]

    def log_loss(point):
        w = frame.solution.w.copy()
        w[pair] = point
        return np.logaddexp(0, -(2 * rows.y - 1) * (X @ w + frame.solution.b)).mean()

    assert gap(touch.contour, touch.point) < 1e-6
    assert [log_loss(point) for point in touch.contour] == pytest.approx(
        [log_loss(touch.point)] * len(touch.contour), rel=1e-3
    )
    xs, values = frame.parts["coefficient"].loss.T
    assert values == pytest.approx([log_loss((touch.point[0], x)) for x in xs])


def test_only_the_current_minimum_is_called_a_fit():
    frame = finished_frame(Scene(lam=1.0, p=1.5))
    curves = frame.parts["coefficient"].curves
    assert ["what if" in curve.reading for curve in curves] == [False, True, True]
    assert curves[0].minimum[0] == frame.solution.w[frame.selected]
    assert all(curve.minimum[1] == np.nanmin(curve.line[:, 1]) for curve in curves)


def test_with_one_feature_every_minimum_is_a_fit_and_geometry_says_it_needs_two():
    frame = finished_frame(Scene(Sandbox((2.0,)), 1.0))
    assert [(c.minimum[0], "what if" in c.reading) for c in frame.parts["coefficient"].curves] == [
        (1.5, False),
        (1, False),
    ]
    assert [slope for slope, _ in frame.parts["coefficient"].slopes] == [-5, -3]
    assert isinstance(frame.parts["geometry"], Unavailable)
    assert "two features" in frame.parts["geometry"].reason


@pytest.mark.parametrize(
    ("choices", "sentence"),
    [
        ({"lam": 5}, "λ = 5.00 ≥ |R′(0)| = 4.00, so w is exactly 0."),
        ({"lam": 3.9999}, "λ = 3.9999 < |R′(0)| = 4.0000, so w is not 0"),
        ({"lam": 6, "mix": 0.5}, "λ·mix = 3.00 < |R′(0)| = 4.00"),
        ({"lam": 3.1, "p": 0.5}, "|R′(0)| = 4.00 is below the jump threshold 4.02, so w is exactly 0."),
        ({"lam": 1, "p": 0}, "|R′(0)| = 4.00 is past the jump threshold 2.00"),
        ({"lam": 99, "p": 2}, "flat at zero and |R′(0)| = 4.00, so w is not 0: it is 0.0200"),
        ({"lam": 1e9, "p": 1.01}, "w is tiny, but not 0"),
        ({"lam": 9, "symbol": "α"}, "α = 9.00 ≥"),
    ],
)
def test_each_penalty_is_explained_by_its_own_rule(choices, sentence):
    assert sentence in finished_frame(Scene(Sandbox((2.0,)), **choices)).parts["coefficient"].caption


def test_an_underflowed_coefficient_is_not_counted_as_zero():
    frame = finished_frame(Scene(lam=1e9, p=1.01))
    assert frame.summary.zeros == "0 of 2 coefficients are 0"
    assert current(frame).readings == ("tiny", "tiny")
    assert set(frame.parts["path"].lines.counts) == {2}


def test_p_zero_is_the_origin_the_axes_or_the_plane():
    origin, axes, plane = (current(finished_frame(Scene(lam=lam, p=0))).ball for lam in (50, 1, 0.001))
    assert not origin.any()
    assert not axes.prod(axis=1).any()
    assert np.abs(axes).max() > 50
    assert np.abs(plane).min(axis=1).max() > 50


def test_the_elastic_net_keeps_its_corners():
    ball = current(finished_frame(Scene(lam=1, mix=0.5))).ball
    (x0, y0), (x1, y1) = ball[:2]
    assert y0 == 0
    assert (x0 - x1) / y1 == pytest.approx(0.5 / (0.5 + x0), rel=0.1)


@pytest.mark.parametrize("title", ["Two-feature sandbox", "Hitters"])
def test_axes_follow_the_data_not_lambda_or_p(title):
    model = finished_frame(Scene(STARTS[title]())).model
    seen = set()
    for lam, p in [(0, 1), (0.01, 0), (0.5, 0.5), (3, 2), (1000, 4)]:
        geometry, coefficient, path = build_frame(Scene(model.data, lam, p), model).parts.values()
        seen.add((geometry.box.tobytes(), coefficient.x_range, coefficient.y_range, path.x_range, path.y_range))
    assert len(seen) == 1


def test_lines_break_at_a_jump_and_the_skipped_budgets_are_named():
    lines = finished_frame(Scene(Sandbox((2.0,)), 1, 0.5)).parts["path"].lines
    (hole,) = np.flatnonzero(np.isnan(lines.x))
    assert 10 ** lines.x[hole - 1] == pytest.approx(3.079, abs=1e-3)
    assert lines.w[[hole - 1, hole + 1], 0] == pytest.approx([4 / 3, 0], abs=1e-3)
    frame = finished_frame(Scene(Sandbox((2.0, 0.0), 0), 1, 0.5))
    assert "No λ gives a budget between 0 and 1.15" in frame.parts["geometry"].caption
    assert np.isnan(current(frame).trail.line).any()


def test_collinear_features_make_a_valley():
    data = Sandbox(correlation=1)
    frame = finished_frame(Scene(data, 0))
    assert loss_of(data, frame.parts["geometry"].panes[0].landscape.valley) == pytest.approx(0, abs=1e-9)
    assert "not unique" in frame.parts["geometry"].caption
    assert frame.summary.caveats == ("not unique: minimum-norm fit",)


@pytest.mark.parametrize("p", [0.5, 1, 2, 3])
def test_penalties_can_be_compared_at_the_same_loss(p):
    touches = finished_frame(Scene(lam=0.9, p=p, compare="loss")).parts["geometry"].panes[0].touches
    assert np.ptp(loss_of(Sandbox(), [touch.point for touch in touches])) < 1e-8
    assert len({touch.lam for touch in touches}) == len(touches)


def test_a_ball_names_the_lambda_that_reaches_a_point():
    for touch in finished_frame(Scene(lam=0.2)).parts["geometry"].panes[0].touches:
        lam = touch.lambda_through(np.array([-0.6, 0.3]))
        moved = current(finished_frame(Scene(lam=lam, p=touch.penalty.p)))
        assert moved.budget == pytest.approx(touch.penalty.value(np.array([0.6, 0.3])).sum(), rel=5e-3)
        assert touch.lambda_through(np.array([9.0, 9.0])) == 0


def test_the_other_path_axes():
    scene = Scene(Sandbox((2.0, 1.0), 0), 1.0)
    share = finished_frame(scene.but(path_axis="share")).parts["path"]
    assert share.position == pytest.approx(2 / 3)
    assert share.lambda_at(2 / 3) == pytest.approx(1)
    assert finished_frame(scene.but(path_axis="freedom", p=2)).parts["path"].position == pytest.approx(1)


def test_moving_lambda_solves_no_path_again_and_a_quick_frame_waits_for_none():
    first = finished_frame(Scene(STARTS["Hitters"](), 0.1, 1.5))
    moved = build_frame(first.scene.but(lam=0.3), first.model, quick=True)
    assert moved.complete
    assert moved.parts["path"].lines is first.parts["path"].lines
    early = build_frame(first.scene.but(p=0.7), first.model, quick=True)
    assert (early.complete, list(early.parts)) == (False, ["geometry", "coefficient"])


def test_separable_classes_are_said_to_have_no_finite_fit():
    frame = finished_frame(Scene(table("x,z,y\n-1,0.5,a\n-2,1,a\n1,0.7,b\n3,0.1,b\n"), 0))
    assert "no finite fit" in frame.summary.caveats[0]
    assert np.isfinite(frame.parts["geometry"].box).all()


def test_a_test_set_is_held_out_by_whole_groups_and_its_columns_are_not_features():
    text = "g,x,y\n" + "".join(f"{'abcde'[i % 5]},{i * i % 7},{i * 1.5}\n" for i in range(30))
    model = finished_frame(Scene(table(text, split=Split(0.4, group_column="g")))).model
    assert model.names == ("x",)
    groups = (model.rows.y / 1.5 % 5, model.rows.test_y / 1.5 % 5)
    assert [len(set(side)) for side in groups] == [3, 2]
    assert not set(groups[0]) & set(groups[1])


@pytest.mark.parametrize(
    ("value", "text"), [(0, "0"), (2e-6, "2.00×10⁻⁶"), (-0.5, "−0.500"), (1234.6, "1235"), (0.9996, "1.00")]
)
def test_only_zero_reads_as_zero(value, text):
    assert number(value) == text


def test_the_sides_of_an_inequality_differ():
    assert told_apart(1.0001, 1.0002) == ("1.0001", "1.0002")


def test_the_elastic_net_at_its_ends_is_lasso_or_ridge():
    assert [Scene(mix=mix).penalty for mix in (1, 0)] == [Penalty(1), Penalty(2)]


def test_drawn_lines_pass_through_every_sample_and_meet_zero_at_the_true_knots():
    frame = finished_frame(Scene(STARTS["Diabetes"]()))
    lines = frame.parts["path"].lines
    for drawn, samples in zip(lines.points, lines.w.T, strict=True):
        assert np.interp(lines.x, *drawn.T) == pytest.approx(samples, abs=1e-3 * np.abs(samples).max())
    bmi = lines.points[lines.features.tolist().index(frame.model.index["bmi"])]
    assert 10 ** bmi[bmi[:, 1] == 0, 0].min() == pytest.approx(1.1729002689)


def test_a_level_that_only_test_rows_have_does_not_change_the_fit():
    training = "g,x,part,y\n" + "".join(f"{'bcd'[i % 3]},{i * i % 7},train,{i % 3 * 2 + i % 5}\n" for i in range(24))
    split = Split(test_column="part", test_value="test")
    fits = [finished_frame(Scene(table(f"{training}{level},3,test,4\n", split=split), 0.5, 2)) for level in "ab"]
    with_new, without = ({n: w for n, w in zip(f.model.names, f.solution.w, strict=True) if w} for f in fits)
    assert with_new == pytest.approx(without)


def test_degrees_of_freedom_among_many_features_are_counted_in_the_background():
    X = np.random.default_rng(0).normal(size=(40, 71))
    data = table_data(Source.from_frame(pl.DataFrame(X)), "column_70")
    scene = Scene().with_data(data).but(p=1.5, path_axis="freedom")
    assert build_frame(scene, build_model(scene)).studies
    frame = finished_frame(scene)
    lines, Z = frame.parts["path"].lines, frame.model.problem.Z
    lam = lines.lambdas[60]
    bend = lam * 0.75 * np.abs(frame.model.course(scene.penalty).solver.at(lam).w) ** -0.5
    hat = Z @ np.linalg.solve(Z.T @ Z + 20 * np.diag(bend), Z.T)
    assert lines.positions[60] == pytest.approx(hat.trace(), rel=1e-4)
