"""What the loop's contexts say. Each has a graph and mechanisms of its own, and the largest is the usual one."""

from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from scipy.linalg import orth
from scipy.special import chdtrc

from continent.core.findings import Change, Edge, Findings, Firmness, Verdict, kind_of_change
from continent.core.knowledge import Constraints
from continent.core.network import Array, Indices, LocalScore, Mechanism, Parents, thinned, varies
from continent.data.panel import Panel
from continent.data.sample import Sample
from continent.paper.model import Model, code_lengths
from continent.search.rivals import Rivals

if TYPE_CHECKING:
    from continent.paper.algorithms import Loop

FIRM_BITS = 10.0  # a smaller margin may be chance

DEGREE = 4  # polynomials of the ranks up to this see a change of place, spread, skew or tails
RANK_TOLERANCE = 1e-8  # a variable with few values has fewer independent polynomials
ALPHA = 1e-3  # how often alike episodes are said to differ

ROWS = 4000  # of each context: enough to see a change, and a bound on the time
MIN_CHANGE = 10.0  # bits: less may be chance
MIN_CHANGE_PER_ROW = 0.02  # less may come from a regression's own errors


class LoopFindings(Findings):
    """Each context is one part."""

    def __init__(self, models: list[Model], loop: "Loop") -> None:
        self.models, self.loop = models, loop
        self._differences = cache(self._compared)

    @cached_property
    def panel(self) -> Panel:
        return Panel.of([model.sample for model in self.models], series=False)

    @cached_property
    def parts(self) -> Indices:
        context_of = {episode: k for k, model in enumerate(self.models) for episode in model.episodes}
        return np.array([context_of[episode] for episode in sorted(context_of)])

    @property
    def labels(self) -> Indices:
        return np.arange(len(self.models))

    @property
    def networks(self) -> Indices:
        return np.where(self.labels == self._usual, 0, self.labels + 1)

    @property
    def _usual(self) -> int:
        return int(np.argmax([len(model.rows) for model in self.models]))

    @cached_property
    def changes(self) -> Indices:
        numbers = np.zeros((len(self.models), self.models[0].rows.shape[1]), dtype=np.int64)
        for context in sorted(set(self.contexts) - {self._usual}):
            changed = list(self.differences(self._usual, context))
            numbers[context, changed] = numbers[:, changed].max(axis=0) + 1
        return numbers

    def sharing(self, variable: int, part: int) -> tuple[int, ...]:
        return (part,)

    def parents(self, variable: int, part: int) -> tuple[int, ...]:
        return tuple(self.mechanism(variable, part).parents)

    def mechanism(self, variable: int, part: int) -> Mechanism:
        return self.models[part].network.mechanisms[variable]

    def sample(self, context: int) -> Sample:
        return self.models[context].sample

    def edges(self, context: int | None) -> dict[Edge, float]:
        bits: dict[Edge, float] = {}
        for model in self.models if context is None else [self.models[context]]:
            bits |= {edge: bits.get(edge, 0.0) + own for edge, own in model.savings().items()}
        return bits

    def directions(self, context: int) -> dict[Edge, Firmness]:
        model = self.models[context]
        bits, rivals = self._score(model.rows), Rivals(nx.DiGraph(model.network.edges))
        known = getattr(model.learner, "constraints", Constraints())

        def margin(cause: int, effect: int) -> float:
            allowed = rivals.allowed(cause, effect, known)
            if allowed and cause not in known.required(effect):  # a direction is no surer than its edge
                allowed.append({effect: rivals.parents[effect] - {cause}})
            losses = [sum(bits(j, own) - bits(j, rivals.parents[j]) for j, own in rival.items()) for rival in allowed]
            return float(min(losses, default=np.inf))

        margins = {edge: margin(*edge) for edge in model.network.edges}
        return {edge: Firmness(own, own >= FIRM_BITS) for edge, own in margins.items()}

    def selected_on(self, context: int) -> int | None:
        """The one that tells them apart best."""
        sample = self.sample(context)
        _, episodes = np.unique(sample.origins, return_inverse=True)
        statistics, freedom = np.zeros((2, sample.rows.shape[1]))
        for j in np.flatnonzero(varies(sample.rows)):
            statistics[j], freedom[j] = _between_episodes(sample.rows[:, j], episodes)
        differ = (chdtrc(np.maximum(freedom, 1), statistics) < ALPHA / len(statistics)) & sample.varied
        return int(np.argmax(statistics * differ)) if differ.any() else None

    def differences(self, first: int, second: int) -> dict[int, Change]:
        return dict(self._differences(first, second))

    def _compared(self, first: int, second: int) -> dict[int, Change]:
        """The variables for which two mechanisms take fewer bits than one."""
        sides = [thinned(self.models[k].rows, ROWS) for k in (first, second)]
        tables = [*sides, np.vstack(sides)]
        scores, varying = map(self._score, tables), [frozenset(np.flatnonzero(varies(own)).tolist()) for own in tables]
        threshold = MIN_CHANGE + MIN_CHANGE_PER_ROW * min(map(len, sides))
        scored = list(zip(scores, varying))

        changed: dict[int, Change] = {}
        for j in sorted(varying[-1]):
            if j not in varying[0] & varying[1]:
                changed[j] = "constant"
                continue
            a, b = self.parents(j, first), self.parents(j, second)
            choices: list[Parents] = [frozenset(a), frozenset(b), frozenset(a + b)]
            *apart, together = (min(bits(j, parents & own) for parents in choices) for bits, own in scored)
            if together - sum(apart) > threshold:
                changed[j] = kind_of_change(a, b)
        return changed

    def kind(self, variable: int, part: int) -> Change:
        return self.differences(self._usual, part)[variable]

    def code_lengths(self, new: Panel) -> Array:
        return code_lengths(self.models, new.rows)

    def judged(self, rows: Array, bits: Array) -> tuple[Verdict, int]:
        episode = self.loop.model_of(rows, len(self.parts))
        for k in np.argsort(bits).tolist():
            if self.loop.test(self.models[k], episode) or self.loop.gain(self.models[k], episode) is not None:
                return "fits", k
        return "differs", int(bits.argmin())

    def _score(self, rows: Array) -> LocalScore:
        scorer: Any = self.loop.scorer
        return scorer.score(rows).bits


def _between_episodes(column: Array, episodes: Indices) -> tuple[float, int]:
    """An analysis of variance on polynomials of the ranks: its χ² statistic, and the degrees of freedom."""
    _, which, ties = np.unique(column, return_inverse=True, return_counts=True)
    mid_ranks = ((np.cumsum(ties) - ties / 2) / len(column))[which]
    polynomials = np.polynomial.legendre.legvander(2 * mid_ranks - 1, DEGREE)[:, 1:]
    features, counts = orth(polynomials - polynomials.mean(axis=0), RANK_TOLERANCE).T, np.bincount(episodes)
    statistic = sum(len(column) * (np.bincount(episodes, feature) ** 2 / counts).sum() for feature in features)
    return statistic, len(features) * (len(counts) - 1)
