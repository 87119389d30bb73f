"""What a model says of an episode that it has not seen: whether it fits a context, and if not, what broke."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

import networkx as nx
import numpy as np

from continent.answers.mechanisms import FittedMechanism, Mechanisms, unseen
from continent.answers.surprise import CHANCE_BITS, EXACT, Reference, Surprise
from continent.core.findings import Verdict
from continent.core.network import Array, Indices
from continent.core.work import watched
from continent.data.episodes import MIN_ROWS, Read
from continent.data.panel import Panel
from continent.data.sample import Sample
from continent.model.constants import LEAST_SURE, MISFIT
from continent.stream.stream import Stream

FAR = 0.5  # of the known range: a value further out is no mere shift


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
        self._is_in_order = known.panel.order in ("clock", "told") or not (
            known.panel.order == "none" or new.timeline.stamps.sorting.any()
        )

    @cached_property
    def alone(self) -> Surprise:
        """Whatever its causes do."""
        return self._surprise(np.ones(len(self.values), dtype=bool), True)

    @cached_property
    def given_parents(self) -> Surprise:
        """By the rows whose parents are inside the known ranges; if those are the fewer, by all that have them."""
        if not self.known.parents:
            return self.alone
        is_complete = ~np.isnan(self.causes).any(axis=1)
        is_tried = is_complete & ~self.known.is_outside(self.causes).any(axis=1)
        if not is_complete.any():
            return self.alone._replace(excess=0.0, whole=0.0)
        return self._surprise(is_tried if 2 * is_tried.sum() > is_complete.sum() else is_complete, False)

    def _surprise(self, counted: np.ndarray, alone: bool) -> Surprise:
        if not counted.any() or not len(self.known.values):
            return Surprise()
        found = self._reference(self.known, alone).surprise(
            self.values[counted], self.causes[counted], self._is_in_order
        )
        places = np.flatnonzero(counted)[found.stretch]
        return found._replace(stretch=slice(places[0], places[-1] + 1), whole=found.whole / counted.mean())

    @cached_property
    def is_unseen(self) -> bool:
        """Are most of its values unlike any in the model, or are several very much so?"""
        is_far = self.is_new
        if not self.known.levels and is_far.any() and len(self.seen):
            is_far = np.abs(self.values - self.values.clip(self.seen.min(), self.seen.max())) > FAR * np.ptp(self.seen)
        return bool(2 * self.is_new.sum() > len(self.values) or is_far.sum() > 1)

    @cached_property
    def blame(self) -> float:
        """In bits: the geometric mean of how badly its mechanism does, and of how far it has moved itself.

        Either alone misleads. Under a wrong edge, a variable that stayed put looks broken; and what only follows the
        origin may move further than it.
        """
        given = self.given_parents.bits**2 / (self.given_parents.bits + CHANCE_BITS)  # a few bits may be chance
        if self.known.levels or not given:
            return float(np.sqrt(given * min(given, self.alone.bits + CHANCE_BITS)))
        values, known = self.values[self.given_parents.stretch], self.known.values
        unit = np.abs(np.append(values, known)).max() or 1.0
        spread = np.hypot(np.std(known / unit), EXACT * np.mean(known / unit)) or EXACT
        moved = np.sum(((values - known.mean()) / unit / spread) ** 2) / np.log(4)
        return float(np.sqrt(given * moved))


class Judged(NamedTuple):
    verdict: Verdict
    nearest: int
    differs: list[int]
    shifted: list[int]  # the roots that moved, and what the rows may have been selected on
    bits: Array  # by context
    examined: list[Examined]  # by variable, against the nearest context


def as_panel(stream: Stream, episode: Read) -> Panel:
    return Panel.of([Sample.in_runs(episode.rows, 0, episode.stamps)], series=True)


def judged(stream: Stream, episode: Read, sensitivity: float) -> Judged:
    findings, new, d = stream.findings, as_panel(stream, episode), len(stream.variables)
    mechanisms, bits = stream.derived(Mechanisms), findings.code_lengths(new)
    examine = cache(lambda known: Examined(known, new, stream.derived(_references)))

    def against(context: int) -> Judged:
        examined = [examine(mechanisms.of(j, context)) for j in range(d)]
        differs, shifted = _differences(examined, sensitivity)
        is_sure = len(new.rows) - max(own.is_new.sum() for own in examined) >= LEAST_SURE
        return Judged(
            "differs" if differs else "fits" if is_sure else "too few rows", context, differs, shifted, bits, examined
        )

    if not stream.settings.is_joint:
        by_test = findings.judged(new.rows, bits) if len(new.rows) >= MIN_ROWS else None
        verdict, nearest = by_test or ("too few rows", int(bits.argmin()))
        return against(nearest)._replace(verdict=verdict, differs=[], shifted=[])
    best = None
    for context in np.argsort(bits, kind="stable").tolist():
        found = against(context)
        best = found if best is None or len(found.differs) < len(best.differs) else best
        if not best.differs:
            break
    assert best
    return best


def _differences(examined: list[Examined], sensitivity: float) -> tuple[list[int], list[int]]:
    """A root may move, and selection distorts a variable and its ancestors. But neither explains values never seen.

    Rows count as selected on a variable if its own move is worth as many bits as the departures that it would explain.
    """
    steps = watched(examined, "Judging the variables", len(examined))
    strays = {own.column for own in steps if sensitivity * own.given_parents.excess > 1}
    graph = nx.empty_graph(len(examined), nx.DiGraph)
    graph.add_edges_from((parent, own.column) for own in examined for parent in own.known.parents)
    broken = {j for j in strays if examined[j].known.parents}

    leads = {}
    for j in strays.union(*(nx.descendants(graph, j) for j in strays)):
        own, lineage = examined[j], {j, *nx.ancestors(graph, j)}
        explained = sum(examined[k].given_parents.whole for k in lineage & strays)
        if sensitivity * own.alone.excess > 1 and not own.is_unseen and (1 + MISFIT) * own.alone.whole > explained:
            leads[j] = own.alone.whole
    selected = [max(leads, key=leads.__getitem__)] if leads else []
    distorted = {earlier for j in selected for earlier in (j, *nx.ancestors(graph, j))}
    differs = (broken - distorted) | {j for j in strays if examined[j].is_unseen}
    return sorted(differs), sorted((strays - distorted - differs) | {*selected})


def _references(stream: Stream) -> Callable[[FittedMechanism, bool], Reference]:
    return cache(Reference)
