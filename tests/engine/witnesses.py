"""Data for the solver's tests, and checks that share no code with the engine."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

ROOT = Path(__file__).parents[2]
EXPECTED = json.loads((ROOT / "tests" / "expected.json").read_text(encoding="utf-8"))

x, z, Y = np.array([-1.0, -1, 1, 1]), np.array([-1.0, 1, -1, 1]), np.array([1.0, 3, 5, 7])
XZ = np.column_stack([x, z])


def table(name):
    return pd.read_csv(ROOT / "resources" / "examples" / f"{name}.csv")


@cache
def example(name):
    """X and y as the reference figures have them."""
    figures = EXPECTED[name]
    rows = table(name).dropna(subset=figures["target"])
    columns = [feature.partition("=") for feature in figures["features"]]
    X = np.column_stack([rows[column] == level if level else rows[column] for column, _, level in columns])
    y = rows[figures["target"]]
    return X.astype(float), np.asarray(y == "malignant" if figures["loss"] == "logistic" else y, dtype=float)


KINDS = ("tall", "wide", "square", "collinear", "duplicates", "ties", "indicators", "scales", "spectra", "noiseless")


def awkward(kind, seed, loss="squared"):
    """Seeded data with one kind of difficulty."""
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    n, d = {"wide": (20, 150), "square": (15, 15), "spectra": (25, 120), "ties": (16, 9)}.get(kind, (60, 8))
    X = rng.normal(size=(n, d)) + rng.normal(size=(n, 1))
    if kind == "collinear":
        X[:, 3] = X[:, 0] - X[:, 1]
        X[:, 5] = X[:, 4] + 1e-6 * rng.normal(size=n)
    elif kind == "duplicates":
        X[:, 1], X[:, 5], X[:, 6] = X[:, 0], -3 * X[:, 2], 0.1
    elif kind == "ties":
        X = rng.choice([-1.0, 1.0], size=(n, d))
    elif kind == "indicators":
        X = np.hstack([np.eye(4)[rng.integers(4, size=n)] for _ in range(2)])
    elif kind == "spectra":
        X = np.cumsum(np.cumsum(X, axis=1), axis=1)
    y = X[:, :5] @ rng.integers(1, 3, size=5) + rng.normal(size=n) * (kind not in ("ties", "noiseless"))
    if kind == "scales":
        X = (X + 100) * 10.0 ** rng.integers(-5, 6, size=d)
    if loss == "logistic":
        y = y + (kind != "noiseless") * y.std() * rng.normal(size=n) / 2
        y = (y > np.median(y)).astype(float)
    return X, y


class Objective:
    """J, straight from its definition, for fits in original units."""

    def __init__(self, X, y, p=1.0, mix=None, loss="squared", standardize=True):
        self.p, self.mix, self.logistic = 1.0 if mix is not None else p, mix, loss == "logistic"
        self.varying = np.ptp(X, axis=0) > 0
        self.mean, sd = X.mean(axis=0), np.where(self.varying, X.std(axis=0), 1.0)
        self.scale = sd if standardize else np.ones_like(sd)
        self.y_mean = 0.0 if self.logistic else y.mean()
        self.y_scale = y.std() if standardize and not self.logistic else 1.0
        self.Z, self.y = (X - self.mean) / self.scale * self.varying, (y - self.y_mean) / self.y_scale
        self.sd = sd / self.scale
        self.top = np.abs(self.misses(np.zeros(len(y))) @ self.Z / self.sd).max()

    def penalised(self, coef, intercept):
        return coef * self.scale / self.y_scale, (intercept + coef @ self.mean - self.y_mean) / self.y_scale

    def pen(self, w):
        if self.mix is not None:
            return self.mix * np.abs(w) + (1 - self.mix) * w**2
        return (w != 0) * np.abs(w) ** self.p

    def risk(self, scores):
        losses = np.logaddexp(0, scores) - self.y * scores if self.logistic else (scores - self.y) ** 2
        return losses.mean(axis=-1)

    def misses(self, scores):
        return (expit(scores) - self.y if self.logistic else 2 * (scores - self.y)) / len(self.y)

    def value(self, lam, w, b):
        return self.risk(self.Z @ w + b) + lam * self.pen(w).sum()

    def unmet(self, lam, w, b):
        """How far the first-order conditions are from holding, with columns scaled to sd 1, as a share of λ_top."""
        misses, mix = self.misses(self.Z @ w + b), self.mix
        gradient, size = misses @ self.Z, np.where(w == 0, 1e-300, np.abs(w))
        slope = lam * (self.p * size ** (self.p - 1) if mix is None else mix + 2 * (1 - mix) * size)
        at_zero = np.maximum(np.abs(gradient) - slope, 0.0) * (self.p >= 1)
        gaps = np.where(w == 0, at_zero, np.abs(gradient + np.sign(w) * slope)) / self.sd
        return max(gaps.max(), abs(misses.sum()) * self.logistic) / self.top

    def coordinate_gain(self, lam, w, b):
        """The most that J falls when any one coefficient moves anywhere on a fine grid."""
        scores, sizes = self.Z @ w + b, np.geomspace(1e-4, 30, 60)
        gains = []
        for j in range(len(w)):
            tries = np.concatenate([[0], sizes, -sizes]) * self.y.std() / self.sd[j]
            costs = self.risk(scores + (tries - w[j])[:, None] * self.Z[:, j]) + lam * self.pen(tries)
            gains.append(self.risk(scores) + lam * self.pen(w[j]) - costs.min())
        return max(gains)
