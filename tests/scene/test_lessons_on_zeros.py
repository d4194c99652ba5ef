"""Every number and claim in lessons 2 to 6. `told` also checks that a step still says what is tested."""

from functools import cache

import numpy as np
import pytest
from pytest import approx

from regviz.engine.teaching.norms import size
from regviz.scene.frame import Unavailable, finished_frame
from regviz.scene.lessons import built_in_lessons


@cache
def lesson(number):
    return next(found for name, found in built_in_lessons().items() if name.startswith(f"{number:02}"))


def told(number, index, *phrases, answer=False):
    step = lesson(number).steps[index - 1]
    for phrase in phrases:
        assert phrase in (step.answer if answer else step.text)
    return finished_frame(step.answer_scene if answer else step.scene)


def varied(frame, **fields):
    scene = frame.scene
    for field, value in fields.items():
        scene = scene.put(field.replace("__", "."), value)
    return finished_frame(scene, frame.model)


def sizes(frame):
    return {size.name: size.value for size in frame.parts["norms"].sizes}


def band(frame, j=1, at=2.5):
    """The ends of coefficient j's band, where the other coordinate is `at`."""
    region = frame.parts["regions"].regions[j]
    return [np.interp(at, edge[:, 1 - j], edge[:, j]) for edge in (region.low, region.high)]


def walk(frame):
    return frame.parts["iterates"].w


@pytest.mark.parametrize("number", range(2, 7))
def test_each_lesson_asks_for_a_prediction_and_has_something_to_draw(number):
    steps = lesson(number).steps
    assert 4 <= len(steps) <= 7 and any(step.answer for step in steps)
    for step in steps:
        assert "α" not in step.text + step.answer and "alpha" not in step.text + step.answer
        for scene in filter(None, (step.scene, step.answer_scene)):
            assert not any(isinstance(part, Unavailable) for part in finished_frame(scene).parts.values())


def test_norms_in_the_plane():
    frame = told(2, 1, "(1.2, 0.5)", "length 1.3")
    assert frame.parts["norms"].vector == approx([1.2, 0.5]) and sizes(frame)["L2"] == approx(1.3)
    assert np.allclose(np.hypot(*frame.parts["norms"].ball.T), 1)
    assert sizes(told(2, 2, "here 1.7"))["L1"] == approx(1.7)
    diamond = told(2, 2, "four corners", answer=True).parts["norms"].ball
    corners = {tuple(point) for point in diamond[np.hypot(*diamond.T) > 1 - 1e-9].round(9)}
    assert corners == {(1, 0), (0, 1), (-1, 0), (0, -1)}


def test_the_ball_swells_to_a_square():
    frame = told(2, 3, "swells")
    reaches = [varied(frame, p=p).parts["norms"].ball.min(axis=1).max() for p in (0.5, 1.0, 2.0, 4.0)]
    assert reaches == sorted(set(reaches))
    frame = told(2, 3, "square", "= 1.2", answer=True)
    assert sizes(frame)["L∞"] == 1.2 == approx(size(frame.parts["norms"].vector, 200.0))
    assert (np.abs(frame.parts["norms"].ball) == 1).all() and "cube" in frame.parts["solid"].caption


def test_the_octahedron():
    from scipy.spatial import ConvexHull

    from regviz.engine.teaching.norms import cube_facets, onto_unit_ball

    frame = told(2, 4, "six tips", "twelve edges")
    hull = ConvexHull(onto_unit_ball(frame.scene.penalty, cube_facets()).reshape(-1, 3))
    edges = {frozenset((face[k], face[k - 1])) for face in hull.simplices for k in range(3)}
    assert np.count_nonzero(hull.points[hull.vertices], axis=1).tolist() == [1] * 6
    assert [np.count_nonzero(hull.points[list(edge)].mean(axis=0)) for edge in edges] == [2] * 12
    assert "sphere" in varied(frame, p=2.0).parts["solid"].caption


def test_sizes_below_one():
    frame = told(2, 5, "each have size 1", "size 4")
    assert [sizes(varied(frame, **{field: 0.0}))["L½"] for field in ("demo__w1", "demo__w2")] == [1, 1]
    assert sizes(frame)["L½"] == approx(4)
    frame = told(2, 6, "from 1 to 2")
    assert (sizes(frame)["L0"], sizes(varied(frame, demo__w2=0.05))["L0"]) == (1, 2)
    assert not frame.parts["norms"].ball.prod(axis=1).any()


def test_l1_is_the_convex_envelope_of_the_count():
    told(2, 7, "30 features have over a billion")
    assert 2**30 > 1e9
    count, lasso, ridge = (shape.value for shape in told(2, 7, "$|w|$", answer=True).parts["pull"].shapes)
    within = (np.abs(count[:, 0]) <= 1) & (count[:, 0] != 0)
    # No convex curve can rise above the chords from (0, 0) to (±1, 1).
    assert lasso[within, 1] == approx(np.interp(lasso[within, 0], [-1, 0, 1], [1, 0, 1]))
    assert (ridge[within, 1] <= lasso[within, 1]).all() and (lasso[within, 1] <= count[within, 1]).all()


def test_the_lowest_point_slides_into_the_crease():
    frame = told(3, 1, r"\lambda = 0.6", "(2, 0.8)", "(1.6, 0.4)")
    assert frame.lam == 0.6 and frame.solution.w == approx([1.6, 0.4])
    assert frame.parts["objective"].centre == approx([2, 0.8])
    frame = told(3, 2, r"\lambda = 1.6", "(1, 0)")
    assert frame.lam == 1.6 and frame.solution.w == approx([1, 0])
    assert all(varied(frame, lam=lam).solution.w[1] == 0 for lam in (1.6, 2.0, 3.0, 10.0))


def test_the_budget_problem_has_the_same_solution():
    assert told(3, 3, "$t = 1$").parts["geometry"].panes[0].touches[0].budget == approx(1)
    frame = told(3, 3, "(1, 0)", r"\lambda = 1.6", answer=True)
    grid = np.mgrid[-50:51, -50:51].reshape(2, -1).T
    allowed = grid[np.abs(grid).sum(axis=1) <= 50] / 50
    best = allowed[frame.model.problem.values(allowed, np.zeros(len(allowed))).argmin()]
    assert frame.lam == 1.6 and best.tolist() == [1, 0] == approx(frame.solution.w)


def test_lambda_against_the_budget():
    frame = told(3, 4, r"\lambda = 0.9", "t = 1.6", r"\lambda = 3.6")
    assert frame.lam == 0.9 and frame.parts["budget"].budget == approx(1.6)
    assert (np.diff(frame.parts["budget"].spending.budgets) <= 0).all()
    assert varied(frame, lam=3.59).parts["budget"].budget > 0 == varied(frame, lam=3.6001).parts["budget"].budget
    assert varied(frame, data__minimum=(2.5, 0.8)).parts["budget"].budget != approx(1.6)
    frame = told(3, 5, r"slope $-\lambda$", "convex")
    for p in (1.0, 1.5, 2.0):
        part = varied(frame, p=p).parts["frontier"]
        assert ((part.curves.reached - part.point) @ (frame.lam, 1) > -1e-9).all() and not part.curves.unreached


def test_penalty_and_budget_part_ways():
    skipped = told(3, 6, "jumps twice", "t = 0.5", answer=True).parts["budget"].spending.skipped
    assert len(skipped) == 2 and skipped[0][0] < 0.5 < skipped[0][1]
    frame = told(3, 7, r"\lambda = 2.2", "equally low")
    part = frame.parts["frontier"]
    assert part.point @ (2.2, 1) == approx(frame.model.problem.null_value, abs=0.01)
    assert frame.solution.w[0] > 1 and not varied(frame, lam=2.21).solution.w.any()
    for hump in part.curves.unreached:
        assert (hump[1:-1, 1] > np.interp(hump[1:-1, 0], *hump[[0, -1]].T)).all()


def test_the_lassos_bands():
    assert told(4, 1, "exactly 0").solution.w[1] == 0
    frame = told(4, 1, "within 0.5", answer=True)
    assert band(frame) == approx([-0.5, 0.5])
    zeros = [varied(frame, data__minimum=(2.0, m)).solution.w[1] == 0 for m in (-0.51, -0.49, 0.49, 0.51)]
    assert zeros == [False, True, True, False]
    frame = told(4, 2, r"of width $\lambda$", r"\lambda = 2")
    assert frame.lam == 2 and band(frame, 0) == band(frame, 1) == approx([-1, 1])
    assert not varied(frame, data__minimum=(0.9, -0.9)).solution.w.any()


def test_only_corners_have_bands():
    frame = told(4, 3, "no width", "(1, 0.2)", answer=True)
    assert frame.solution.w == approx([1, 0.2]) == np.array(frame.scene.data.minimum) / 2
    assert all(np.ptp(band(varied(frame, lam=lam))) == 0 for lam in (0.1, 1.0, 100.0))
    frame = told(4, 4, "p = 1.1", "about 0.02")
    assert frame.scene.p == 1.1 and frame.solution.w[1] == approx(0.02, abs=0.005)
    widths = [np.ptp(band(varied(frame, p=p))) for p in (1.1, 1.01, 1.0)]
    frame = told(4, 4, "exactly $p = 1$", "p = 1/2", "nearly twice", answer=True)
    assert widths == approx([0, 0, 1]) and frame.scene.p == 0.5 and 1.8 < np.ptp(band(frame)) < 2
    frame = told(4, 5, r"\lambda \cdot \mathrm{mix}")
    for mix in (0.0, 0.01, 0.5):
        assert np.ptp(band(varied(frame, mix=mix))) == approx(frame.lam * mix)


def test_correlation_moves_the_band():
    before, after = told(4, 6, "(1.5, {-1})", "correlation of 0.6"), told(4, 6, "-1.25", answer=True)
    assert before.scene.data.minimum == (1.5, -1) and after.scene.data == before.scene.data.but(correlation=0.6)
    assert before.solution.w.all() and after.solution.w[1] == 0 and after.lam == before.lam
    assert band(after, at=1.5)[0] == approx(-1.25)


def test_crossing_the_threshold():
    frame = told(5, 1, "(x - 0.8)^2", "= 1.6", r"\lambda = 0.6", "at 0.5")
    assert frame.model.problem.gradient(np.zeros(1)) == approx([-1.6])
    assert frame.lam == 0.6 and frame.solution.w == approx([0.5])
    frame = told(5, 1, r"\lambda = 1.6", "level", answer=True)
    assert frame.lam == 1.6 and frame.solution.w[0] == 0 < varied(frame, lam=1.599).solution.w[0]
    assert frame.parts["coefficient"].slopes[1][0] == approx(0)
    frame = told(5, 2, r"0.8 / (1 + \lambda)", "0.2 here")
    assert frame.solution.w == approx([0.2]) and varied(frame, lam=1e6).solution.w == approx([0.8 / (1 + 1e6)])
    assert varied(frame, data__minimum=(0.0,)).solution.w[0] == 0


def test_the_pulls_cross_at_a_half():
    lasso, ridge = (shape.derivative for shape in told(5, 3, "|w| < 1/2", answer=True).parts["pull"].shapes)
    assert ((np.abs(lasso[:, 1]) > np.abs(ridge[:, 1])) == (np.abs(lasso[:, 0]) < 0.5))[lasso[:, 0] != 0].all()


def test_threshold_functions():
    frame = told(5, 4, "here 1.4", r"\lambda = 1", "|z| < 1", "moves it 0.5", "halves")
    soft, ridge, hard = frame.parts["thresholds"].rules
    assert frame.lam == 1 and [*soft.point, ridge.point[1], hard.point[1]] == approx([1.4, 0.9, 0.7, 1.4])
    z, kept = hard.line[~np.isnan(hard.line[:, 0])].T
    assert kept == approx(np.where(np.abs(z) < 1, 0, z))
    assert soft.line[:, 1] == approx(soft.line[:, 0] - np.clip(soft.line[:, 0], -0.5, 0.5))
    frame = told(5, 5, "reaches 0.94", "less and less", "two minima")
    assert [varied(frame, data__minimum=(z,)).solution.w[0] > 0.6 for z in (0.94, 0.95)] == [False, True]
    z, kept = frame.parts["thresholds"].rules[0].line.T
    assert (np.diff((z - kept)[kept > 0]) < 0).all() and not kept[np.abs(z) < 0.94].any()
    heights = frame.parts["coefficient"].curves[0].line[:, 1]
    assert np.count_nonzero(np.diff(np.sign(np.diff(heights))) > 0) == 2


def test_zero_is_only_a_local_minimum_of_the_bumpy_loss():
    frame = told(5, 6, "-0.5", r"\lambda = 0.8")
    x, loss = frame.parts["bumpy"].loss.T
    assert frame.lam == 0.8 and np.gradient(loss, x)[x == 0] == approx([-0.5], abs=1e-4)
    frame = told(5, 6, "x = 2", r"\lambda = 1.3", answer=True)
    assert frame.parts["bumpy"].minima[:, 0] == approx([2, 0], abs=0.05)
    assert [varied(frame, lam=lam).parts["bumpy"].minima[0, 0] == 0 for lam in (1.25, 1.3)] == [False, True]


def test_plain_descent_and_weight_decay():
    assert len(walk(told(6, 1, "first step"))) == 2
    w = walk(told(6, 1, "Shorter", "(2, 0.8)", answer=True))
    assert (np.diff(np.hypot(*np.diff(w, axis=0).T)) < 0).all() and w[-1] == approx([2, 0.8], abs=1e-3)
    frame = told(6, 2, r"\eta = 0.1", r"\lambda = 1", "80%")
    w = walk(frame)
    assert frame.lam == 1 and w[1] == approx(0.8 * w[0] - 0.1 * frame.model.problem.gradient(w[0]))
    frame = told(6, 2, "(0.93, 0.27)", answer=True)
    assert walk(frame)[-1] == approx(frame.solution.w, abs=1e-4) and frame.solution.w == approx([0.93, 0.27], abs=0.005)


def test_chatter_and_landing():
    frame = told(6, 3, "(w - 0.3)^2", r"\lambda = 2", r"\eta \lambda = 0.1")
    assert (frame.scene.data.minimum, frame.lam, frame.scene.demo.rate, *frame.solution.w) == ((0.3,), 2, 0.05, 0)
    frame = told(6, 3, "Never", "finer", answer=True)
    coarse, fine = walk(frame)[-10:], walk(varied(frame, demo__rate=0.02))[-10:]
    assert coarse.min() < fine.min() < 0 < fine.max() < coarse.max() and "chatters" in frame.parts["iterates"].caption
    w = walk(told(6, 4, "at step 9"))[:, 0]
    assert w[0] == walk(frame)[0, 0] and len(w) == 10 and w[8] > 0 == w[9]
    frame = told(6, 4, "by 0.03", "up to 0.1", answer=True)
    rate = frame.scene.demo.rate
    assert not walk(frame)[9:].any()
    assert [-rate * frame.model.problem.gradient(np.zeros(1))[0], rate * frame.lam] == approx([0.03, 0.1])


def test_sliding_and_diverging():
    frame = told(6, 5, "(1, 0)")
    w = walk(frame)
    assert not w[10:, 1].any() and w[10, 0] < 0.6 and w[-1] == approx([1, 0], abs=0.02)
    assert frame.solution.w == approx([1, 0])
    zigzag = walk(told(6, 5, "zigzag", answer=True))
    assert zigzag[0] == approx(w[0]) and zigzag[-1] == approx([1, 0], abs=0.15) and zigzag[:, 1].all()
    assert np.count_nonzero(np.diff(np.sign(zigzag[:, 1]))) > 8
    for answer, rate, phrases in ((False, 0.5, (r"\eta = 0.5", r"\eta = 0.6")), (True, 0.6, ("L = 3.6", "about 0.56"))):
        frame = told(6, 6, *phrases, answer=answer)
        across = (walk(frame) - frame.solution.w) @ (1, -1)
        growth = across[1:] / across[:-1]
        assert frame.scene.demo.rate == rate and growth == approx(np.full(len(growth), 1 - 3.6 * rate))
        assert frame.parts["iterates"].diverges == answer
    assert "diverges" in frame.parts["iterates"].caption and "0.556" in frame.parts["iterates"].caption
