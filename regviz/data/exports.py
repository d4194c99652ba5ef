"""Results as CSV files that a spreadsheet opens safely."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from regviz.data.files import PathLike, write_whole

Values = Sequence[Any] | NDArray[Any]


def write_csv(path: PathLike, columns: Sequence[tuple[str, Values]], inputs: Iterable[PathLike | None] = ()) -> None:
    """Numbers keep every digit, and NaN and None are left blank. Names may repeat.

    The file is UTF-8, with the byte-order mark that Excel needs if any text is not ASCII.
    """
    header = _inert(pl.Series([name for name, _ in columns], dtype=pl.String))
    frame = pl.DataFrame({str(index): _column(values) for index, (_, values) in enumerate(columns)})
    texts = [header, *frame.select(pl.col(pl.String))]
    accented = any(series.str.contains(r"[^\x00-\x7f]").any() for series in texts)
    with write_whole(path, inputs) as temporary, temporary.open("wb") as stream:
        # Quoting all text also keeps it whole in a spreadsheet that splits at semicolons or tabs.
        names = ",".join('"' + name.replace('"', '""') + '"' for name in header)
        stream.write(f"{names}\n".encode("utf-8-sig" if accented else "utf-8"))
        stream.flush()
        frame.write_csv(stream, include_header=False, quote_style="non_numeric")


def _column(values: Values) -> pl.Series:
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        series = pl.Series(values)
    else:
        cells = values.tolist() if isinstance(values, np.ndarray) else list(values)
        kinds = set(map(type, cells)) - {type(None)}
        if kinds <= {str}:
            return _inert(pl.Series(cells, dtype=pl.String))
        if any(issubclass(kind, str) for kind in kinds):
            texts = pl.Series([None if cell is None or cell != cell else str(cell) for cell in cells])
            return _inert(texts).zip_with(pl.Series([isinstance(cell, str) for cell in cells]), texts)
        series = pl.Series([cell.item() if isinstance(cell, np.generic) else cell for cell in cells], strict=False)
    return series.fill_nan(None) if series.dtype.is_float() else series


def _inert(texts: pl.Series) -> pl.Series:
    """An apostrophe before text that a spreadsheet would run as a formula. A number such as -1 stays."""
    formula = texts.str.contains(r"^\s*[-=+@＝＋－＠]|^[\t\r]") & ~texts.str.contains(r"^-[0-9]+(?:\.[0-9]+)?$")
    return ("'" + texts).zip_with(formula.fill_null(False), texts)
