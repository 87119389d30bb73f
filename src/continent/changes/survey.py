"""All that is found out about a stream's episodes: their families, the change map, and the contexts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from continent.changes.evidence import Evidence, Kind, Yardstick
from continent.changes.families import families
from continent.changes.family import Family, Findings
from continent.core.network import Array, Indices, Mask, Parents
from continent.core.panel import Panel
from continent.core.work import each
from continent.search.greedy import Graph
from continent.splines import Splines
from continent.splines.filling import standardised
from continent.splines.panel_search import joint_code

ByFamily = dict[tuple[int, ...], Findings]  # by its episodes


@dataclass(frozen=True)
class Found:
    """The costly part of a survey, which a saved model keeps. The family with the most rows comes first."""

    members: list[list[int]]  # by family: its episodes
    findings: list[Findings]  # by family
    network_bits: Array  # by episode: what its family's graph saves over the first family's


class Survey:
    """Episodes are counted by their places in the panel."""

    def __init__(self, panel: Panel, learner: Splines, sensitivity: float, known: "Found | ByFamily | Survey") -> None:
        """`known` may be what was found in this very panel, or for some of its families.

        Or it is a survey of the panel's first episodes, whose graphs stand.
        """
        self.panel, self.learner, self.sensitivity = panel, learner, sensitivity
        hints: Sequence[Findings | Graph | None]
        if isinstance(known, Found):
            self.members, self.network_bits, hints = known.members, known.network_bits, known.findings
        else:
            self.members, self.network_bits = families(panel, learner.min_bits)
            look_up = known._graph_for if isinstance(known, Survey) else known.get
            hints = [look_up(tuple(own)) for own in self.members]
        self.families = each("Learning networks", self._family, list(zip(self.members, hints)))

    def _family(self, given: tuple[list[int], Findings | Graph | None]) -> Family:
        episodes, known = given
        return Family(self.panel.among(episodes), self.learner, self.sensitivity, known)

    @property
    def found(self) -> Found:
        return Found(self.members, [family.findings for family in self.families], self.network_bits)

    @cached_property
    def homes(self) -> list[tuple[int, int]]:
        """By episode: its family, and its place among that family's episodes."""
        homes = {episode: (k, place) for k, own in enumerate(self.members) for place, episode in enumerate(own)}
        return [homes[episode] for episode in range(len(homes))]

    def family_of(self, episode: int) -> Family:
        return self.families[self.homes[episode][0]]

    @cached_property
    def labels(self) -> Indices:
        """By episode: its context. Episodes share one if they share a family, and every mechanism but the roots'."""
        numbers: dict[tuple[int, bytes], int] = {}
        labels = []
        for k, place in self.homes:
            findings = self.families[k].findings
            effects = [node for node, parents in findings.graph.items() if parents]
            key = k, findings.changes[place, effects].tobytes()
            labels.append(numbers.setdefault(key, len(numbers)))
        return np.array(labels)

    @cached_property
    def changes(self) -> Indices:
        """By episode and column: which mechanism holds there. 0 is the first family's usual one."""
        return self._change_map[0]

    @cached_property
    def kinds(self) -> dict[tuple[int, int], Kind]:
        """By column and number of a mechanism: how it differs from the usual one."""
        return self._change_map[1]

    @cached_property
    def _change_map(self) -> tuple[Indices, dict[tuple[int, int], Kind]]:
        changes = np.zeros(self.panel.varied.shape, dtype=np.int64)
        kinds: dict[tuple[int, int], Kind] = {}
        for k, own in enumerate(self.members):
            findings = self.families[k].findings
            for column in range(self.panel.rows.shape[1]):
                apart = self._against_first_family(k, column) if k else None
                for number in np.unique(findings.changes[:, column]).tolist():
                    if kind := apart or findings.kinds.get((column, number)):
                        overall = int(changes[:, column].max()) + 1
                        changes[np.array(own)[findings.changes[:, column] == number], column] = overall
                        kinds[column, overall] = kind
        return changes, kinds

    def _against_first_family(self, k: int, column: int) -> Kind | None:
        """How the usual mechanism of another family differs, if it does."""
        findings = [self.families[own].findings for own in (0, k)]
        first, second = (own.graph.get(column, frozenset()) for own in findings)
        if first != second:
            return "parents"
        usual = [np.array(self.members[f])[own.changes[:, column] == 0] for f, own in zip((0, k), findings)]
        both = np.sort(np.concatenate(usual))
        return self._difference(self.panel.among(both.tolist()), np.isin(both, usual[0]), column, first)

    def _difference(self, panel: Panel, is_first: Mask, column: int, parents: Parents) -> Kind | None:
        if not panel.varied[:, column].any():
            return None
        if not (panel.varied[is_first, column].any() and panel.varied[~is_first, column].any()):
            return "constant"
        form, own = standardised(panel)
        code = joint_code(own, self.learner).with_free(np.ones(own.varied.shape, dtype=bool))
        node, causes = form.place[column], form.places(parents & form.place.keys())
        if not all(code.on(side[own.episode]).can_fit(node, causes) for side in (is_first, ~is_first)):
            return None
        evidence = Evidence(code, node, causes, Yardstick(self.learner.min_effect, self.sensitivity))
        difference = evidence.between(evidence.of_episodes(is_first), evidence.of_episodes(~is_first))
        return difference.kind if difference.bits > 0 else None

    def _graph_for(self, episodes: Sequence[int]) -> Graph | None:
        """That of the family which had most of these episodes."""
        votes = Counter(self.homes[episode][0] for episode in episodes if episode < len(self.homes))
        return self.families[votes.most_common(1)[0][0]].findings.graph if votes else None
