"""Each changed mechanism against the usual one, the reason for each episode's verdict, and what could go unseen."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from continent.answers.answer import Account, Kind, Reason
from continent.answers.departures import Departure, departures
from continent.answers.groups import are_touching
from continent.answers.mechanisms import FittedMechanism, Mechanisms
from continent.core.findings import Change
from continent.core.tuning import TUNING
from continent.data.sample import Sample
from continent.model.constants import Splines
from continent.stream.stream import Stream

POWER = 0.84  # standard errors above a threshold, from which four cases in five pass it


class Changed(NamedTuple):
    kind: Kind | Change
    own: FittedMechanism
    usual: FittedMechanism
    sides: list[Departure]  # the one that gives its kind comes first. There is none if the two cannot be compared
    beyond: list[int]  # the parents of which most rows have values that the usual episodes lack

    @property
    def means(self) -> list[float]:
        """The usual plain mean and its own, if a number has an offset. Its parents may have moved too."""
        has_offset = any(side.kind == "offset" for side in self.sides) and not self.own.levels
        return [self.usual.values.mean(), self.own.values.mean()] if has_offset else []


def changed(stream: Stream, column: int, part: int) -> Changed:
    findings, mechanisms = stream.findings, stream.derived(Mechanisms)
    own, usual, named = mechanisms.in_part(column, part), mechanisms.of(column, None), findings.kind(column, part)
    is_held = named == "constant" and not findings.panel.varied[list(own.parts), column].any()
    if is_held or min(len(np.unique(values)) for values in (own.values, usual.values)) < 2:
        value = own.values[0] if len(np.unique(own.values)) == 1 and not own.levels else None
        return Changed(named or "constant", own, usual, [Departure("constant", value)], [])

    typical = findings.typical(column)  # an episode with breaks counts by its main stretch
    causes = usual.causes_in(findings.panel)
    rows = own.keep & ~np.isnan(causes).any(axis=1)
    if typical is not None:
        rows &= typical
    other_parents = [Departure("parents", None)] if own.parents != usual.parents else []
    if not rows.any():
        return Changed(named or "parents", own, usual, other_parents, [])
    values, fitted = findings.panel.rows[rows, column], own.mean(own.causes[rows[own.keep]])
    baseline = None if typical is None else typical[usual.keep]
    sides = departures(usual, values, causes[rows], fitted, baseline)
    if other_parents:
        sides = other_parents + [side for side in sides if side.kind == "offset" and not own.levels]
    least = max(TUNING.notable_side, TUNING.sure_side / np.sqrt(len(values)))
    notable = [side for side in sides[1:] if side.weight > least]
    beyond = [j for j, share in zip(usual.parents, usual.is_outside(causes[rows]).mean(axis=0)) if 2 * share > 1]
    return Changed(named or sides[0].kind, own, usual, [sides[0], *notable[:1]], beyond)


def least_seen(stream: Stream) -> tuple[float, float]:
    """What is found four times in five, in independent rows: a partial correlation, and a shift of a typical episode.

    The shift is in standard deviations of the noise.
    """
    sizes, learner = stream.findings.panel.sizes, stream.settings.learner
    settings = learner if isinstance(learner, Splines) else Splines()

    def least(rows: float, price: float, per_row: float) -> float:
        return float(np.sqrt(4 ** min(price / rows + per_row, 8) - 1) + POWER / np.sqrt(rows))

    n, typical = int(sizes.sum()), float(np.median(sizes))
    edge_price = settings.min_bits + np.log2(len(stream.variables) * np.sqrt(n))
    slope = least(n, edge_price, settings.min_effect)
    change_price = (2 * TUNING.change_bits + np.log2(typical * len(sizes))) / stream.settings.sensitivity
    compared_rows = typical * max(1 - typical / n, 0.5)  # the usual mean has an error too
    shift = least(compared_rows, change_price, settings.min_change / 2)
    return slope / np.sqrt(1 + slope**2), shift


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
    for cut in range(1, len(ascending), max(math.ceil(len(ascending) / TUNING.gap_cuts), 1)):
        is_lower = np.isin(origins, ascending[:cut])
        lower, upper = column[is_lower], column[~is_lower]
        if min(len(lower), len(upper)) > 1 and not are_touching(lower, upper):
            return True
    return False
