"""Each changed mechanism, the reason for each episode's verdict, and gaps between a context's episodes."""

import math

import numpy as np
import pandas as pd

from continent.answers.amounts import described
from continent.answers.answer import Account, ChangeAnswer, Reason
from continent.core.network import Array
from continent.data.sample import Sample
from continent.stream.stream import Stream

MAX_CUTS = 50  # the places at which a gap is looked for
NEIGHBOURS = 8  # values on each side of a border, whose span says how dense the rows are there
SPARSE = 5  # times the usual span is a gap


def changes_of(stream: Stream) -> list[ChangeAnswer]:
    findings, changes = stream.findings, []
    for j, numbers in enumerate(findings.changes[findings.parts].T):
        for number in range(1, numbers.max() + 1):
            own = np.flatnonzero(numbers == number).tolist()
            kind, amount, says = described(stream, j, int(findings.parts[own[0]]))
            episodes = [stream.episodes[k].name for k in own]
            changes.append(ChangeAnswer(stream.variables[j], number, kind, episodes, amount, says))
    return changes


def reason(stream: Stream, part: int) -> Reason | None:
    findings, names = stream.findings, stream.variables
    if (evidence := findings.evidence(part)) is None:
        return None
    selected, changed = evidence.selected_on, np.flatnonzero(findings.changes[part]).tolist()
    selected_roots = {j for j in selected if not findings.parents(j, part)}
    return Reason(
        account="network" if findings.networks[part] else _account(bool(selected), bool({*changed} - selected_roots)),
        selected_on=[names[j] for j in selected],
        changed=[names[j] for j in changed],
        selection_bits=round(evidence.selection_bits, 1),
        change_bits=round(evidence.change_bits, 1),
        network_bits=round(evidence.network_bits, 1),
    )


def _account(is_selected: bool, is_changed: bool) -> Account:
    if is_selected:
        return "selection and changes" if is_changed else "selection"
    return "changes" if is_changed else "usual"


def has_gap(sample: Sample, variable: int) -> bool:
    """Do the episodes fall into two groups with next to no values of this variable between them?"""
    is_recorded = ~np.isnan(sample.rows[:, variable])
    column, origins = sample.rows[is_recorded, variable], sample.origins[is_recorded]
    ascending = pd.Series(column).groupby(origins).median().sort_values().index
    for cut in range(1, len(ascending), max(math.ceil(len(ascending) / MAX_CUTS), 1)):
        is_lower = np.isin(origins, ascending[:cut])
        lower, upper = column[is_lower], column[~is_lower]
        if min(len(lower), len(upper)) > 1 and not _touching(lower, upper):
            return True
    return False


def _touching(a: Array, b: Array) -> bool:
    """Does one take over from the other while both are still dense, as two slices of one population do?"""
    both = np.concatenate([a, b])
    order = np.argsort(both, kind="stable")
    values, borders = both[order], np.flatnonzero(np.diff(order < len(a)))
    spans = values[np.minimum(borders + NEIGHBOURS, len(both) - 1)] - values[np.maximum(borders - NEIGHBOURS, 0)]
    usual = max(np.median(np.diff(np.sort(side)[:: min(2 * NEIGHBOURS, len(side) - 1)])) for side in (a, b))
    return bool(spans.min() <= SPARSE * usual)
