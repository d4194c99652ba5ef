"""Tables whose columns already have types: data frames and Parquet files."""

import io
from typing import Any

import numpy as np
import polars as pl

from regviz.data.limits import check_shape
from regviz.data.reading.blocks import in_blocks, weight
from regviz.data.reading.body import Body
from regviz.data.reading.cells import BOUND, DATE, PLAIN, Cells, classify, trimmed
from regviz.data.reading.spellings import EXACT_BELOW
from regviz.data.table import quoted
from regviz.engine.progress import part_of
from regviz.errors import InputError, Progress


def to_polars(frame: Any) -> pl.DataFrame:
    """Polars' own conversion from pandas needs pyarrow, so this one goes through NumPy."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        objects = [column for column in frame if column.dtype == pl.Object]
        return frame.with_columns(
            pl.Series(column.name, [None if cell is None else str(cell) for cell in column], pl.String)
            for column in objects
        )
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise InputError(f"Expected a path, or a pandas or polars data frame, not {type(frame).__name__}.")
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns: dict[str, pl.Series] = {}
    for label, column in frame.items():
        name = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        while name in columns:
            name += " "  # the reader trims names, and numbers those that repeat
        if column.dtype.kind in "iu":  # A long ID would lose digits as a float.
            whole = pl.Series(column.to_numpy(dtype=f"{column.dtype.kind}8", na_value=0))
            columns[name] = whole.scatter(np.flatnonzero(column.isna()), None)
        elif column.dtype.kind == "f":
            columns[name] = pl.Series(column.to_numpy(dtype=float, na_value=np.nan))
        elif column.dtype.kind == "m":
            columns[name] = pl.Series(column.to_numpy(dtype="timedelta64[us]"))
        else:
            texts = [None if gap else str(cell) for cell, gap in zip(column, column.isna(), strict=True)]
            columns[name] = pl.Series(texts, dtype=pl.Categorical if column.dtype == "category" else pl.String)
    return pl.DataFrame(columns)


def _flattened(column: pl.Series) -> list[pl.Series]:
    """The fields of a struct are columns of their own, named like address.city."""
    if isinstance(column.dtype, pl.BaseExtension) and not _is_period(column):
        column = column.ext.storage()
    if column.dtype != pl.Struct:
        return [column]
    fields = (field.alias(f"{column.name}.{field.name}") for field in column.struct.unnest())
    return [leaf for field in fields for leaf in _flattened(field)]


def _is_period(column: pl.Series) -> bool:
    """pandas stores its months, quarters and the like as counts from 1970."""
    return isinstance(column.dtype, pl.BaseExtension) and column.dtype.ext_name() == "pandas.period"


def parquet_body(content: bytes, name: str, progress: Progress) -> Body:
    try:
        lazy = pl.scan_parquet(io.BytesIO(content))
        check_shape(name, lazy.select(pl.len()).collect().item(), len(lazy.collect_schema()))
        frame = pl.read_parquet(io.BytesIO(content))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file, or one that was not written to its end.") from error
    columns = [field for column in frame for field in _flattened(column)]
    check_shape(name, frame.height, len(columns))
    names = [column.name for column in columns]
    body = Body(names, Cells.blank(len(names), frame.height), np.arange(1, frame.height + 1), "row")
    for index, column in enumerate(columns):
        part = part_of(progress, index, len(columns))
        part(0.0)
        if column.dtype == pl.Duration:
            body.notes.append(f"{quoted(column.name)} was read as numbers, in seconds.")
            column = column.dt.total_microseconds() / 1e6
        if column.dtype.is_numeric():
            values = column.cast(pl.Float64).to_numpy()
            finite, infinite = np.isfinite(values), np.isinf(values)
            body.cells.values[index] = values
            body.cells.styles[index] = finite * np.uint8(PLAIN)
            body.declared[index] = "number"
            if column.dtype.is_integer() and (np.abs(values) >= EXACT_BELOW).any():
                body.spellings[index] = column.cast(pl.String)
            if infinite.any():
                body.cells.values[index, infinite], body.cells.styles[index, infinite] = np.nan, BOUND
                body.texts[index] = trimmed(column.cast(pl.String))
        elif column.dtype.is_nested() or column.dtype == pl.Binary:
            body.notes.append(f"{quoted(column.name)} holds lists or bytes, and was read as empty.")
        else:
            if period := _is_period(column):
                column = column.ext.storage()
            texts = column.dt.to_string() if column.dtype.is_temporal() else column.cast(pl.String)
            _put_texts(body, index, texts, part)
            if period or column.dtype.is_temporal():
                body.cells.styles[index, column.is_not_null().to_numpy()] = DATE
            elif column.dtype in (pl.Categorical, pl.Enum):
                body.declared[index] = "category"
    return body


def _put_texts(body: Body, index: int, texts: pl.Series, progress: Progress) -> None:
    def put(block: slice) -> pl.Series:
        body.cells.put((index, block), classify(texts[block]))
        return trimmed(texts[block])

    body.texts[index] = pl.concat([pl.Series(dtype=pl.String), *in_blocks(put, len(texts), weight(texts), progress)])
