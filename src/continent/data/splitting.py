"""Put a file's rows in order, and split them into episodes by its columns' values or by the periods of its dates."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from continent.core.errors import InputError, notify
from continent.data.batches import Split
from continent.data.cells import GAPS
from continent.data.columns import find
from continent.data.dates import DATE_FORMAT, ORDERED, is_date, moments, periods
from continent.data.numbers import numbers
from continent.data.options import Reading


def ordered(frame: pd.DataFrame, how: Reading) -> pd.DataFrame:
    """By the numbers or dates in the columns of `order_by`. Ties keep their order, and gaps come last."""
    names = [find(name, frame.columns) for name in how.order_by]
    frame = frame.copy(deep=False)
    frame.attrs |= {DATE_FORMAT: how.date_format, ORDERED: names}
    if not names:
        return frame
    places = pd.DataFrame({k: _places(frame, name, how) for k, name in enumerate(names)}, index=frame.index)
    return frame.loc[places.sort_values(list(places), kind="stable").index]


def _places(frame: pd.DataFrame, name: Hashable, how: Reading) -> pd.Series:
    column = frame[name]
    if column.dtype.kind in "mM":
        return column
    if column.dtype.kind in "biuf":
        return pd.Series(numbers(column), frame.index)
    text = _without_gaps(_text(frame, name))
    as_numbers = _as_numbers(text)
    return as_numbers if as_numbers.notna().all() else moments(text, how.date_format)


def split(frame: pd.DataFrame, how: Reading) -> Split:
    """Periods and numbers come in their order, and other values as they first appear."""
    names = [find(name, frame.columns) for name in how.keys]
    keys = {name: _text(frame, name) for name in names}
    dated = _dated(keys, how) if how.per else None
    if how.per:
        keys[dated] = periods(_without_gaps(keys[dated]), how.per, how.date_format)

    labels = pd.DataFrame(keys, index=frame.index).dropna()
    if missing := len(frame) - len(labels):
        notify(f"dropped {missing:,} rows for their gaps in {' or '.join(map(repr, keys))}")
        frame = frame.loc[labels.index]
    ranks = [_ranks(labels[name], is_period=name == dated) for name in keys]
    episode = labels.groupby(ranks).ngroup().to_numpy()
    firsts = labels.iloc[np.unique(episode, return_index=True)[1]]
    episodes = [", ".join(own) for own in firsts.itertuples(index=False)]
    return Split(frame, episode, episodes, names, [name for name in names if name != dated], how.skip_small)


def _text(frame: pd.DataFrame, name: Hashable) -> pd.Series:
    """Without the empty cells."""
    column = frame[name]
    if isinstance(column, pd.DataFrame):
        raise InputError(f"duplicate name: several columns are called {name!r}")
    text = column.astype("string").str.strip().dropna()
    return _unless_empty(text[text != ""])


def _without_gaps(text: pd.Series) -> pd.Series:
    """NA may name a batch, but it is no date."""
    return _unless_empty(text[~text.isin(GAPS)])


def _unless_empty(text: pd.Series) -> pd.Series:
    if text.empty:
        raise InputError(f"column {text.name!r} is empty")
    return text


def _dated(keys: dict[Hashable, pd.Series], how: Reading) -> Hashable:
    """The key that holds dates. A number such as 2024 may be a date too, but a key that is no number goes first."""
    firsts = {name: _without_gaps(text).iloc[0] for name, text in keys.items()}
    return max(firsts, key=lambda name: (is_date(firsts[name], how.date_format), not firsts[name].isdigit()))


def _ranks(labels: pd.Series, is_period: bool) -> np.ndarray:
    """By row: the place of its label among the distinct ones."""
    codes, distinct = pd.factorize(labels, sort=is_period)
    values = _as_numbers(pd.Series(distinct))
    if values.isna().any():
        return codes
    return values.rank(method="first").to_numpy(int)[codes]


def _as_numbers(text: pd.Series) -> pd.Series:
    return pd.to_numeric(text.str.replace(",", "."), errors="coerce").astype(float)
