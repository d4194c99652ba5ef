"""The one product that wide data repeat, for which BLAS spends longer repacking Z than multiplying."""

from regviz.engine.arrays import Floats
from regviz.engine.kernels.compiling import kernel

COLUMNS = 2048


@kernel
def add_product(few: Floats, Z: Floats, total: Floats) -> None:
    """total += few @ Z, in one pass over Z."""
    n, d = Z.shape
    for start in range(0, d, COLUMNS):
        for i in range(0, n, 4):
            i1, i2, i3 = min(i + 1, n - 1), min(i + 2, n - 1), min(i + 3, n - 1)
            z0, z1, z2, z3 = Z[i, start:], Z[i1, start:], Z[i2, start:], Z[i3, start:]
            for k in range(len(few)):
                a, b, c, e = few[k, i], few[k, i1] * (i + 1 < n), few[k, i2] * (i + 2 < n), few[k, i3] * (i + 3 < n)
                out = total[k, start : start + COLUMNS]
                for j in range(len(out)):
                    out[j] += a * z0[j] + b * z1[j] + c * z2[j] + e * z3[j]
