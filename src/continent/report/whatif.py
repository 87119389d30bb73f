"""Simulated rows in the user's terms, and what to know before acting on them."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from continent.answers.mechanisms import unseen
from continent.answers.questions import Settings, settings_of
from continent.answers.sizes import sizes_of
from continent.answers.whatif import System, is_whole
from continent.core.errors import InputError, notify
from continent.core.network import Array
from continent.report.wording import listed, names_of, value_of
from continent.stream.stream import Stream

MOST_CELLS = 100_000_000  # rows times variables: 800 MB
STRAYED = 0.1  # of a variable's simulated rows: a few leave its data even when nothing is set
NAMED_EDGES = 5  # in one warning

Seed = int | np.random.Generator | None


def sample(stream: Stream, n: int, do: Mapping[Any, Any] | None, context: int | None, seed: Seed) -> pd.DataFrame:
    system, most = System(stream, context), MOST_CELLS // len(stream.variables)
    if not is_whole(n) or not 1 <= n <= most:
        raise InputError(f"n: expected a whole number from 1 to {most:,}, got {n!r}")
    settings = settings_of(stream, {} if do is None else do, n)
    _, rows = system.simulate(n, settings, _drawn_seed(seed), list(system.graph))
    for doubt in doubts(system, settings, rows):
        notify(doubt)
    later = set(system.graph) - set(settings) - system.ancestors(settings)
    if settings and later and not system.affected(settings):
        notify("no edge leaves what is set, so nothing else moves here; that is no evidence, and `effect` estimates it")
    columns = [_in_users_terms(stream, name, rows[j]) for j, name in enumerate(stream.variables)]
    return pd.DataFrame(dict(enumerate(columns))).set_axis(pd.Index(stream.variables, tupleize_cols=False), axis=1)


def doubts(system: System, settings: Settings, rows: Mapping[int, Array]) -> list[str]:
    affected = [j for j in system.affected(settings) if j in rows]
    moved = affected if settings else list(system.graph)
    causes = {cause for effect in moved for cause in system.graph.predecessors(effect)}
    found = [_outside(system, j, moved, j in settings, rows[j]) for j in [*settings, *sorted(causes - settings.keys())]]
    found += [_at_limit(system, j, rows[j]) for j in affected]
    return [doubt for doubt in [*found, _infirm(system, settings), _over_time(system, settings, affected)] if doubt]


def _at_limit(system: System, column: int, values: Array) -> str | None:
    own = system.mechanisms[column]
    for limit in () if own.is_stepped else own.limits:
        if (share := np.mean(values == limit)) > np.mean(own.values == limit) + STRAYED:
            name, value = system.stream.variables[column], value_of(system.stream, column, limit)
            return f"{name} is stopped at {value} in {share:.0%} of the rows, since its data never pass that"
    return None


def _over_time(system: System, settings: Settings, affected: list[int]) -> str | None:
    delayed = [system.mechanisms[j] for j in affected if system.mechanisms[j].delays]
    edges = [(own, cause) for own in delayed for cause in {*settings, *affected}.intersection(own.parents)]
    timings = [(own, cause, sizes_of(system.stream, own).of(cause).timing) for own, cause in edges]
    if stocks := {own.column for own, _, timing in timings if timing == "builds up"}:
        names = names_of(system.stream, sorted(stocks))
        return f"{names} would not settle, but move by as much again in each further row"
    if system.is_restless:
        return "the feedback does not settle, so this is a guess"
    if any(timing == "settled" or cause in own.delays for own, cause, timing in timings):
        return "the effects take time: these are the values once they have settled"
    return None


def _outside(system: System, column: int, moved: list[int], is_set: bool, values: Array) -> str | None:
    """A mechanism may rest on a few of the episodes, so it has data of its own."""
    stream, panel = system.stream, system.mechanisms[column].panel
    name = stream.variables[column]
    effects = [system.mechanisms[j] for j in system.graph.successors(column) if j in moved]
    seen_by = {"": panel.rows[panel.observed[:, column], column]} if is_set else {}
    seen_by |= {f"for {stream.variables[own.column]} ": own.causes[:, own.parents.index(column)] for own in effects}
    for whose, seen in seen_by.items():
        is_outside = unseen(values, seen, bool(panel.categories[column]))
        if is_outside.mean() <= (0 if is_set else STRAYED):
            continue
        data = f"the data {whose}({_extent(system, column, seen)})"
        if np.ptp(values) == 0:
            return f"{name} = {value_of(stream, column, values[0])} lies outside {data}, so this is a guess"
        return f"{name} lies outside {data} in {is_outside.mean():.0%} of the rows, so this is a guess"
    return None


def _extent(system: System, column: int, seen: Array) -> str:
    if not len(seen):
        return "there are none"
    if system.mechanisms[column].levels:
        return listed([value_of(system.stream, column, code) for code in np.unique(seen)])
    return " to ".join(value_of(system.stream, column, end) for end in (seen.min(), seen.max()))


def _infirm(system: System, settings: Settings) -> str | None:
    """An edge into a variable that moves counts too: turned round, it would move its cause."""
    findings, names, moved = system.stream.findings, system.stream.variables, {*settings, *system.affected(settings)}
    bearing = [edge for edge in system.graph.in_edges(moved) if not {*edge} <= settings.keys()]
    if not bearing:
        return None
    directions = findings.all_directions() if system.context is None else findings.directions(system.context)
    toss_ups = [edge for edge in sorted(bearing) if edge in directions and not directions[edge].is_firm]
    infirm = [f"{names[cause]} -- {names[effect]}" for cause, effect in toss_ups]
    if not infirm:
        return None
    others = [f"{len(infirm) - NAMED_EDGES} more"] if len(infirm) > NAMED_EDGES else []
    which = "an edge that is" if len(infirm) == 1 else "edges that are"
    return f"the answer rests on {which} not firm: {listed(infirm[:NAMED_EDGES] + others)}"


def _drawn_seed(seed: Seed) -> int:
    try:
        return int(np.random.default_rng(seed).integers(2**63))
    except (TypeError, ValueError):
        raise InputError(f"seed: expected a whole number of at least 0, or a Generator, got {seed!r}") from None


def _in_users_terms(stream: Stream, name: Hashable, values: Array) -> Array | pd.Categorical:
    if not (levels := stream.columns.levels.get(name)):
        return values
    return pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), pd.Index(levels))
