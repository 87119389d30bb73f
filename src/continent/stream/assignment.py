"""What a model says of an episode that it has not seen."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from continent.changes.survey import Survey
from continent.core.network import Array, varies
from continent.core.panel import Panel
from continent.core.sample import Sample

Verdict = Literal["fits", "differs", "too few rows"]

LEAST_SURE = 30  # independent rows; with fewer, even a shift by the whole size of the noise can go unseen


@dataclass(frozen=True)
class Assignment:
    bits: list[float]  # the episode's code length under each context
    context: int | None  # the shortest among the contexts that it could join; None if it differs from all
    verdict: Verdict = "fits"
    nearest: int | None = None  # the context from which it differs least
    differs: list[Hashable] = field(default_factory=list)  # the variables whose mechanisms are not that context's
    shifted: list[Hashable] = field(default_factory=list)  # the roots that moved, and the variables selected on


def judged(survey: Survey, samples: list[Sample], bits: Array, names: list[Hashable], sensitivity: float) -> Assignment:
    """Survey the episode, which is the last sample, along with the others. The graphs stand as they are."""
    wider = Survey(
        Panel.of(samples, np.flatnonzero(survey.panel.categories).tolist()), survey.learner, sensitivity, known=survey
    )
    new = len(samples) - 1
    findings = wider.family_of(new).findings

    def unlike(context: int) -> tuple[list[int], list[int]]:
        """The effects, and the roots, whose mechanisms in the episode are in none of the context's episodes."""
        own = np.flatnonzero(survey.labels == context)
        graph = survey.family_of(own[0]).findings.graph
        columns = np.flatnonzero((wider.changes[own] != wider.changes[new]).all(axis=0)).tolist()
        effects = [j for j in columns if graph.get(j) or findings.graph.get(j)]
        return effects, [j for j in columns if j not in effects]

    nearest = min(range(len(bits)), key=lambda context: (len(unlike(context)[0]), bits[context]))
    effects, roots = unlike(nearest)
    selected = findings.selected_on[wider.homes[new][1]]
    shifted = [names[j] for j in sorted({*roots, *selected} - {*effects})]
    if effects:
        return Assignment(bits.tolist(), None, "differs", nearest, [names[j] for j in effects], shifted)
    comparable = _rows_in_range(samples[new].rows, survey.family_of(survey.labels.tolist().index(nearest)).whole.rows)
    verdict: Verdict = "fits" if comparable * findings.row_worth >= LEAST_SURE else "too few rows"
    return Assignment(bits.tolist(), nearest, verdict, nearest, [], shifted)


def _rows_in_range(rows: Array, seen: Array) -> int:
    """Beyond the values that were seen, a new mechanism cannot be told from a bend in the old one."""
    outside = (rows < np.fmin.reduce(seen)) | (rows > np.fmax.reduce(seen))
    return len(rows) - int(outside[:, varies(rows)].sum(axis=0).max(initial=0))
