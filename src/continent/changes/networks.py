"""Each context's network. A mechanism is fitted once, to the rows of all the episodes that share it."""

from functools import cached_property, partial

import numpy as np

from continent.changes.family import Family
from continent.changes.survey import Survey
from continent.core.network import Additive, GaussianNoise, Mask, Mechanism, Network, Parents
from continent.core.work import each
from continent.splines.learned import Learned
from continent.splines.weighing import Weighing

# An edge that does not pay in a group of episodes is cut there only if it would have paid even at this share of its
# greatest strength. Otherwise the group may just have too few rows to show it.
FAINT = 0.5

Mechanisms = dict[tuple[int, int], Mechanism]  # by column and number


def context_networks(survey: Survey) -> list[Network]:
    """An edge's saving over its whole family is shared out, by their rows, among the contexts that have it."""
    networks: dict[int, Network] = {}
    for members, family in zip(survey.members, survey.families):
        fitted, labels, changes = _mechanisms(family), survey.labels[members], family.findings.changes
        sizes = np.bincount(labels, family.whole.sizes)
        own = {}
        for label in np.unique(labels).tolist():
            commonest = [np.bincount(numbers).argmax() for numbers in changes[labels == label].T]
            own[label] = tuple(fitted[column, number] for column, number in enumerate(commonest))
        edges = {label: dict.fromkeys(Network(mechanisms, 0.0).edges) for label, mechanisms in own.items()}
        rows = {edge: sum(sizes[k] for k in own if edge in edges[k]) for edge in set().union(*edges.values())}
        saving = {edge: family.saving(*edge) for edge in rows}
        total = sum(family.bits(node, parents) for node, parents in family.findings.graph.items())
        for label, mechanisms in own.items():
            savings = {edge: float(saving[edge] * sizes[label] / rows[edge]) for edge in edges[label]}
            networks[label] = Network(mechanisms, float(total * sizes[label] / sizes.sum()), savings)
    return [networks[label] for label in range(len(networks))]


def _mechanisms(family: Family) -> Mechanisms:
    by_column = each("Fitting the groups", partial(_of_column, family), range(family.whole.rows.shape[1]))
    return {(column, number): own for column, fitted in enumerate(by_column) for number, own in enumerate(fitted)}


def _of_column(family: Family, column: int) -> list[Mechanism]:
    numbers = family.findings.changes[:, column]
    groups = [_Group(family, column, numbers == own) for own in range(numbers.max() + 1)]
    fitted = []
    for group in groups:
        cut = {cause for cause in group.optional if len(groups) > 1 and _is_cut(cause, group, groups)}
        fitted.append(group.mechanism(group.parents - cut))
    return fitted


def _is_cut(cause: int, group: "_Group", groups: list["_Group"]) -> bool:
    if group.savings[cause] > 0:
        return False
    strength = max(other.savings.get(cause, 0) / other.n for other in groups)
    return FAINT * strength * group.n > group.family.learner.min_bits


class _Group:
    """One variable in the episodes that share its mechanism. Parents are places in the standardised panel."""

    def __init__(self, family: Family, column: int, episodes: Mask) -> None:
        self.family, self.column = family, column
        self.rows = episodes[family.whole.episode]
        self.n = max(int(self.rows.sum()), 1)
        self.node = family.form.place.get(column, -1)
        self.parents: Parents = frozenset()
        self.varies = False
        if column in family.form.place:
            self.code = family.code.with_free(np.zeros_like(family.code.free)).on(self.rows)
            self.varies = self.code.can_fit(self.node, frozenset())
            if self.code.can_fit(self.node, family.graph[self.node]):
                self.parents = family.graph[self.node]
        self.optional = self.parents - family.known.required(self.node)

    @cached_property
    def savings(self) -> dict[int, float]:
        """By parent, beside those that pay here; 0 for one that does not."""
        weighing = Weighing(self.code, min_effect=0) if self.parents else None
        paying = weighing.pruned(self.node, self.parents, frozenset()) if weighing else frozenset()
        return {j: weighing.saving(self.node, paying, j) if weighing and j in paying else 0.0 for j in self.parents}

    def mechanism(self, parents: Parents) -> Mechanism:
        if self.varies:
            plain, law = self.code.laws(self.node, parents)
            return Learned.of(self.family.form, self.column, plain, law, self.family.panel.categories)
        values = self.family.whole.rows[self.rows & self.family.whole.observed[:, self.column], self.column]
        if len(values) and np.ptp(values):  # each episode sets it
            return Mechanism(Additive(float(values.mean()), {}), GaussianNoise(float(values.std())))
        return Mechanism.constant(values[0] if len(values) else np.nan)
