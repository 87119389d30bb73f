"""Which episodes share a variable's mechanism. Those with the same departure pay for it once, and are a group."""

from functools import reduce

import numpy as np

from continent.changes.evidence import Evidence, Moments
from continent.changes.nearest import NEAREST, disjoint, near_pairs, nearest
from continent.core.network import Indices, Mask
from continent.core.panel import Panel
from continent.splines.joint import LEAST_ROWS

Group = list[int]

COMMON = 0.05  # a value that this share of the other rows take is no sign of an intervention


def groups_of(evidence: Evidence, bound: Mask) -> Indices:
    """By episode: the number of its group, where 0 is the usual one. The `bound` episodes are known to agree."""
    panel, node = evidence.whole, evidence.node
    together = np.flatnonzero(evidence.present & bound).tolist()
    units = [[episode] for episode in np.flatnonzero(evidence.present & ~bound).tolist()]
    # A few selected episodes are a biased sample even together, so they cannot begin a group.
    is_fair = 2 * evidence.sizes[together].sum() >= evidence.sizes.sum()
    clusters = _Clusters(evidence, [together, *units] if together and (is_fair or not units) else units)
    if together and units and not is_fair:
        clusters.join_nearest(together)
    numbers = np.zeros(len(bound), dtype=np.int64)
    for number, group in enumerate([*clusters.usual_first(), *_held(panel, node)]):
        numbers[group] = number
    return numbers


def _held(panel: Panel, node: int) -> list[Group]:
    """The episodes that hold the variable at an unusual value, by that value: hard interventions."""
    column, varied = panel.rows[:, node], panel.varied[:, node]
    observed = panel.observed[:, node]
    elsewhere = column[observed & varied[panel.episode]]
    groups: dict[float, Group] = {}
    for episode in np.flatnonzero(~varied).tolist():
        own = column[observed & (panel.episode == episode)]
        if len(own) >= LEAST_ROWS and np.mean(elsewhere == own[0]) < COMMON:
            groups.setdefault(own[0], []).append(episode)
    return list(groups.values())


class _Clusters:
    """Each unit joins the group that it differs least from, or begins one if it differs from all."""

    def __init__(self, evidence: Evidence, units: list[Group]) -> None:
        self.evidence, self.units = evidence, units
        self.moments = [reduce(Moments.plus, map(evidence.of_episode, unit)) for unit in units]
        self.members: list[list[int]] = []
        self.totals: list[Moments] = []
        for unit in range(len(units)):
            self._place(unit)
        self._merge()
        for unit in range(len(units)):  # the first ones were placed when little was known
            self._remove(unit)
            self._place(unit)
        self._merge()

    def usual_first(self) -> list[Group]:
        """The usual group is the median one: the nearest to all rows. A group with most of the rows always is."""
        if not self.members:
            return [[]]
        groups = [sorted(episode for unit in own for episode in self.units[unit]) for own in self.members]
        largest = sorted(self.totals, key=lambda total: -total.n)[: 2 * NEAREST]  # they stand for all
        distances = np.array([sum(other.n * self._apart(own, other) for other in largest) for own in self.totals])
        usual = min(zip(distances.round(6), groups))[1]
        return [usual, *sorted(group for group in groups if group is not usual)]

    def _apart(self, first: Moments, second: Moments) -> float:
        """About the size of the difference, in that of the noise."""
        bits = 0.0 if first is second else max(self.evidence.between(first, second).bits, 0)
        return np.sqrt(bits * (1 / first.n + 1 / second.n))

    def join_nearest(self, episodes: Group) -> None:
        own = reduce(Moments.plus, map(self.evidence.of_episode, episodes))
        home = np.argmin([self.evidence.between(own, total).bits for total in self.totals])
        self.members[home].append(len(self.units))
        self.units.append(episodes)

    def _place(self, unit: int) -> None:
        own = self.moments[unit]
        near = nearest(own.look, [total.look for total in self.totals])
        bits, home = min(((self.evidence.between(own, self.totals[k]).bits, k) for k in near), default=(1, 0))
        if bits > 0:
            self.members.append([unit])
            self.totals.append(self.moments[unit])
        else:
            self.members[home].append(unit)
            self.totals[home] = self.totals[home].plus(self.moments[unit])

    def _remove(self, unit: int) -> None:
        home = next(k for k, own in enumerate(self.members) if unit in own)
        self.members[home].remove(unit)
        self.totals[home] = self.totals[home].plus(self.moments[unit], sign=-1)
        if not self.members[home]:
            del self.members[home], self.totals[home]

    def _merge(self) -> None:
        """In rounds. In each, the groups that differ least are joined first, and no group twice."""
        while len(self.totals) > 1:
            pairs = near_pairs([total.look for total in self.totals])
            weighed = sorted((self.evidence.between(self.totals[a], self.totals[b]).bits, a, b) for a, b in pairs)
            joined = disjoint([(a, b) for bits, a, b in weighed if bits <= 0])
            if not joined:
                return
            for kept, gone in joined:
                self.members[kept] += self.members[gone]
                self.totals[kept] = self.totals[kept].plus(self.totals[gone])
            for gone in sorted((gone for _, gone in joined), reverse=True):
                del self.members[gone], self.totals[gone]
