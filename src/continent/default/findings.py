"""All that the default finds in the rows that it has kept. Each part of it is worked out when it is first asked for."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain

import networkx as nx
import numpy as np
import pandas as pd

from continent.core.findings import (
    Break,
    Change,
    Delays,
    Edge,
    Evidence,
    Findings,
    Firmness,
    kind_of_change,
)
from continent.core.knowledge import Constraints
from continent.core.network import Array, Conditional, Indices, Mask, shared_precision, varies
from continent.core.work import watched
from continent.data.panel import Panel
from continent.data.sample import Part, Sample
from continent.default.network import Arranged, Found, Network
from continent.model.changes import Changes
from continent.model.constants import Splines
from continent.model.mechanisms import code_length, fit_mechanism
from continent.search.networks import find_networks


@dataclass(frozen=True)
class Options:
    settings: Splines
    known: Constraints
    categories: list[int]
    sensitivity: float
    lags: int | None
    series: bool | None
    targets: Mapping[int, Sequence[int]] = field(default_factory=dict)  # by episode


@dataclass(frozen=True)
class Searched:
    networks: list[Found]  # the one with most rows first
    network_bits: Array  # by part


class JointFindings(Findings):
    def __init__(
        self, kept: Sequence[Part], samples: list[Sample], options: Options, searched: Searched | None
    ) -> None:
        """By part: all its rows, and those of them that are searched."""
        self.kept, self.samples, self.options = kept, samples, options
        self._panel = Panel.of(samples, options.categories, options.series)
        self.d = self.panel.rows.shape[1]
        self._targets = self._targeted_rows()
        if searched:
            self._networks = [self._network(own.parts, own) for own in searched.networks]
            self._network_bits = searched.network_bits
        else:
            self._networks, self._network_bits = self._search()
        self._acting, self._mechanism = cache(self._acting_parents), cache(self._fitted)

    @property
    def searched(self) -> Searched:
        return Searched([own.found for own in self._networks], self._network_bits)

    @property
    def usual_network(self) -> Network:
        return self._networks[0]

    def _targeted_rows(self) -> dict[int, Mask]:
        assert self.panel.timeline
        episodes, targets = self.panel.timeline.episodes, self.options.targets
        targeted = {*chain(*targets.values())}
        return {j: np.isin(episodes, [k for k, own in targets.items() if j in own]) for j in targeted}

    def _network(self, parts: Sequence[int], found: Found | None = None) -> Network:
        arranged = Arranged(self.panel, parts, self.options.settings, self._targets)
        return Network(arranged, self.options.known, self.options.lags, found)

    def _search(self) -> tuple[list[Network], Array]:
        whole = Arranged(self.panel, range(len(self.samples)), self.options.settings, self._targets)
        members, bits = [whole.parts], np.zeros(len(self.samples))
        if whole.columns:
            members, bits[whole.parts] = find_networks(whole.score.table, self.options.settings)
        if len(members) == 1:
            return [Network(whole, self.options.known, self.options.lags)], bits
        return [self._network(sorted(whole.parts[k] for k in own)) for own in members], bits

    @property
    def panel(self) -> Panel:
        return self._panel

    @cached_property
    def all_rows(self) -> Panel:
        kept = [part.sample for part in self.kept]
        is_all = sum(len(own.rows) for own in kept) == len(self.panel.rows)
        return self.panel if is_all else Panel.of(kept, self.options.categories, self.options.series)

    @cached_property
    def parts(self) -> Indices:
        places = np.empty(sum(len(part.episodes) for part in self.kept), dtype=np.int64)
        for k, part in enumerate(self.kept):
            places[list(part.episodes)] = k
        return places

    @cached_property
    def networks(self) -> Indices:
        places = np.empty(len(self.samples), dtype=np.int64)
        for k, own in enumerate(self._networks):
            places[own.parts] = k
        return places

    @cached_property
    def _changes(self) -> list[Changes]:
        typical = (own for _, own in self._stretches)
        return [network.changes(self.options.sensitivity, own) for network, own in zip(self._networks, typical)]

    def marks(self) -> dict[int, Hashable]:
        """By part. They are equal where parts share every mechanism, and what they were selected on."""
        marks: dict[int, Hashable] = {}
        for k, network in enumerate(self._networks):
            found = network.changes(self.options.sensitivity, {})
            for part, groups, selected_on in zip(network.parts, found.groups, found.selected_on):
                marks[part] = k, groups.tobytes(), selected_on
        return marks

    @cached_property
    def _stretches(self) -> list[tuple[list[Break], dict[int, Mask]]]:
        """The rows of several units are no one series."""
        assert self.panel.timeline
        episodes, _, stamps = self.panel.timeline
        has_several = episodes[1:][(np.diff(stamps.units) != 0) & (np.diff(episodes) == 0)]
        return [own.stretches(np.where(np.isin(episodes, has_several), -1, episodes)) for own in self._networks]

    def typical(self, variable: int) -> Mask | None:
        if all(own.variable != variable for own in self.breaks):
            return None
        keep = np.ones(len(self.panel.rows), dtype=bool)
        for network, (_, typical) in zip(self._networks, self._stretches):
            if (node := network.places.get(variable)) in typical:
                keep[network.score.table.panel.origins] = typical[node]
        return keep

    @cached_property
    def breaks(self) -> list[Break]:
        return [found for own, _ in self._stretches for found in own]

    @cached_property
    def changes(self) -> Indices:
        """The mechanisms are numbered as they first appear. Another network shares none with the usual one."""
        groups = np.zeros((len(self.samples), self.d), dtype=np.int64)
        for k, (own, changes) in enumerate(zip(self._networks, self._changes)):
            groups[own.parts] = changes.groups + k * (len(self.samples) + 1)
        groups *= varies(self.panel.rows)
        return np.column_stack([pd.factorize(np.append(0, own))[0][1:] for own in groups.T])

    @cached_property
    def labels(self) -> Indices:
        """A context is the parts that share a network, and every mechanism but the roots'."""
        marks = [self.changes[part, self._effects(self.networks[part])].tobytes() for part in range(len(self.samples))]
        return pd.MultiIndex.from_arrays([self.networks, marks]).factorize()[0]

    def _effects(self, network: int) -> list[int]:
        return [variable for variable, parents in self._networks[network].parents.items() if parents]

    def sharing(self, variable: int, part: int) -> tuple[int, ...]:
        numbers = self.changes[:, variable]
        return tuple(np.flatnonzero((numbers == numbers[part]) & (self.networks == self.networks[part])).tolist())

    def parents(self, variable: int, part: int) -> tuple[int, ...]:
        return self._acting(int(self.networks[part]), variable).get(self.changes[part, variable], ())

    def _acting_parents(self, network: int, variable: int) -> dict[int, tuple[int, ...]]:
        """By the number of the mechanism."""
        own = self._networks[network]
        if not own.parents.get(variable):
            return {}
        examples = dict(zip(self.changes[own.parts, variable], own.parts))
        return dict(zip(examples, own.acting(variable, [self.sharing(variable, part) for part in examples.values()])))

    def mechanism(self, variable: int, part: int) -> Conditional:
        return self._mechanism(variable, self.sharing(variable, part))

    def _fitted(self, variable: int, parts: tuple[int, ...]) -> Conditional:
        parents, delays = self.parents(variable, parts[0]), self.delays(variable, parts[0])
        searched = self._networks[self.networks[parts[0]]].mechanism(variable, parts, parents)
        return searched or fit_mechanism(self.panel, parts, variable, parents, delays, self.options.settings)

    def delays(self, variable: int, part: int) -> Delays:
        acting = {variable, *self.parents(variable, part)}
        found = self._networks[self.networks[part]].delays.get(variable, {})
        return {cause: lags for cause, lags in found.items() if cause in acting}

    def lags(self, edge: Edge, context: int | None) -> tuple[int, ...]:
        networks = self._networks if context is None else [self._networks[self.networks[self._members(context)[0]]]]
        lags = (own.delays.get(edge[1], {}).get(edge[0], (0,)) for own in networks if edge in own.edges)
        return tuple(sorted({*chain(*lags)}))

    def sample(self, context: int) -> Sample:
        return Sample.pooled([self.samples[part] for part in self._members(context)])

    def _members(self, context: int) -> Indices:
        return np.flatnonzero(self.labels == self.contexts[context])

    def edges(self, context: int | None) -> dict[Edge, float]:
        """A context has the share of an edge's bits that it has of the rows in which the edge acts."""
        if context is None:
            whole: dict[Edge, float] = {}
            for one in self._networks:
                whole |= {edge: whole.get(edge, 0.0) + bits for edge, bits in one.edges.items()}
            return whole
        own = self._members(context)
        network, rows = int(self.networks[own[0]]), self.panel.sizes[own].sum()
        acting = [edge for edge in self._networks[network].edges if edge[0] in self.parents(edge[1], own[0])]
        return {edge: self._bits_by_row[network][edge] * rows for edge in acting}

    @cached_property
    def _bits_by_row(self) -> list[dict[Edge, float]]:
        def rows(network: int, cause: int, effect: int) -> int:
            numbers = [number for number, parents in self._acting(network, effect).items() if cause in parents]
            return self.panel.sizes[np.isin(self.changes[:, effect], numbers)].sum()

        return [
            {edge: bits / max(rows(k, *edge), 1) for edge, bits in own.edges.items()}
            for k, own in enumerate(self._networks)
        ]

    def directions(self, context: int) -> dict[Edge, Firmness]:
        """All of a network's episodes have a say in each direction, so its contexts agree."""
        found = self._networks[self.networks[self._members(context)[0]]].directions
        return {edge: found[edge] for edge in self.edges(context)}

    def probabilities(self) -> Array:
        """Where there are several networks: the highest that any gives."""
        return np.max([own.probabilities() for own in self._networks], axis=0)

    def causal_graph(self) -> nx.DiGraph:
        return self.usual_network.causal_graph

    def selected_on(self, context: int) -> int | None:
        """The variable that most of the context's episodes were selected on, or else the root that moves most often."""
        own = self._members(context)
        votes = Counter(selected[0] for part in own if len(selected := self.evidence(part).selected_on) == 1)
        votes = votes or +Counter({j: len(set(numbers)) - 1 for j, numbers in enumerate(self.changes[own].T)})
        return votes.most_common(1)[0][0] if votes and len(own) > 1 else None

    def differences(self, first: int, second: int) -> dict[int, Change]:
        """The variables of which no mechanism holds in both contexts."""
        a, b = self._members(first), self._members(second)
        changed: dict[int, Change] = {}
        for j, numbers in enumerate(self.changes.T):
            if set(numbers[a]).isdisjoint(numbers[b]):
                is_held = not (self.panel.varied[a, j].any() and self.panel.varied[b, j].any())
                changed[j] = "constant" if is_held else kind_of_change(self.parents(j, a[0]), self.parents(j, b[0]))
        return changed

    def kind(self, variable: int, part: int) -> Change | None:
        if self.networks[part]:
            return "parents"
        return None if self.panel.varied[list(self.sharing(variable, part)), variable].any() else "constant"

    def evidence(self, part: int) -> Evidence:
        network = self.networks[part]
        own, place = self._changes[network], self._networks[network].parts.index(part)
        bits = own.selection_bits[place], own.change_bits[place], self._network_bits[part]
        return Evidence(own.selected_on[place], *map(float, bits))

    def code_lengths(self, new: Panel) -> Array:
        """A root may move inside a context, so it takes whichever of the context's mechanisms suits it best."""
        steps = np.diff(np.sort(self.panel.rows, axis=0), axis=0)
        resolution = np.nan_to_num(np.fmin.reduce(np.where(steps > 0, steps, np.nan)))
        precision = np.maximum(shared_precision(new.rows, self.panel.rows), resolution)

        @cache
        def bits(variable: int, parts: tuple[int, ...]) -> float:
            mechanism = self._mechanism(variable, parts)
            causes = new.aligned(mechanism.parents, self.delays(variable, parts[0]))
            return code_length(mechanism, new.rows[:, variable], causes, precision[variable])

        def of_variable(j: int) -> list[float]:
            examples = [dict(zip(self.changes[parts, j], parts)).values() for parts in members]
            return [min(bits(j, self.sharing(j, part)) for part in own) for own in examples]

        members = [self._members(context) for context in self.contexts]
        return np.sum([of_variable(j) for j in watched(range(self.d), "Fitting mechanisms", self.d)], axis=0)
