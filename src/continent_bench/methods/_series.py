"""What the rivals on time series share."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from continent_bench.answers import Answer, Link, Rows, Unsupported, from_edges

ROWS_PER_COLUMN = 2  # a regression on the past needs at least so many rows for each of its columns


def one_table(episodes: list[Rows]) -> tuple[Rows, list[int]]:
    """Its varying columns, standardised, and their numbers. A gap is bridged by a line, so that no row moves."""
    if len(episodes) > 1:
        raise Unsupported("it takes one table")
    times = np.arange(len(episodes[0]))
    columns = {}
    for number, values in enumerate(episodes[0].T):
        known = ~np.isnan(values)
        if len(np.unique(values[known])) > 1:
            columns[number] = np.interp(times, times[known], values[known])
    if not columns:
        raise Unsupported("no column varies")
    return _standardised(np.column_stack(list(columns.values()))), list(columns)


def coarser(rows: Rows, step: int, lags: int) -> Rows | None:
    """The means of blocks of `step` rows, which bring long delays within reach. None if they are too few for `lags`."""
    count, d = len(rows) // step, rows.shape[1]
    if count < ROWS_PER_COLUMN * d * (lags + 1):
        return None
    return _standardised(rows[: count * step].reshape(count, step, d).mean(axis=1))


def innovations(rows: Rows) -> Rows:
    """What the row before leaves unexplained of each row, by least squares. The first row is all 0."""
    past = np.column_stack([rows[:-1], np.ones(len(rows) - 1)])
    residuals = rows[1:] - past @ np.linalg.lstsq(past, rows[1:])[0]
    return np.vstack([np.zeros(rows.shape[1]), _standardised(residuals)])


def normal_scores(rows: Rows) -> Rows:
    return ndtri(rankdata(rows, axis=0) / (len(rows) + 1))


# Linear methods may do better on normal scores, which tame a skewed variable.
MARGINS: dict[str, Callable[[Rows], Rows]] = {"values": lambda rows: rows, "normal scores": normal_scores}
# The detectors of breaks assume independent rows, which the innovations come closer to.
VIEWS: dict[str, Callable[[Rows], Rows]] = {"values": lambda rows: rows, "innovations": innovations}


def with_links(found: np.ndarray, columns: list[int], step: int, d: int) -> Answer:
    """`found` is true at [cause, effect, lag], among `columns` and in blocks of `step` rows. An own past is no edge."""
    links = [Link(columns[i], columns[j], step * lag) for i, j, lag in np.argwhere(found).tolist() if i != j]
    return Answer([from_edges([(link.cause, link.effect) for link in links], d)], links=links)


def at_its_best(answers: dict[str, Answer]) -> Answer:
    """The first is the answer itself, and the others are its alternatives."""
    if not answers:
        raise Unsupported("it has too few rows for so many variables and lags")
    first, *others = answers
    return replace(answers[first], alternatives={name: answers[name] for name in others})


def _standardised(rows: Rows) -> Rows:
    spreads = rows.std(axis=0)
    return (rows - rows.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
