"""Working sets: wide data are solved among a few features, and the rest are only checked."""

from dataclasses import dataclass

import numpy as np

from regviz.engine.arrays import Floats, Indices, Mask, blocks, take_columns
from regviz.engine.kernels.logistic import logistic_jumps
from regviz.engine.kernels.wide import add_product
from regviz.engine.penalties import Penalty
from regviz.engine.row_losses import LogisticProblem, RowProblem

ANCHORS = 6


@dataclass(frozen=True, eq=False)
class Check:
    """A feature's urgency is its |gradient| over the threshold past which it can't stay at 0."""

    suspects: Indices
    """Features outside the working set whose urgency may pass 1."""
    urgencies: Floats
    """Theirs, at each fit."""
    anchors: Indices
    """The fits at which every feature's urgency was computed."""
    at_anchors: Floats

    @property
    def passed(self) -> int:
        """How many fits come before the first that left out a feature that it needed."""
        return int(np.append(self.urgencies.max(axis=1, initial=0.0) > 1, True).argmax())

    def missed(self, k: int, most: int) -> Indices:
        """The features that fit k needed most."""
        needed = np.flatnonzero(self.urgencies[k] > 1)
        return self.suspects[needed[np.argsort(-self.urgencies[k, needed])[:most]]]

    def outlook(self, k: int) -> Floats:
        """Each feature's likely urgency a little after fit k, for ranking."""
        after = min(int(np.searchsorted(self.anchors, k)), len(self.anchors) - 1)
        now, before = self.at_anchors[after], self.at_anchors[max(after - 2, 0)]
        return np.maximum(now, 2 * now - before)


def stiffness(problem: RowProblem, penalty: Penalty) -> Floats:
    """Each feature's threshold over that of a feature with sd 1. Only for p < 1 does it depend on the sd."""
    p = penalty.form[1]
    if penalty.convex or problem.remember("sd 1", lambda: (problem.unit == 1).all()):
        return np.broadcast_to(1.0, problem.n_features)
    return problem.unit ** (2 * (1 - p) / (2 - p))


def check(problem: RowProblem, penalty: Penalty, lambdas: Floats, scores: Floats, working: Indices) -> Check:
    """Find the features outside `working` that can't stay at 0, for a run of fits given by their scores.

    With θ = residuals / threshold, urgency is |z·θ|. It is computed in full at a few anchors. Between two
    of them it is at most their larger value plus ‖z‖ times θ's distance from their chord, which clears most features.
    """
    power, count = penalty.form[1], len(lambdas)
    # Log-loss can bend much less along one feature than on average, which lowers the threshold for p < 1.
    curvatures = problem.weights(scores).sum(axis=1) / 4 if problem.loss == "logistic" else problem.bend
    thresholds = (
        penalty.zero_threshold(lambdas, curvatures) * (1 + 1e-10) + 1e-14 * problem.scaled_top * problem.unit.min()
    )
    thetas = problem.residuals(scores) / thresholds[:, None]
    stiff = stiffness(problem, penalty)
    # A path that jumps strays too far from its chords.
    anchors = np.unique(np.arange(ANCHORS) * (count - 1) // (ANCHORS - 1)) if penalty.convex else np.arange(count)
    if len(anchors) > ANCHORS or not problem.Z.flags.c_contiguous:
        at_anchors = thetas[anchors] @ problem.Z
    else:
        at_anchors = np.zeros((len(anchors), problem.n_features))
        add_product(thetas[anchors], problem.Z, at_anchors)
    np.abs(at_anchors, out=at_anchors)
    after = np.searchsorted(anchors, np.arange(count))
    chords = thetas[anchors[after - 1]] - thetas[anchors[after]]
    away = thetas - thetas[anchors[after]]
    along = np.einsum("ki,ki->k", away, chords) / np.maximum(np.einsum("ki,ki->k", chords, chords), 1e-300)
    distance = np.linalg.norm(away - np.clip(along, 0.0, 1.0)[:, None] * chords, axis=1).max()
    bounds = at_anchors.max(axis=0) + (distance * problem.n_rows**0.5) * problem.spread
    bounds[working] = 0.0
    suspects = np.flatnonzero(bounds > stiff)
    if len(anchors) == count:
        urgencies = at_anchors[:, suspects]
    elif 4 * len(suspects) > problem.n_features:
        urgencies = np.abs((thetas @ problem.Z)[:, suspects])
    else:
        urgencies = np.abs(thetas @ take_columns(problem.Z, suspects))
    if not penalty.convex:
        urgencies /= stiff[suspects]
        if stiff.strides[0]:  # Otherwise it is 1 throughout.
            at_anchors /= stiff
        if isinstance(problem, LogisticProblem):
            for lam, row, urgency in zip(lambdas, scores, urgencies, strict=True):
                doubtful = np.flatnonzero(urgency > 1)
                for part in blocks(len(doubtful), 512):
                    urgency[doubtful[part]] *= _would_jump(problem, power, lam, row, suspects[doubtful[part]])
    return Check(suspects, urgencies, anchors, at_anchors)


def _would_jump(problem: LogisticProblem, p: float, lam: float, scores: Floats, features: Indices) -> Mask:
    """Which of these zeros the log-loss itself would move. Its threshold is only a cautious guess."""
    columns, w = np.ascontiguousarray(take_columns(problem.Z, features).T), np.zeros(len(features))
    loss, gradient = float(problem.mean_loss(scores)), columns @ -problem.residuals(scores)
    logistic_jumps(columns, problem.signs, w, lam, p, loss, gradient, problem.signs * scores, problem.weights(scores))
    return w != 0


def widen(features: Indices, urgency: Floats, extra: int) -> Indices:
    """These features and the `extra` most urgent others, in order."""
    ranks = -urgency
    ranks[features] = -np.inf
    size = min(len(features) + extra, len(ranks))
    return np.sort(np.argpartition(ranks, size - 1)[:size])
