"""Centring, scaling and filling: the way between the user's units and the penalised coordinates."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from regviz.engine.arrays import BAND, Floats, Indices, add_gram, blocks, order_by, take_columns
from regviz.engine.kernels.tall import subtract_from_rows
from regviz.errors import InputError, Progress

# A column whose sd is this small a share of its mean varies by rounding alone.
ROUNDING = 4 * float(np.finfo(float).eps)
BLOCK_CELLS = 400_000


@dataclass(frozen=True, eq=False)
class Scaling:
    """z = (x − x_mean) / x_scale, and likewise for a numeric target."""

    x_mean: Floats
    x_scale: Floats
    y_mean: float = 0.0
    y_scale: float = 1.0

    def among(self, features: Indices) -> "Scaling":
        return Scaling(self.x_mean[features], self.x_scale[features], self.y_mean, self.y_scale)

    def original(self, w: Floats, b: float | Floats, out: Floats | None = None) -> tuple[Floats, Any]:
        """Coefficients and intercept in the user's units, for one fit or a stack of them."""
        coef = np.multiply(w, self.y_scale / self.x_scale, out=out)
        return coef, self.y_mean + self.y_scale * b - coef @ self.x_mean


def spread(mean: Floats, variance: Floats) -> Floats:
    """Each column's sd, and exactly 0 for a constant one."""
    sd, size = np.sqrt(np.maximum(variance, 0.0)), np.abs(mean)
    if not sd.max() < np.inf:
        raise InputError("The data hold an infinite value, or one too large to square (beyond 1e150).")
    sd[sd <= ROUNDING * size] = 0.0
    return sd


def require_squarable(X: Floats, mean: Floats, sd: Floats) -> None:
    """Refuse a column that only looks constant because its squares underflow."""
    faint = sd + np.abs(mean) < 1e-140
    if faint.any() and np.nan_to_num(X[:, faint]).any():
        raise InputError("A column's values are too small to square (below 1e-140). Use smaller units.")


def typical_row(X: Floats, y: Floats) -> Floats:
    """A middling value from each column of [X, y]. Subtracting it first keeps a large offset from costing digits."""
    stride = max(1, len(X) // 9)
    sample = np.concatenate([X[::stride], y[::stride, None]], axis=1)
    sample.sort(axis=0)
    row = sample[len(sample) // 2]
    for j in np.isnan(row[:-1]).nonzero()[0]:
        known = X[~np.isnan(X[:, j]), j]
        row[j] = np.quantile(known, 0.5, method="lower") if len(known) else 0.0
    return row


def centre_columns(
    X: Floats, fill: bool = True, rows: Indices | None = None, order: Literal["C", "F"] = "C"
) -> tuple[Floats, Floats, Floats]:
    """A centred copy of X, or of some rows, with its missing cells filled, and the columns' means and sds."""
    centred = np.empty((len(X) if rows is None else len(rows), X.shape[1]), order=order)
    first = X[0 if rows is None else rows[0]]
    if np.isnan(first).any():
        chosen = X if rows is None else X[rows]
        first = typical_row(chosen, chosen[:, 0])[:-1]
        del chosen
    with np.errstate(invalid="ignore", over="ignore"):
        # Blocks of rows stay in the cache while their order changes.
        for part in blocks(len(centred), max(BLOCK_CELLS // max(X.shape[1], 1), 64)):
            np.subtract(X[part if rows is None else rows[part]], first, out=centred[part])
        offset = np.ones(len(centred)) @ centred / len(centred)
        gappy = fill and np.isnan(offset).any()
        if gappy:
            missing = np.isnan(centred)
            centred[missing] = 0.0
            offset = centred.sum(axis=0) / np.maximum(len(centred) - missing.sum(axis=0), 1)
        centred -= offset
        if gappy:
            centred[missing] = 0.0
        mean = first + offset
        sd = spread(mean, np.einsum("ij,ij->j", centred, centred) / len(centred))
    return centred, mean, sd


def _framed(
    X: Floats, y: Floats, shift: Floats, gappy: Indices, rows: Indices | None, cells: int = BLOCK_CELLS
) -> Iterator[tuple[slice, Floats]]:
    """The columns that `Moments` sums, a block of rows at a time. Each block overwrites the last."""
    d, width = X.shape[1], X.shape[1] + 2 + len(gappy)
    parts = blocks(len(X) if rows is None else len(rows), max(cells // width, min(1024, len(X) // 4)))
    buffer = np.empty((parts[0].stop, width), order="F" if X.flags.f_contiguous and rows is None else "C")
    buffer[:, d + 1] = 1.0
    for part in parts:
        block, chosen = buffer[: part.stop - part.start], part if rows is None else rows[part]
        if X.size > BLOCK_CELLS and X.flags.c_contiguous and buffer.flags.c_contiguous:
            subtract_from_rows(X[chosen], shift, block)
        else:
            np.subtract(X[chosen], shift[:d], out=block[:, :d])
        np.subtract(y[chosen], shift[d], out=block[:, d])
        if len(gappy):
            missing = np.isnan(block[:, :d])
            block[:, d + 2 :] = missing[:, gappy]
            block[:, :d][missing] = 0.0
        yield part, block


@dataclass(frozen=True, eq=False)
class Moments:
    """Sums of products of the columns [X − shift, y − shift, 1, "is missing" for each gappy column].

    Missing cells count as 0 in X − shift. The sums of separate rows add up, whatever is filled in later,
    so a training fold's sums are the total less those of the rows held out.
    """

    sums: Floats
    shift: Floats
    gappy: Indices

    @staticmethod
    def frame(X: Floats, y: Floats) -> tuple[Floats, Indices]:
        """A shift for these rows, and their columns with missing cells."""
        with np.errstate(invalid="ignore", over="ignore"):
            return typical_row(X, y), np.flatnonzero(np.isnan(np.ones(len(X)) @ X))

    @staticmethod
    def _frames(X: Floats, y: Floats, fill: bool = True) -> Iterator[tuple[Floats, Indices]]:
        """Frames to try until the sums hold no NaN. Most data have no missing cells, and looking costs a pass."""
        if not (fill and np.isnan(X[:: max(1, len(X) // 64)]).any()):
            yield typical_row(X, y), np.empty(0, dtype=np.intp)
        if fill:
            yield Moments.frame(X, y)

    @staticmethod
    def of(X: Floats, y: Floats, fill: bool = True) -> "Moments":
        """The sums of all rows."""
        for shift, gappy in Moments._frames(X, y, fill):
            moments = Moments.within(X, y, shift, gappy)
            if not np.isnan(moments.sums.trace()):
                break
        return moments

    @staticmethod
    def within(X: Floats, y: Floats, shift: Floats, gappy: Indices, rows: Indices | None = None) -> "Moments":
        """The sums of some rows, in a given frame."""
        sums = np.zeros([len(shift) + 1 + len(gappy)] * 2)
        with np.errstate(invalid="ignore", over="ignore"):
            for _, block in _framed(X, y, shift, gappy, rows):
                add_gram(sums, block)
        return Moments(sums, shift, gappy)

    @staticmethod
    def by_fold(X: Floats, y: Floats, folds: Indices) -> list["Moments"]:
        """The sums of the rows in fold 0, 1 and so on, from one pass over X."""
        for shift, gappy in Moments._frames(X, y):
            sums = np.zeros((folds.max() + 1, *[len(shift) + 1 + len(gappy)] * 2))
            with np.errstate(invalid="ignore", over="ignore"):
                for part, block in _framed(X, y, shift, gappy, None):
                    ends = np.bincount(folds[part]).cumsum().tolist()
                    ordered = take_columns(block.T, order_by(folds[part])).T
                    for total, start, stop in zip(sums, [0, *ends], ends, strict=False):
                        add_gram(total, ordered[start:stop])
            if not np.isnan(sums).any():
                break
        return [Moments(total, shift, gappy) for total in sums]

    @staticmethod
    def repeated(
        X: Floats, y: Floats, shift: Floats, gappy: Indices, repeats: NDArray[np.uint8], progress: Progress
    ) -> list["Moments"]:
        """The sums of several resamples, from one pass over X. Resample k holds row i `repeats[k, i]` times."""
        sums = np.zeros((len(repeats), *[len(shift) + 1 + len(gappy)] * 2))
        for part, block in _framed(X, y, shift, gappy, None, BLOCK_CELLS // 4):
            progress(part.start / len(X))
            for total, times in zip(sums, repeats[:, part], strict=True):
                drawn = np.flatnonzero(times > 0)
                weighted = take_columns(block.T, drawn).T
                weighted *= np.sqrt(times[drawn, None], dtype=float)
                add_gram(total, weighted)
        return [Moments(total, shift, gappy) for total in sums]

    @property
    def count(self) -> int:
        return int(self.sums[len(self.shift), len(self.shift)])

    def without(self, part: "Moments") -> "Moments | None":
        """The sums of the other rows, or None if they are so small a remainder that rounding would show."""
        rest = Moments(self.sums - part.sums, self.shift, self.gappy)
        return rest if rest.stands_out_of(self) else None

    def stands_out_of(self, source: "Moments") -> bool:
        """Whether every column's variance is well clear of the rounding in the sums that it comes from."""
        one = len(self.shift)
        about_mean = self.sums.diagonal()[:one] - self.offset() * self.sums[one, :one]
        return bool((about_mean >= 1e-4 * source.sums.diagonal()[:one]).all())

    def offset(self) -> Floats:
        """The mean of each column's known cells, less the shift."""
        one = len(self.shift)
        known = np.full(one, float(self.count))
        known[self.gappy] -= self.sums[one, one + 1 :]
        return self.sums[one, :one] / np.maximum(known, 1.0)

    def copy(self) -> "Moments":
        return Moments(self.sums.copy(), self.shift, self.gappy)

    def into_products(self, offset: Floats) -> Floats:
        """Mean products of the columns [X, y] about shift + offset, with missing cells filled by that value.

        They take the place of the sums.
        """
        one = len(self.shift)
        for sums in (self.sums, self.sums.T):  # The same change of columns, from the left and from the right.
            for band in blocks(one, BAND):
                sums[band] -= offset[band, None] * sums[one]
            if len(self.gappy):
                sums[self.gappy] += offset[self.gappy, None] * sums[one + 1 :]
        products = self.sums[:one, :one]
        products /= self.count
        return products
