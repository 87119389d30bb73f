"""The ways in which a caller may hand over several tables at once."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from os import PathLike
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from continent.core.errors import InputError, notify
from continent.data.numbers import COUNTERS, counters
from continent.data.tables import Table, is_table, with_numpy_types

Tables: TypeAlias = Iterable[Table] | Mapping[Any, Table] | Iterable[tuple[Any, Table]]


@runtime_checkable
class PolarsGroupBy(Protocol):
    by: Any
    maintain_order: bool

    def __iter__(self) -> Iterator[tuple[tuple[Any, ...], Table]]: ...


class Batches(NamedTuple):
    named: Iterable[tuple[str | None, Table]]
    keys: list[Hashable]  # the columns by which they were grouped


def batches(tables: Tables) -> Batches:
    """From a sequence of tables or of (name, table), a dict of named tables, or a groupby."""
    if is_table(tables) or _is_dict_of_columns(tables):
        raise InputError("expected several episodes, got one table; pass [table], or call partial_fit")
    if isinstance(tables, str | PathLike) or not isinstance(tables, Iterable):
        raise InputError(f"expected a list or a dict of tables, or a groupby; got a {type(tables).__name__}")
    if isinstance(tables, DataFrameGroupBy):
        return _pandas_groups(tables)
    if isinstance(tables, PolarsGroupBy):
        return _polars_groups(tables)
    if isinstance(tables, Mapping):
        return Batches([(_name(key), table) for key, table in tables.items()], [])
    return Batches(map(_named, tables), [])


def _pandas_groups(groups: DataFrameGroupBy) -> Batches:
    if keyless := int(groups.ngroup().isna().sum()):
        notify(f"dropped {keyless:,} rows for their gaps in the groupby's keys")
    known = dict.fromkeys(counters(with_numpy_types(groups.obj)), True)  # in a group, they no longer count up by one
    filled = ((key, table) for key, table in groups if len(table))  # a calendar's groups may be empty
    named = ((_name(key), _knowing(table, known)) for key, table in filled)
    return Batches(named, sorted(groups.exclusions, key=str))


def _knowing(table: pd.DataFrame, known: dict[Hashable, bool]) -> pd.DataFrame:
    table = table.copy(deep=False)
    table.attrs[COUNTERS] = known
    return table


def _polars_groups(groups: PolarsGroupBy) -> Batches:
    """Polars gives its groups in another order each time, so they are sorted by their keys, as pandas sorts them."""
    pairs = list(groups)
    if not groups.maintain_order:
        order = pd.MultiIndex.from_tuples([key for key, _ in pairs]).argsort()
        pairs = [pairs[k] for k in order]
    keys = [key for given in groups.by for key in (given if isinstance(given, list | tuple) else [given])]
    columns = [key if isinstance(key, str) else key.meta.output_name() for key in keys if _is_column(key)]
    return Batches([(_name(key), table) for key, table in pairs], columns)


def _is_column(key: Any) -> bool:
    """A key is a column's name, or an expression, which may also compute something else."""
    return isinstance(key, str) or key.meta.is_column()


def _is_dict_of_columns(tables: object) -> bool:
    if not isinstance(tables, Mapping) or not tables:
        return False
    first = next(iter(tables.values()))
    return isinstance(first, list | np.ndarray | pd.Series) and all(map(np.isscalar, first[:1]))


def _named(item: Any) -> tuple[str | None, Table]:
    is_pair = isinstance(item, tuple) and len(item) == 2 and is_table(item[1])
    return (_name(item[0]), item[1]) if is_pair else (None, item)


def _name(key: object) -> str:
    parts = key if isinstance(key, tuple) else (key,)
    return ", ".join(map(str, parts))
