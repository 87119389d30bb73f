"""How far each variable's mean moves in a what-if, with an interval. An absent edge is no evidence that it stays."""

from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from continent.answers.adjustment import Adjustment
from continent.answers.effects import moved_by
from continent.answers.jackknife import Estimate
from continent.answers.settings import Settings
from continent.answers.whatif import System
from continent.core.network import Array
from continent.core.work import on_cores
from continent.data.episodes import MIN_ROWS

MOST_MOVES = 40  # the variables that get an interval; each takes a regression of its own


class Move(NamedTuple):
    column: int
    has_path: bool
    by_level: list[Estimate] | None  # a number has one. None if it was not estimated


def moves(system: System, settings: Settings, before: Array, after: Array) -> list[Move]:
    """Of the variables that a path leads to, and then of those that may come after all that is set.

    Along paths the size is the simulation's, and the interval holds both it and that of a regression on the rows.
    """
    findings, affected = system.stream.findings, system.affected(settings)
    with on_cores(system.stream.jobs):
        usual = int(findings.labels[findings.networks == 0][0])
        graph = findings.causal_graph(usual if system.context is None else system.context)
        earlier = {j for column in settings for j in nx.ancestors(graph, column)}
        others = _most_tied(findings.panel.rows, settings, set(graph) - {*settings, *affected, *earlier})
        found = []
        for k, column in enumerate([*affected, *others]):
            estimates = _estimates(system, graph, settings, column) if k < MOST_MOVES else None
            if estimates and column in affected:
                sizes = _means(after[:, column], len(estimates)) - _means(before[:, column], len(estimates))
                estimates = [Estimate(size, size, size).spanning(own) for size, own in zip(sizes.tolist(), estimates)]
            found.append(Move(column, column in affected, estimates))
    return found


def _most_tied(rows: Array, settings: Settings, columns: set[int]) -> list[int]:
    table = pd.DataFrame(rows)
    varying = [j for j in sorted(columns) if table[j].nunique() > 1]
    with np.errstate(divide="ignore", invalid="ignore"):
        ties = pd.concat([table[varying].corrwith(table[j]).abs() for j in settings], axis=1).max(axis=1)
    return ties.sort_values(ascending=False, kind="stable").index.tolist()


def _estimates(system: System, graph: nx.DiGraph, settings: Settings, outcome: int) -> list[Estimate] | None:
    """From the episodes that have the system's mechanisms for the outcome, and for all on the way to it."""
    on_the_way = {outcome, *(nx.ancestors(graph, outcome) & {*system.affected(settings)})}
    parts = set.intersection(*({*system.mechanisms[j].episodes} for j in on_the_way))
    parts = parts or {*system.mechanisms[outcome].episodes}
    regression = Adjustment(system.stream, graph, list(settings), outcome, sorted(parts)).regression()
    if len(regression.values) < MIN_ROWS or settings.keys().isdisjoint(regression.parents):
        return None
    estimates = [moved_by(regression, settings, level) for level in range(regression.levels or 1)]
    return estimates if np.isfinite(estimates).all() else None


def _means(values: Array, levels: int) -> Array:
    return np.array([np.mean(values == code) for code in range(levels)] if levels > 1 else [values.mean()])
