"""The total effect of a cause on an outcome. It is estimated from the rows, whether or not the graph has an edge."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import networkx as nx
import numpy as np

from continent.answers.adjustment import Adjustment
from continent.answers.frozen import Frozen
from continent.answers.intervals import Correction
from continent.answers.jackknife import Estimate
from continent.answers.settings import settings_of, variable_named
from continent.answers.sizes import POINTS, neighbours, when
from continent.answers.supported import Supported
from continent.answers.wording import kept, listed, some, value_of, with_interval
from continent.core.errors import InputError
from continent.core.network import Array
from continent.core.work import on_cores
from continent.data.episodes import MIN_ROWS
from continent.stream.stream import Stream

NAMED = 6  # of the variables that are held equal, in the sentence


@dataclass(frozen=True)
class Effect(Frozen):
    cause: Hashable
    outcome: Hashable
    values: list[Any] | None  # the second is compared with the first; None for the mean slope
    size: float  # for an outcome with two levels, in the share of the second
    low: float  # the ends of its 95% interval
    high: float
    adjusted_for: list[Hashable]
    says: str  # all that in words, with what is in doubt


def effect(stream: Stream, cause: Hashable, outcome: Hashable, values: Sequence[Any] | None) -> Effect:
    names, findings = stream.variables, stream.findings
    i, j = (names.index(variable_named(stream, name)) for name in (cause, outcome))
    _check(stream, i, j)
    with on_cores(stream.jobs):
        parts = np.flatnonzero(findings.networks == 0).tolist()
        adjustment = Adjustment(stream, findings.asked(i, j), [i], j, parts)
        regression = adjustment.regression()
        if i not in regression.parents or len(regression.values) < MIN_ROWS:
            raise InputError(f"too few rows have {names[j]!r} beside different values of {names[i]!r}")
        pair = _pair(stream, regression, i, values)
        found, timing = _estimated(regression, i, pair)
        rivals = [(own, _estimated(own.regression(), i, pair)[0]) for own in adjustment.rivals()]
        rivals = [(own, other) for own, other in rivals if not found.is_near(other)]
        doubts = [_open_order(adjustment, found, *own) for own in rivals] + _doubts(
            stream, adjustment, regression, pair
        )
        found = reduce(Estimate.spanning, (other for _, other in rivals), found)

    held = [names[k] for k in sorted(adjustment.held)]
    says = _in_words(stream, i, j, pair, found) + timing + (f", at the same {some(held, NAMED)}" if held else "")
    levels = stream.columns.levels.get(names[i])
    compared = None if pair is None else [levels[int(own)] if levels else float(own) for own in pair]
    size, low, high = (float(kept(own) or 0) for own in found)
    return Effect(names[i], names[j], compared, size, low, high, held, ". ".join([says, *doubts]))


def moved_by(regression: Supported, settings: Mapping[int, Array], level: int) -> Estimate:
    """The outcome's mean, or its chance of a level, with these values set and against the rows as they are."""
    rows, after = regression.rows(), regression.rows()
    for column, value in settings.items():
        after[:, column] = value
    acting = {j: own[~regression.outside(j, own)] for j, own in settings.items() if j in regression.parents}
    correction = Correction(regression, level, acting, regression.nature(*settings), True)
    return correction.contrast(rows, after, np.full(len(rows), 1 / len(rows)))[0]


def _check(stream: Stream, cause: int, outcome: int) -> None:
    name = stream.variables[outcome]
    if cause == outcome:
        raise InputError(f"{name!r} cannot be both the cause and the outcome")
    if len(levels := stream.columns.levels.get(name, [])) > 2:
        raise InputError(
            f"an outcome is a number or has two levels, but {name!r} has {len(levels)}; `whatif` and `sample` take it"
        )


def _pair(stream: Stream, regression: Supported, cause: int, values: Sequence[Any] | None) -> Array | None:
    name, seen = stream.variables[cause], np.unique(regression.recorded(cause))
    is_category = bool(regression.panel.categories[cause])
    if values is None:
        if is_category and len(seen) > 2:
            levels = listed([value_of(stream, cause, code) for code in seen])
            raise InputError(f"{name!r} has the levels {levels}; pass the two values to compare")
        return seen if len(seen) == 2 else None
    if isinstance(values, str | set | Mapping) or not hasattr(values, "__len__") or len(values) != 2:
        raise InputError(f"values: expected two values of {name!r}, got {values!r}")
    pair = settings_of(stream, {name: list(values)}, 2)[cause]
    if pair[0] == pair[1]:
        raise InputError(f"values: expected two different values of {name!r}, got {values!r}")
    if is_category and not np.isin(pair, seen).all():
        raise InputError(f"values: no row has the outcome beside both of {values!r}")
    return pair


def _estimated(regression: Supported, cause: int, pair: Array | None) -> tuple[Estimate, str]:
    first, second = regression.rows(), regression.rows()
    first[:, cause], second[:, cause] = neighbours(first[:, cause]) if pair is None else pair
    weights = 1 / len(first) / (second[:, cause] - first[:, cause] if pair is None else np.ones(len(first)))
    read_at = {} if pair is None else {cause: pair[~regression.outside(cause, pair)]}
    level = max(regression.levels - 1, 0)
    correction = Correction(regression, level, read_at, regression.nature(cause), is_fine=True)
    found, builds_up = correction.contrast(first, second, weights)
    return found, when(regression, cause, builds_up)


def _in_words(stream: Stream, cause: int, outcome: int, pair: Array | None, found: Estimate) -> str:
    names, has_levels = stream.variables, stream.variables[outcome] in stream.columns.levels
    factor = (POINTS if has_levels else 1) * (1 if found.size >= 0 else -1)
    amount = with_interval(factor * found.size, *sorted([factor * found.low, factor * found.high]))
    what = f"the share of {value_of(stream, outcome, 1)} in {names[outcome]}" if has_levels else names[outcome]
    how = f"{'raises' if found.size >= 0 else 'lowers'} {what} by {amount}{' points' * has_levels}"
    if pair is None:
        return f"One more unit of {names[cause]} {how}"
    first, second = (value_of(stream, cause, own) for own in pair)
    return f"{names[cause]} = {second}, against {first}, {how}"


def _open_order(adjustment: Adjustment, found: Estimate, rival: Adjustment, other: Estimate) -> str:
    names, (cause,) = adjustment.stream.variables, adjustment.causes
    before, after = (found, other) if len(adjustment.held) > len(rival.held) else (other, found)
    unsure = some([names[j] for j in sorted({*adjustment.held} ^ {*rival.held})], NAMED)
    sizes = f"the effect is {with_interval(*before)} if so, and {with_interval(*after)} if not"
    return f"The data leave open whether to put {unsure} before {names[cause]}: {sizes}. Tiers would settle it"


def _doubts(stream: Stream, adjustment: Adjustment, regression: Supported, pair: Array | None) -> list[str]:
    (cause,), outcome, names = adjustment.causes, adjustment.outcome, stream.variables
    doubts = []
    settled = [edge for edge, own in stream.findings.all_directions().items() if own.is_firm]
    same_row = nx.DiGraph([edge for edge in settled if 0 in stream.findings.lags(edge, None)])
    if outcome in same_row and cause in nx.descendants(same_row, outcome):
        other_way = f"{names[outcome]} is firmly found, or was given, as a cause of {names[cause]}"
        doubts.append(f"But {other_way}, so this may only say how the two go together")
    if pair is not None and regression.outside(cause, pair).any():
        doubts.append("A value lies outside the data, so this is a guess")
    if len(adjustment.parts) > 1 and not regression.panel.varied[adjustment.parts, cause].any():
        doubts.append(f"{names[cause]} is fixed in each episode, so all else that differs between them counts too")
    return doubts
