"""The ways in which a caller may hand over several episodes at once."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from continent.core.errors import InputError, notify
from continent.core.network import Indices
from continent.data.tables import Table, is_table

Tables: TypeAlias = Table | Iterable[Table] | Mapping[Any, Table] | Iterable[tuple[Any, Table]]


class Split(NamedTuple):
    """One table that holds several episodes. It is read whole: that is quicker, and shows more of its columns."""

    table: pd.DataFrame
    episode: Indices  # by row: its place among the names
    names: list[str]
    keys: Sequence[Hashable] = ()  # the columns that name the episodes
    hidden: Sequence[Hashable] = ()  # those of them of which the model is to know nothing more
    skip_small: bool = False


@runtime_checkable
class PolarsGroupBy(Protocol):
    by: Any
    maintain_order: bool

    def __iter__(self) -> Iterator[tuple[tuple[Any, ...], Any]]: ...


def batches(tables: Any) -> Iterable[tuple[str | None, Table | Split]]:
    """Each with its name. From one table, a sequence of tables or of (name, table), a dict of tables, or a groupby."""
    if is_table(tables) or _is_dict_of_columns(tables):
        return [(None, tables)]
    if isinstance(tables, str | PathLike) or not isinstance(tables, Iterable):
        raise InputError(f"expected a list or a dict of tables, or a groupby; got a {type(tables).__name__}")
    if isinstance(tables, DataFrameGroupBy):
        return _pandas_groups(tables)
    if isinstance(tables, PolarsGroupBy):
        return _polars_groups(tables)
    if isinstance(tables, Mapping):
        return [(episode_name(key), table) for key, table in tables.items()]
    return map(_named, tables)


def _pandas_groups(groups: DataFrameGroupBy) -> list[tuple[str, Split]]:
    if keyless := int(groups.ngroup().isna().sum()):
        notify(f"dropped {keyless:,} rows for their gaps in the groupby's keys")
    filled = [(key, table) for key, table in groups if len(table)]  # a calendar's groups may be empty
    return _stacked(filled, sorted(groups.exclusions, key=str))


def _polars_groups(groups: PolarsGroupBy) -> list[tuple[str, Split]]:
    """Polars gives its groups in another order each time, so they are sorted by their keys, as pandas sorts them."""
    pairs = [(key, table.to_pandas()) for key, table in groups]
    if not groups.maintain_order:
        order = pd.MultiIndex.from_tuples([key for key, _ in pairs]).argsort()
        pairs = [pairs[k] for k in order]
    keys = [key for given in groups.by for key in (given if isinstance(given, list | tuple) else [given])]
    return _stacked(pairs, [key if isinstance(key, str) else key.meta.output_name() for key in keys if _is_column(key)])


def _stacked(groups: list[tuple[Any, pd.DataFrame]], keys: list[Hashable]) -> list[tuple[str, Split]]:
    if not groups:
        return []
    names, tables = zip(*groups)
    episode = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    return [("the table", Split(pd.concat(tables), episode, [episode_name(key) for key in names], keys))]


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
    return (episode_name(item[0]), item[1]) if is_pair else (None, item)


def episode_name(key: object) -> str:
    parts = key if isinstance(key, tuple) else (key,)
    return ", ".join(map(str, parts))
