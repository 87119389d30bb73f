"""Were the rows sorted, or grouped? Their order then says nothing of time.

Autocorrelation cannot tell: it is as strong in a sorted table as in many a series. The sign is a column that hardly
ever falls, or hardly ever rises, among the rows that no clock tells apart.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from continent.core.network import Array, Indices, Mask
from continent.core.tuning import TUNING
from continent.data.digests import row_hashes
from continent.data.stamps import Stamps

# By episode. A sorted one is either of independent rows, or of rows that resemble their neighbours all the same.
UNSORTED, ALIKE, INDEPENDENT = 0, 1, 2


class Sorting(NamedTuple):
    verdicts: NDArray[np.int8]  # by episode
    key: int | None = None  # the column with the plainest sign


def sorting_of(rows: Array, episode: Indices, stamps: Stamps) -> Sorting:
    """Which episodes are sorted, and by what. The rows are by episode, unit and time."""
    count, times = episode[-1] + 1, np.nan_to_num(stamps.times)
    is_tied = (np.diff(episode) == 0) & (np.diff(stamps.units) == 0) & (np.diff(times) == 0)
    backs, moves = _steps(rows, is_tied, episode)
    if not _may_be_key(backs, moves, np.bincount(episode[1:], is_tied, count)):
        return Sorting(np.full(count, UNSORTED, dtype=np.int8))

    blocks = np.cumsum(np.append(0, ~is_tied))
    shuffled = np.argsort(blocks + np.random.default_rng(0).random(len(rows)))
    by_chance = _steps(rows[shuffled], is_tied, episode)[1] / 2
    is_key = _hardly(backs, by_chance) | _hardly(backs.sum(axis=0), by_chance.sum(axis=0))
    for column in np.flatnonzero(is_key.any(axis=0)):
        is_key[:, column] &= not _is_trend(np.diff(rows[:, column])[is_tied & is_key[episode[1:], column]])
    keys, is_sorted = np.any(is_key, axis=0), np.count_nonzero(is_key, axis=1) > 0
    if not keys.any():
        return Sorting(np.full(count, UNSORTED, dtype=np.int8))

    some = np.flatnonzero(is_sorted[episode])[: TUNING.sorting_rows]
    verdict = _verdict(rows[some], episode[some], keys, never_back=keys & (backs.sum(axis=0) == 0))
    plainness = keys * by_chance.sum(axis=0) / (backs.sum(axis=0) + 1)
    return Sorting(np.where(is_sorted, verdict, UNSORTED).astype(np.int8), int(plainness.argmax()))


def _verdict(rows: Array, episode: Indices, keys: Mask, never_back: Mask) -> int:
    """On rows that have these keys. They are a series all the same if the other columns plainly say so."""
    growth = np.abs(np.diff(rows[:, never_back], axis=0))
    are_totals = any(_grow_apart(first, second) for first, second in combinations(growth.T, 2))
    likeness = max(map(_likeness, rows[:, ~keys].T), default=0.0)
    if are_totals or likeness > TUNING.plainly_a_series:
        return UNSORTED
    return ALIKE if likeness or _linger(rows[:, keys], episode) else INDEPENDENT


def _steps(rows: Array, counts: Mask, episode: Indices) -> tuple[Indices, Indices]:
    """By episode and column: its steps in the rarer direction, and in both."""
    starts = np.flatnonzero(np.diff(episode, prepend=-1))
    moves = np.zeros((2, *rows.shape), dtype=bool)
    moves[0, 1:], moves[1, 1:] = rows[1:] > rows[:-1], rows[1:] < rows[:-1]
    moves[:, 1:] &= counts[:, None]
    rises, falls = np.add.reduceat(moves, starts, axis=1, dtype=np.int32)
    return np.minimum(rises, falls), rises + falls


def _may_be_key(backs: Indices, moves: Indices, steps: Indices) -> bool:
    """No shuffle goes back in much more than half of its steps. That spares most tables a closer look."""
    most = steps[:, None] / 2
    in_one_episode = (moves > 0) & _hardly(backs, most)
    over_all = moves.any(axis=0) & _hardly(backs.sum(axis=0), most.sum())
    return bool(in_one_episode.any() or over_all.any())


def _hardly(backs: Indices, by_chance: Array) -> Mask:
    return (by_chance >= TUNING.fewest_steps_back) & (backs <= TUNING.sorted_share * by_chance)


def _is_trend(steps: Array) -> bool:
    """A counter rises by the same amount in nearly every row, and a smooth curve by nearly the last amount."""
    sizes = np.abs(steps[np.abs(steps) > 0][: TUNING.sorting_rows])
    if len(sizes) < TUNING.fewest_steps_back:
        return False
    if np.isclose(sizes, np.median(sizes)).mean() > TUNING.smooth_steps:
        return bool(np.mean(np.abs(steps) > 0) > 1 - TUNING.sorted_share)
    ranks = pd.Series(sizes).rank()
    return len(sizes) >= TUNING.telling_moves and ranks.autocorr() > TUNING.smooth_steps


def _grow_apart(first: Array, second: Array) -> bool:
    """Are these the steps of two running totals, and not of one key on two scales?"""
    fewer, more = sorted(np.count_nonzero(own > 0) for own in (first, second))
    if fewer < max(TUNING.telling_moves, more / 2):
        return False
    return not pd.Series(first).rank().corr(pd.Series(second).rank()) > TUNING.smooth_steps / 2


def _linger(keys: Array, episode: Indices) -> bool:
    """Are these keys states that linger? Their mixes then come back again, and each changes in rows of its own.

    In a sorted table each mix has one run of rows, and where the slowest key moves on, the others start again.
    """
    hashes = row_hashes(np.column_stack([keys, episode]))
    come_back = np.count_nonzero(hashes[1:] != hashes[:-1]) > 2 * len(pd.unique(hashes))
    changes = np.abs(np.diff(keys, axis=0)[np.diff(episode) == 0]) > 0
    at_the_slowest = changes[changes[:, changes.sum(axis=0).argmin()]]
    alone = np.count_nonzero(at_the_slowest.sum(axis=1) == 1)
    change_apart = keys.shape[1] > 1 and alone > max(len(at_the_slowest) / 2, TUNING.fewest_steps_back / 2)
    return bool(come_back or change_apart)


def _likeness(column: Array) -> float:
    """Its autocorrelation if it wanders, or else 0. Ties are left out: rows that repeat a value are a group."""
    values = column[~np.isnan(column)]
    ranks = pd.Series(values[np.diff(values, prepend=np.nan) != 0]).rank()
    near, far = (ranks.diff(lag).abs().mean() for lag in (1, TUNING.wandering_rows))
    wanders = len(ranks) >= TUNING.telling_moves and near < (1 - TUNING.wandering) * far
    return max(ranks.autocorr(), 0.0) if wanders else 0.0
