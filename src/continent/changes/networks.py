"""Each context's network. A mechanism is fitted once, to the rows of all the episodes that share it."""

from functools import cached_property

import numpy as np

from continent.changes.family import Family
from continent.changes.survey import Survey
from continent.core.network import Mechanism, Network, Parents
from continent.core.panel import Panel
from continent.search.pruning import prune
from continent.splines import Splines
from continent.splines.panel_search import joint_code
from continent.splines.standardised import Standardised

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
        edges = {label: Network(mechanisms, 0.0).edges for label, mechanisms in own.items()}
        rows = {edge: sum(sizes[k] for k in own if edge in edges[k]) for label in own for edge in edges[label]}
        total = sum(family.bits(node, parents) for node, parents in family.findings.graph.items())
        for label, mechanisms in own.items():
            savings = {edge: float(family.saving(*edge) * sizes[label] / rows[edge]) for edge in edges[label]}
            networks[label] = Network(mechanisms, float(total * sizes[label] / sizes.sum()), savings)
    return [networks[label] for label in range(len(networks))]


def _mechanisms(family: Family) -> Mechanisms:
    fitted = {}
    for column, numbers in enumerate(family.findings.changes.T):
        parents = family.findings.graph.get(column, frozenset())
        panels = [family.whole.among(np.flatnonzero(numbers == own).tolist()) for own in range(numbers.max() + 1)]
        groups = [_Group(panel, column, parents, family.learner) for panel in panels]
        required = family.learner.constraints.required(column)
        for number, group in enumerate(groups):
            cut = {cause for cause in parents - required if len(groups) > 1 and _is_cut(cause, group, groups)}
            fitted[column, number] = group.mechanism(parents - cut)
    return fitted


def _is_cut(cause: int, group: "_Group", groups: list["_Group"]) -> bool:
    if cause in group.paying:
        return False
    strength = max(other.saving(cause) / other.n for other in groups)
    return FAINT * strength * group.n > group.learner.min_bits


class _Group:
    """One variable in the episodes that share its mechanism."""

    def __init__(self, panel: Panel, column: int, parents: Parents, learner: Splines) -> None:
        self.column, self.learner, self.n = column, learner, len(panel.rows)
        self.value = panel.rows[0, column]
        unused = np.setdiff1d(np.arange(panel.rows.shape[1]), [column, *parents])
        rows = panel.rows.copy()
        rows[:, unused] = 0  # so they get no basis, and the others keep their numbers
        self.form = Standardised(rows)
        self.parents = parents & self.form.place.keys() if panel.varied[:, column].any() else frozenset()
        if column in self.form.place:
            self.code = joint_code(Panel(self.form.table, panel.episode, panel.follows), learner)

    def bits(self, column: int, parents: Parents) -> float:
        return self.code.bits(self.form.place[column], self.form.places(parents))

    @cached_property
    def paying(self) -> Parents:
        return prune(self.column, frozenset(self.parents), self.bits)

    def saving(self, cause: int) -> float:
        if cause not in self.paying:
            return 0.0
        return self.bits(self.column, self.paying - {cause}) - self.bits(self.column, self.paying)

    def mechanism(self, parents: Parents) -> Mechanism:
        if self.column not in self.form.place:
            return Mechanism.constant(self.value)
        fitted = self.code.mechanism(self.form.place[self.column], self.form.places(parents & self.parents))
        return self.form.in_units(self.column, fitted)
