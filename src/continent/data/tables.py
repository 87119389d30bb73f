"""Whatever table a caller has, as a pandas DataFrame with NumPy's types."""

from collections.abc import Hashable, Mapping, Sized
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from continent.core.errors import InputError
from continent.data.limits import check_size


@runtime_checkable
class ForeignFrame(Protocol):
    """A table with named columns from another library, such as Polars or Arrow."""

    @property
    def columns(self) -> Sized: ...

    def __len__(self) -> int: ...

    def to_pandas(self) -> pd.DataFrame: ...


Table: TypeAlias = pd.DataFrame | ForeignFrame | Mapping[Any, ArrayLike] | ArrayLike


def is_table(value: object) -> bool:
    """Is this a frame or an array of rows by columns?"""
    return isinstance(value, pd.DataFrame | ForeignFrame) or (isinstance(value, np.ndarray) and value.ndim == 2)


def as_frame(table: Table, variables: list[Hashable], numeric: list[Hashable]) -> pd.DataFrame:
    """An array has no names, so its columns are taken to be the variables in their order, or just the numeric ones."""
    if isinstance(table, pd.DataFrame):
        frame = table
    elif isinstance(table, ForeignFrame):
        check_size(len(table), len(table.columns))
        frame = table.to_pandas()
    elif isinstance(table, Mapping):
        frame = _from_columns(table)
    else:
        frame = _from_array(table, variables, numeric)
    check_size(*frame.shape)
    if frame.empty:
        raise InputError("it is empty: expected rows of numbers")
    return with_numpy_types(frame)


def _from_columns(columns: Mapping[Any, ArrayLike]) -> pd.DataFrame:
    try:
        return pd.DataFrame(dict(columns))
    except ValueError as error:
        raise InputError(f"expected a table, got a dict that is not one of columns ({error})") from None


def _from_array(table: Any, variables: list[Hashable], numeric: list[Hashable]) -> pd.DataFrame:
    try:
        is_masked = isinstance(table, np.ma.MaskedArray)
        array = np.ma.filled(table.astype(float), np.nan) if is_masked else np.asarray(table)
    except ValueError:
        raise InputError("expected a table, got rows of different lengths") from None
    if array.ndim != 2:
        got = f"the shape {array.shape}" if array.ndim else f"a {type(table).__name__}"
        raise InputError(f"expected a DataFrame or an array of rows by columns, got {got}")
    check_size(*array.shape)
    names = numeric if array.shape[1] == len(numeric) else variables
    if names and array.shape[1] != len(names):
        raise InputError(f"expected {len(names)} columns, got {array.shape[1]}")
    return pd.DataFrame(array, columns=names or None, copy=False)


def with_numpy_types(frame: pd.DataFrame) -> pd.DataFrame:
    """Columns that Arrow backs lack some arithmetic, so they are converted. The caller's frame stays as it is."""
    backed = [j for j, dtype in enumerate(frame.dtypes) if isinstance(dtype, pd.ArrowDtype)]
    if backed:
        frame = frame.copy(deep=False)
    for j in backed:
        converted = pa.array(frame.iloc[:, j]).to_pandas()
        frame.isetitem(j, converted.array)
    return frame
