"""What sets episodes apart: the selected variable inside a context, and the mechanisms between two."""

import math
from collections import Counter
from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.special import chdtrc

from continent.contexts.gaps import touching
from continent.contexts.overlap import rank_polynomials
from continent.core.model import Model
from continent.core.network import Array, Indices, Parents, thinned, varies
from continent.core.plugins import Learner
from continent.core.threads import one_thread
from continent.explain.answer import Change
from continent.explain.fitted import Fitted, local_score, stream_of
from continent.stream.stream import Stream

DEGREE = 4  # polynomials of the ranks up to this see a change of place, spread, skew or tails
RANK_TOLERANCE = 1e-8  # a variable with few values has fewer independent polynomials
ALPHA = 1e-3  # how often alike episodes are said to differ
MAX_CUTS = 50  # the places at which a gap is looked for

ROWS = 4000  # of each context: enough to see a change, and a bound on the time
MIN_CHANGE = 10.0  # bits: less may be chance
MIN_CHANGE_PER_ROW = 0.02  # less may come from a regression's own errors


@one_thread()
def selected_on(model: Fitted | Stream, context: int) -> Hashable | None:
    """The variable that tells the context's episodes apart best, or None if they are alike.

    If it is a root, an intervention on it would look the same.
    """
    stream = stream_of(model)
    if stream.settings.is_joint:
        return _surveyed_selection(stream, context)
    sample = stream.contexts()[context].sample
    _, episodes = np.unique(sample.origins, return_inverse=True)
    d = len(stream.variables)
    statistics, freedom = np.zeros(d), np.zeros(d)
    for j in np.flatnonzero(varies(sample.rows)):
        statistics[j], freedom[j] = _between_episodes(sample.rows[:, j], episodes)
    p_values = chdtrc(np.maximum(freedom, 1), statistics)
    differ = (p_values < ALPHA / d) & sample.varied
    if not differ.any():
        return None
    return stream.variables[int(np.argmax(statistics * differ))]


def _surveyed_selection(stream: Stream, context: int) -> Hashable | None:
    """The variable that most of the context's episodes were selected on, or else the root that moves most often."""
    survey = stream.survey()
    own = np.flatnonzero(survey.labels == range(survey.labels.max() + 1)[context])
    findings = survey.family_of(own[0]).findings
    places = [survey.homes[episode][1] for episode in own]
    selected = [findings.selected_on[place] for place in places]
    votes = Counter(columns[0] for columns in selected if len(columns) == 1)
    if not votes:
        votes = +Counter({j: len(set(numbers)) - 1 for j, numbers in enumerate(findings.changes[places].T)})
    return stream.variables[votes.most_common(1)[0][0]] if votes and len(own) > 1 else None


def _between_episodes(column: Array, episodes: Indices) -> tuple[float, int]:
    """An analysis of variance on polynomials of the ranks: its χ² statistic, and the degrees of freedom."""
    counts = np.bincount(episodes)
    polynomials = rank_polynomials(column[:, None], DEGREE)[:, 0]
    features = orth(polynomials - polynomials.mean(axis=0), RANK_TOLERANCE).T
    statistic = sum(len(column) * (np.bincount(episodes, feature) ** 2 / counts).sum() for feature in features)
    return statistic, len(features) * (len(counts) - 1)


def has_gap(model: Fitted | Stream, context: int, variable: Hashable) -> bool:
    """Do the context's episodes fall into two groups with next to no values of this variable between them?"""
    stream = stream_of(model)
    sample = stream.contexts()[context].sample
    column = sample.rows[:, stream.variables.index(variable)]
    is_recorded = ~np.isnan(column)
    column, origins = column[is_recorded], sample.origins[is_recorded]
    medians = pd.Series(column).groupby(origins).median()
    ascending = medians.sort_values().index
    for cut in range(1, len(ascending), max(math.ceil(len(ascending) / MAX_CUTS), 1)):
        is_lower = np.isin(origins, ascending[:cut])
        lower, upper = column[is_lower], column[~is_lower]
        if min(len(lower), len(upper)) > 1 and not touching(lower, upper):
            return True
    return False


@one_thread()
def differences(model: Fitted | Stream, first: int, second: int) -> dict[Hashable, Change]:
    """The variables for which two mechanisms take fewer bits than one, each with the kind of its change.

    The kinds are `parents`, `function` (or noise, with the same parents), `distribution` (of a root), and `constant`
    (held at one value in one context or both).
    """
    stream = stream_of(model)
    a, b = stream.contexts()[first], stream.contexts()[second]
    if stream.settings.is_joint:
        return _surveyed_differences(stream, a, b)
    rows_a, rows_b = thinned(a.rows, ROWS), thinned(b.rows, ROWS)
    side_a, side_b = _Side(rows_a, a.learner), _Side(rows_b, b.learner)
    pooled = _Side(np.vstack([rows_a, rows_b]), a.learner)
    threshold = MIN_CHANGE + MIN_CHANGE_PER_ROW * min(len(rows_a), len(rows_b))

    changed: dict[Hashable, Change] = {}
    for j in sorted(pooled.varying):
        name = stream.variables[j]
        if j not in side_a.varying & side_b.varying:
            changed[name] = "constant"
            continue
        parents_a = frozenset(a.network.mechanisms[j].parents)
        parents_b = frozenset(b.network.mechanisms[j].parents)
        choices = [parents_a, parents_b, parents_a | parents_b]
        apart = side_a.least_bits(j, choices) + side_b.least_bits(j, choices)
        if pooled.least_bits(j, choices) - apart > threshold:
            changed[name] = _kind(parents_a, parents_b)
    return changed


def _surveyed_differences(stream: Stream, a: Model, b: Model) -> dict[Hashable, Change]:
    """The variables of which no mechanism holds in both contexts."""
    numbers = stream.survey().changes[stream.model_places()]
    changed: dict[Hashable, Change] = {}
    for j, name in enumerate(stream.variables):
        if np.isin(numbers[list(a.episodes), j], numbers[list(b.episodes), j]).any():
            continue
        own_a, own_b = a.network.mechanisms[j], b.network.mechanisms[j]
        is_held = own_a.noise is None or own_b.noise is None
        changed[name] = "constant" if is_held else _kind(frozenset(own_a.parents), frozenset(own_b.parents))
    return changed


class _Side:
    """Some rows, under a learner's score."""

    def __init__(self, rows: Array, learner: Learner) -> None:
        self.varying = frozenset(np.flatnonzero(varies(rows)).tolist())
        self.bits = local_score(learner, rows)

    def least_bits(self, node: int, choices: list[Parents]) -> float:
        return min(self.bits(node, parents & self.varying) for parents in choices)


def _kind(parents_a: Parents, parents_b: Parents) -> Change:
    if parents_a != parents_b:
        return "parents"
    return "function" if parents_a else "distribution"
