"""Which mechanism holds in which episode, and the reason for each episode's verdict."""

from typing import NamedTuple

import numpy as np

from continent.changes.evidence import Kind
from continent.core.network import Indices
from continent.explain.amounts import described
from continent.explain.answer import Account, Change, ChangeAnswer, Reason
from continent.explain.changes import differences
from continent.stream.stream import Stream


class ChangeMap(NamedTuple):
    numbers: Indices  # by episode and variable; 0 is the usual mechanism
    kinds: dict[tuple[int, int], Kind | Change]  # by variable and number


def change_map(stream: Stream) -> ChangeMap:
    if not stream.settings.is_joint:
        return stream.derived(_between_contexts)
    survey = stream.survey()
    return ChangeMap(survey.changes[stream.model_places()], {**survey.kinds})


def _between_contexts(stream: Stream) -> ChangeMap:
    """For the paper's loop: the largest context has the usual mechanisms, and each other one is compared with it."""
    labels = stream.labels()
    sizes = np.bincount(labels, [episode.rows for episode in stream.episodes])
    usual = int(sizes.argmax())
    found = ChangeMap(np.zeros((len(labels), len(stream.variables)), dtype=np.int64), {})
    for context in sorted(set(labels.tolist()) - {usual}):
        for name, kind in differences(stream, usual, context).items():
            j = stream.variables.index(name)
            number = int(found.numbers[:, j].max()) + 1
            found.numbers[labels == context, j], found.kinds[j, number] = number, kind
    return found


def changes_of(stream: Stream) -> list[ChangeAnswer]:
    numbers, kinds = change_map(stream)
    changes = []
    for (j, number), kind in sorted(kinds.items()):
        own = np.flatnonzero(numbers[:, j] == number).tolist()
        amount, says = described(stream, j, own[0], kind)
        episodes = [stream.episodes[k].name for k in own]
        changes.append(ChangeAnswer(stream.variables[j], number, kind, episodes, amount, says))
    return changes


def reasons(stream: Stream) -> list[Reason | None]:
    """By episode."""
    if not stream.settings.is_joint:
        return [None] * len(stream.episodes)
    return [_reason(stream, place) for place in stream.model_places().tolist()]


def _reason(stream: Stream, model: int) -> Reason:
    survey, names = stream.survey(), stream.variables
    family, place = survey.homes[model]
    findings = survey.families[family].findings
    selected = findings.selected_on[place]
    changed = np.flatnonzero(survey.changes[model]).tolist()
    selected_roots = {j for j in selected if not findings.graph.get(j)}
    return Reason(
        account="network" if family else _account(bool(selected), bool(set(changed) - selected_roots)),
        selected_on=[names[j] for j in selected],
        changed=[names[j] for j in changed],
        selection_bits=round(float(findings.selection_bits[place]), 1),
        change_bits=round(float(findings.change_bits[place]), 1),
        network_bits=round(float(survey.network_bits[model]), 1),
    )


def _account(is_selected: bool, is_changed: bool) -> Account:
    if is_selected:
        return "selection and changes" if is_changed else "selection"
    return "changes" if is_changed else "usual"
