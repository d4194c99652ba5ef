import numpy as np
import pytest

from regviz.engine.penalties import LASSO, Penalty
from regviz.engine.problem import quadratic_problem
from regviz.engine.solver import Solver
from regviz.engine.teaching.zero_regions import zero_region

CORNERED = [LASSO, Penalty(mix=0.4), Penalty(0.0), Penalty(0.2), Penalty(0.5), Penalty(0.9)]
SHAPES = [(0.0, 1.0), (0.6, 1.0), (-0.9, 1.0), (0.8, 3.0), (-0.4, 0.3)]


def gram(correlation, ratio):
    return np.array([[1, correlation * ratio], [correlation * ratio, ratio**2]])


def inside(outline, point):
    """By the even-odd rule."""
    a, b = outline - point, np.roll(outline, -1, axis=0) - point
    a, b = (ends[(a[:, 1] > 0) != (b[:, 1] > 0)] for ends in (a, b))
    return bool(np.count_nonzero(a[:, 0] + (b[:, 0] - a[:, 0]) * a[:, 1] / (a[:, 1] - b[:, 1]) > 0) % 2)


def fit(G, minimum, penalty, lam):
    return Solver(quadratic_problem(G, minimum), penalty).at(lam).w


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("penalty", CORNERED, ids=str)
def test_the_solver_gives_a_zero_just_inside_each_edge_and_none_just_outside(penalty, shape):
    G, rng, verdicts = gram(*shape), np.random.default_rng(0), []
    for j in (0, 1):
        lam = rng.uniform(0.3, 1.5) * min(shape[1], 1) ** 2
        region = zero_region(G, penalty, lam, j, 6.0)
        seen = np.flatnonzero(np.abs(region.high).max(axis=1) < 4)
        for k in rng.choice(seen, 8):
            across = np.linalg.solve(G, np.eye(2)[j])
            for side in (-1, 1):
                minimum = region.high[k] + side * 1e-3 * across / np.linalg.norm(across) + 1e-7
                verdicts.append(fit(G, minimum, penalty, lam)[j] == 0)
                assert verdicts[-1] == inside(region.outline, minimum)
    assert 0 < sum(verdicts) < len(verdicts)


@pytest.mark.parametrize("penalty", CORNERED, ids=str)
def test_regions_agree_with_the_solver_all_over_the_plane(penalty):
    rng = np.random.default_rng(1)
    for _ in range(25):
        G, lam = gram(rng.uniform(-0.95, 0.95), 4 ** rng.uniform(-1, 1)), 10 ** rng.uniform(-1, 0.7)
        minimum = rng.uniform(-3, 3, 2)
        shaded = [inside(zero_region(G, penalty, lam, j, 9.0).outline, minimum) for j in (0, 1)]
        assert shaded == (fit(G, minimum, penalty, lam) == 0).tolist()


@pytest.mark.parametrize("p", [1.1, 2.0, 4.0])
def test_a_smooth_penalty_gives_zeros_only_along_a_line(p):
    G = gram(0.6, 1.5)
    region = zero_region(G, Penalty(p), 1.0, 1, 3.0)
    assert np.array_equal(region.low, region.high)
    for minimum in region.high[np.abs(region.high).max(axis=1) < 3][::12]:
        assert fit(G, minimum, Penalty(p), 1.0)[1] == pytest.approx(0, abs=1e-6)
