"""Wild values: a few that lie so far from all the others that they are slips, or marks for a gap."""

from collections.abc import Hashable, Iterable

import numpy as np

from continent.core.network import Array, Mask, thinned
from continent.core.tuning import TUNING

NORMAL_TAIL = 2.8  # a bell curve's bulk reaches so many times as far as its quartiles
HEAVIEST = 1000.0  # beyond this, no value is out of reach anyway
QUARTILE_ROWS = 20_000  # give the quartiles to 1%
SHOWN = 5  # rows that a notice lists

MISSING_ADVICE = "missing_advice"  # a reader may leave this in a frame's `attrs`: how to tell it of a mark for a gap


def may_be_wild(rows: Array) -> Mask:
    """By column. A quick sign that spares most columns a closer look: the ends lie far beyond the quartiles."""
    some = np.sort(thinned(rows, QUARTILE_ROWS), axis=0)
    first, middle, third = some[[len(some) // 4, len(some) // 2, -1 - len(some) // 4]]
    is_near_below = first - rows.min(axis=0) <= TUNING.far_wild * (middle - first)
    is_near_above = rows.max(axis=0) - third <= TUNING.far_wild * (third - middle)
    return ~(is_near_below & is_near_above)


def tamed(rows: Array, is_number: Mask) -> Array:
    """With each wild value drawn in to the nearest other one."""
    rows = rows.copy()
    for column in (rows[:, j] for j in np.flatnonzero(is_number & may_be_wild(rows))):
        is_wild = wild(column)
        if is_wild.any():
            column[is_wild] = np.clip(column[is_wild], np.nanmin(column[~is_wild]), np.nanmax(column[~is_wild]))
    return rows


def without_slips(column: Array) -> Array:
    """With its wild values drawn in, if they are so few that they show nothing of how often such values come."""
    drawn_in = tamed(column[:, None], np.ones(1, dtype=bool))[:, 0]
    return drawn_in if np.count_nonzero(np.abs(drawn_in - column) > 0) <= TUNING.few_wild else column


def wild(column: Array) -> Mask:
    return _far_from_all(column) | _beyond_the_tails(column)


def _beyond_the_tails(column: Array) -> Mask:
    """Many values show how fast their tails thin out. If that is fast, a value need not lie so far to be wild."""
    values = column[~np.isnan(column)]
    none = np.zeros(len(column), dtype=bool)
    if len(values) < TUNING.telling_values:
        return none
    low, first, middle, third, high = np.quantile(values, [TUNING.few_share, 0.25, 0.5, 0.75, 1 - TUNING.few_share])
    if not first < middle < third:
        return none
    lowest = low - _reach(middle - low, middle - first)
    highest = high + _reach(high - middle, third - middle)
    outside = (column < lowest) | (column > highest)
    return outside if outside.sum() <= max(TUNING.few_wild, TUNING.rare_share * len(values)) else none


def _reach(to_end: float, to_quartile: float) -> float:
    """Beyond one end of the bulk, given the distances from its median."""
    heaviness = np.clip(to_end / to_quartile / NORMAL_TAIL, 1, HEAVIEST)
    return TUNING.normal_reach * max(to_end, NORMAL_TAIL * to_quartile) * heaviness**TUNING.tail_power


def _far_from_all(column: Array) -> Mask:
    """The bulk begins as all but the outermost few values, and takes in whatever lies within its reach."""
    values = np.sort(column[~np.isnan(column)])
    none = np.zeros(len(column), dtype=bool)
    most = max(TUNING.few_wild, int(TUNING.few_share * len(values)))
    bulk_range = values[-1 - most] - values[most] if len(values) > 2 * most else np.nan
    if len(values) and np.ptp(values) <= TUNING.far_wild * bulk_range:  # all is within reach
        return none
    distinct, counts = np.unique(values, return_counts=True)
    few = _few(counts)
    if not few:
        return none

    bulk = distinct[(distinct >= values[few]) & (distinct <= values[-1 - few])]
    if len(bulk) < 2:
        return none
    while len(grown := _within_reach(bulk, distinct)) > len(bulk):
        bulk = grown
    outside = (column < bulk[0]) | (column > bulk[-1])
    return outside if outside.sum() <= few else none


def _few(counts: np.ndarray) -> int:
    """How many values may be wild. The commonest one does not count: the zeros of a column say nothing of its range."""
    others = int(counts.sum() - counts.max(initial=0))
    few = max(TUNING.few_wild, int(TUNING.few_share * others))
    return min(few, others // TUNING.values_per_wild)


def _within_reach(bulk: Array, distinct: Array) -> Array:
    """A skewed bulk reaches further on its long side, as a tail that spans a factor of 100 may well span another."""
    low, middle, high = bulk[0], np.median(bulk), bulk[-1]
    width = high - low
    with np.errstate(divide="ignore", over="ignore"):  # the halves may differ by any factor
        below = width * max(TUNING.far_wild, width / (high - middle))
        above = width * max(TUNING.far_wild, width / (middle - low))
    return distinct[(distinct >= low - below) & (distinct <= high + above)]


def wild_note(name: Hashable, advice: str | None, found: Array, rows: Iterable[Hashable]) -> str:
    places = [f"{value:g} in row {row}" for value, row in zip(found[:SHOWN], rows)]
    more = f" and {len(found) - SHOWN:,} more" if len(found) > SHOWN else ""
    distinct, counts = np.unique(found, return_counts=True)
    if_a_mark = _if_a_mark(advice, distinct[counts.argmax()]) if counts.max() > 1 else ""
    return f"column {name!r}: wild values, which are kept but count for little: {', '.join(places)}{more}{if_a_mark}"


def far_notes(name: Hashable, advice: str | None, values: Array) -> list[str]:
    """Of a value that lies as far out as a wild one, but in too many rows to be a slip."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    is_common = (counts > TUNING.few_wild) & (distinct != 0)  # many zeros are usual
    notes = []
    for k in np.flatnonzero(is_common & wild(distinct)) if is_common.any() else []:
        far = f"{distinct[k]:g} lies far from all other values, in {counts[k]:,} rows, and is taken as it is"
        notes.append(f"column {name!r}: {far}{_if_a_mark(advice, distinct[k])}")
    return notes


def _if_a_mark(advice: str | None, value: float) -> str:
    mark = np.format_float_positional(value, trim="-")
    return f"; if {mark} marks a gap, {advice} {mark}" if advice else ""
