"""Norms, the camera, the landscape of J, and the bumpy loss."""

import numpy as np
import pytest

from regviz.engine.penalties import LASSO, RIDGE, Penalty
from regviz.engine.problem import quadratic_problem
from regviz.engine.solver import Solver
from regviz.engine.teaching.bumps import SLOPE_AT_ZERO, BumpyLoss
from regviz.engine.teaching.norms import cube_facets, onto_unit_ball, size
from regviz.engine.teaching.objective import Relief, least_loss_on_ball
from regviz.engine.teaching.projection import camera, facing

PENALTIES = [Penalty(0.5), LASSO, Penalty(1.5), RIDGE, Penalty(4.0), Penalty(mix=0.3)]
PROBLEM = quadratic_problem([[1, -0.4], [-0.4, 2]], [1.6, 0.9])
LOSS = PROBLEM.slice(np.zeros(2), 0.0, (0, 1))


@pytest.mark.parametrize("p", [0, 0.5, 1, 2, 3.3, np.inf])
def test_sizes_match_numpy(p):
    for w in np.array([[0, 0], [-1.2, 0], [0.3, -1.4]]):
        assert size(w, p) == pytest.approx(np.linalg.norm(w, p))


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_every_vertex_of_the_solid_has_size_one(penalty):
    assert np.allclose(penalty.value(onto_unit_ball(penalty, cube_facets())).sum(axis=-1), 1)


def test_the_camera_is_a_rotation_that_sees_the_near_half_of_a_sphere():
    view = camera(116, 20)
    assert np.allclose(view @ view.T, np.eye(3)) and np.linalg.det(view) == pytest.approx(1)
    assert view[2] == pytest.approx([0, np.cos(np.radians(20)), np.sin(np.radians(20))])
    facets = onto_unit_ball(RIDGE, cube_facets()) @ view
    depths = facets[facing(facets)[0], :, 2].mean(axis=1)
    assert len(depths) == len(facets) // 2 and depths[0] > -0.02 and (np.diff(depths) > -1e-12).all()


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_contours_and_sections_lie_on_the_objective(penalty):
    def height(w):
        return LOSS.value(w) + 0.7 * penalty.value(w).sum()

    fit = Solver(PROBLEM, penalty).at(0.7).w
    relief = Relief(LOSS, penalty, 0.7, fit, np.tile(np.linspace(-4, 4, 97), (2, 1)), 5.0)
    assert [height(w) - height(fit) for w in np.vstack(relief.below(3.0))] == pytest.approx(
        np.full(sum(map(len, relief.below(3.0))), 3.0), rel=0.02
    )
    crease = relief.section(1, 0.0, 3.0)
    crease = crease[~np.isnan(crease[:, 0])]
    assert not crease[:, 1].any() and crease[:, 2].max() == pytest.approx(3.0)
    assert [height(w) - height(fit) for w in crease[:, :2]] == pytest.approx(crease[:, 2], rel=0.02, abs=1e-9)


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
def test_a_penalised_fit_has_the_least_loss_for_its_own_budget(penalty):
    for lam in (0.2, 1.3):
        fit = Solver(PROBLEM, penalty).at(lam).w
        assert least_loss_on_ball(LOSS, penalty, penalty.value(fit).sum()) == pytest.approx(LOSS.value(fit), abs=1e-6)


@pytest.mark.parametrize("penalty", [Penalty(0.0), *PENALTIES], ids=str)
def test_the_bumpy_losss_minima_match_brute_force(penalty):
    loss, xs = BumpyLoss(2.5), np.arange(-20_000, 80_001) / 20_000
    assert (loss.value(1e-6) - loss.value(-1e-6)) / 2e-6 == pytest.approx(SLOPE_AT_ZERO)
    for lam in (0.0, 0.3, 0.8, 2.0):
        values = loss.value(xs) + lam * penalty.value(xs)
        dips = np.flatnonzero((values[1:-1] < values[:-2]) & (values[1:-1] <= values[2:])) + 1
        assert loss.minima(penalty, lam) == pytest.approx(xs[dips[np.argsort(values[dips])]], abs=1e-4)
