"""What a model says of an episode that it has not seen: whether it fits a context, and if not, what broke."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import networkx as nx
import numpy as np

from continent.answers.adjustment import descendants
from continent.answers.mechanisms import FittedMechanism, Mechanisms, unseen
from continent.answers.surprise import Reference, Surprise
from continent.core.findings import Verdict
from continent.core.network import Array, Indices, Mask
from continent.core.tuning import TUNING
from continent.core.work import watched
from continent.data.episodes import MIN_ROWS, Read
from continent.data.panel import Panel
from continent.data.sample import Sample
from continent.stream.stream import Stream


class Examined:
    """One variable in the new episode, against one mechanism. Its rows are in the order of the panel."""

    def __init__(
        self, known: FittedMechanism, new: Panel, reference: Callable[[FittedMechanism, bool], Reference]
    ) -> None:
        self.known, self.column, self._reference = known, known.column, reference
        self.places: Indices = np.flatnonzero(new.observed[:, self.column])
        self.values, self.causes = new.rows[self.places, self.column], known.causes_in(new)[self.places]
        self.seen = known.panel.rows[known.panel.observed[:, self.column], self.column]
        self.is_new = unseen(self.values, self.seen, bool(known.levels))
        assert new.timeline
        may_be_in_order = known.panel.order != "none" and not new.timeline.stamps.sorting.any()
        self.is_in_order = known.panel.order in ("clock", "told") or may_be_in_order

    @cached_property
    def alone(self) -> Surprise:
        """Its surprise, whatever its causes do."""
        return self._surprise(np.ones(len(self.values), dtype=bool), True)

    @cached_property
    def given_parents(self) -> Surprise:
        """Its surprise in the rows whose parents are in the known ranges, or in all if those are the fewer."""
        if not self.known.parents:
            return self.alone
        is_complete = np.asarray(~np.isnan(self.causes).any(axis=1))
        is_tried = is_complete & ~self.known.is_outside(self.causes).any(axis=1)
        if not is_complete.any():
            return self.alone._replace(excess=0.0, whole=0.0)
        return self._surprise(is_tried if 2 * is_tried.sum() > is_complete.sum() else is_complete, False)

    def _surprise(self, counted: Mask, alone: bool) -> Surprise:
        if not counted.any() or not len(self.known.values):
            return Surprise()
        reference = self._reference(self.known, alone)
        found = reference.surprise(self.values[counted], self.causes[counted], self.is_in_order)
        places = np.flatnonzero(counted)[found.stretch]
        return found._replace(stretch=slice(places[0], places[-1] + 1), whole=found.whole / counted.mean())

    @cached_property
    def divergence(self) -> float:
        """Of its own distribution from the known one, in bits for each row."""
        return self._reference(self.known, True).divergence(self.values, self.causes)

    @cached_property
    def is_unseen(self) -> bool:
        """Are most of its values unlike any in the model, or are several very much so?"""
        is_far = self.is_new
        if not self.known.levels and is_far.any() and len(self.seen):
            beyond = np.abs(self.values - self.values.clip(self.seen.min(), self.seen.max()))
            is_far = beyond > TUNING.far_shift * np.ptp(self.seen)
        return bool(2 * self.is_new.sum() > len(self.values) or is_far.sum() > 1)

    @cached_property
    def blame(self) -> float:
        """In bits: the geometric mean of how badly its mechanism does, and of how far it has moved itself.

        Either alone misleads. Under a wrong edge, a variable that stayed put looks broken; and what only follows the
        origin may move further than it.
        """
        given = self.given_parents.bits**2 / (self.given_parents.bits + TUNING.chance_bits)  # a few bits may be chance
        if self.known.levels or not given:
            return float(np.sqrt(given * min(given, self.alone.bits + TUNING.chance_bits)))
        values, known = self.values[self.given_parents.stretch], self.known.values
        unit = np.abs(np.append(values, known)).max() or 1.0
        spread = np.hypot(np.std(known / unit), TUNING.least_noise * np.mean(known / unit)) or TUNING.least_noise
        moved = np.sum(((values - known.mean()) / unit / spread) ** 2) / np.log(4)
        return float(np.sqrt(given * moved))


Marginal = Callable[[int], Examined]  # by column: against its values in one context, whatever its causes do


class Judged(NamedTuple):
    verdict: Verdict
    nearest: int
    differs: list[int]
    shifted: list[int]  # the roots that moved, and what the rows may have been selected on
    bits: Array  # by context
    examined: list[Examined]  # by variable, against the nearest context


def as_panel(episode: Read) -> Panel:
    return Panel.of([Sample.in_runs(episode.rows, 0, episode.stamps)], series=True)


def judged(stream: Stream, episode: Read, sensitivity: float) -> Judged:
    findings, new, d = stream.findings, as_panel(episode), len(stream.variables)
    mechanisms, bits = stream.derived(Mechanisms), findings.code_lengths(new)
    examine = cache(lambda known: Examined(known, new, stream.derived(_references)))

    def against(context: int) -> Judged:
        examined = [examine(mechanisms.of(j, context)) for j in range(d)]
        marginals = stream.derived(_marginals)
        differs, shifted = _differences(examined, lambda j: examine(marginals(j, context)), sensitivity)
        is_sure = len(new.rows) - max(own.is_new.sum() for own in examined) >= TUNING.least_sure
        verdict: Verdict = "differs" if differs else "fits" if is_sure else "too few rows"
        return Judged(verdict, context, differs, shifted, bits, examined)

    if not stream.settings.is_joint:
        by_test = findings.judged(new.rows, bits) if len(new.rows) >= MIN_ROWS else None
        verdict, nearest = by_test or ("too few rows", int(bits.argmin()))
        return against(nearest)._replace(verdict=verdict, differs=[], shifted=[])
    tried = []
    for context in np.argsort(bits, kind="stable").tolist():
        tried.append(against(context))
        if not tried[-1].differs:
            break
    return min(tried, key=lambda found: len(found.differs))


def _differences(examined: list[Examined], marginal: Marginal, sensitivity: float) -> tuple[list[int], list[int]]:
    """The variables that differ, and those that only shifted.

    A root may move, and selection distorts a variable and its ancestors. But neither explains values never seen.
    """
    steps = watched(examined, "Judging the variables", len(examined))
    departing = {variable.column for variable in steps if sensitivity * variable.given_parents.excess > 1}
    graph = nx.empty_graph(len(examined), nx.DiGraph)
    graph.add_edges_from((parent, variable.column) for variable in examined for parent in variable.known.parents)

    selected = _selected_on(examined, marginal, graph, departing, sensitivity)
    distorted = selected | descendants(graph.reverse(copy=False), selected)
    broken = {j for j in departing - distorted if examined[j].known.parents}
    differs = broken | {j for j in departing if examined[j].is_unseen}
    return sorted(differs), sorted(selected | (departing - distorted - differs))


def _selected_on(
    examined: list[Examined], marginal: Marginal, graph: nx.DiGraph, departing: set[int], sensitivity: float
) -> set[int]:
    """The variable, if any, whose own move is worth as many bits as the departures that selection would explain.

    Of several, it is the one whose distribution is furthest from the known one: the others only follow it.
    """
    candidates = []
    for j in sorted(departing | descendants(graph, departing)):
        alone, lineage = marginal(j).alone, {j, *nx.ancestors(graph, j)}
        explained = sum(examined[k].given_parents.whole for k in lineage & departing)
        has_moved = sensitivity * alone.excess > 1 and not examined[j].is_unseen
        if has_moved and (1 + TUNING.misfit) * alone.whole > explained:
            candidates.append(j)
    return {max(candidates, key=lambda j: marginal(j).divergence)} if candidates else set()


def _references(stream: Stream) -> Callable[[FittedMechanism, bool], Reference]:
    return cache(Reference)


def _marginals(stream: Stream) -> Callable[[int, int], FittedMechanism]:
    """A variable as a root of one context. Its mechanism may rest on other contexts too, where its causes differ."""

    def marginal(column: int, context: int) -> FittedMechanism:
        mechanism = stream.derived(Mechanisms).of(column, context)
        parts = tuple(np.flatnonzero(stream.findings.labels == context).tolist())
        return replace(mechanism, conditional=None, parts=parts, delays={}) if mechanism.parents else mechanism

    return cache(marginal)
