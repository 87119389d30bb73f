"""Algorithms 1, 3 and 4. Each takes a list of models and returns a new one."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from continent.core.network import Array
from continent.data.sample import Part, Sample
from continent.paper.findings import LoopFindings
from continent.paper.model import Model, code_lengths
from continent.paper.plugins import Gain, Learner, Test

Pair = tuple[Model, Model]


@dataclass(frozen=True, eq=False)
class Loop:
    """Algorithm 1, between two episodes. `Continent` says what the settings mean."""

    learner: Learner
    test: Test
    gain: Gain
    scorer: Learner  # whose `score` explains the answers
    period: float
    relearn: bool
    max_rows: int | None
    max_models: int | None
    models: tuple[Model, ...] = ()

    def with_episode(self, rows: Array, index: int) -> "Loop":
        """The body of the loop. Beyond the paper, it can keep the number of running models bounded."""
        models = update(list(self.models), self.model_of(rows, index), self.test, self.relearn)
        if (index + 1) % self.period == 0:
            models = merge(models, self.gain, guard=self.test)
        if self.max_models:
            models = merge(models, self.gain, down_to=self.max_models)
        return replace(self, models=tuple(models))

    @cached_property
    def findings(self) -> LoopFindings:
        """The last line, as if the stream ended now."""
        return LoopFindings(merge(list(self.models), self.gain), self)

    def model_of(self, rows: Array, index: int) -> Model:
        return Model((index,), Sample.of(rows, index, self.max_rows), self.learner)

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(Part(model.episodes, model.sample) for model in self.models)


def update(models: list[Model], episode: Model, test: Test, relearn: bool) -> list[Model]:
    """Algorithm 3. The episode joins its firmest match, or becomes a model of its own. Compression breaks a tie."""
    firmness = [test(model, episode) for model in models]
    matches = [model for model, own in zip(models, firmness) if own and own == max(firmness)]
    if not matches:
        return [*models, episode]
    home = matches[0]
    if len(matches) > 1:
        home = matches[code_lengths(matches, episode.rows).argmin()]
    stacked = home.pool(episode, keep=None if relearn else home.network)
    return [stacked if model is home else model for model in models]


def merge(models: list[Model], gain: Gain, guard: Test | None = None, down_to: int = 1) -> list[Model]:
    """Algorithm 4, best pair first. With a guard, only the pairs that pass it are weighed."""
    gains: dict[Pair, float | None] = {}
    while len(models) > down_to:
        known, gains = gains, {}
        for pair in combinations(models, 2):
            gains[pair] = known[pair] if pair in known else _weigh(pair, gain, guard)
        offers = {pair: saved for pair, saved in gains.items() if saved is not None}
        if not offers:
            break
        first, second = max(offers, key=offers.__getitem__)
        others = [model for model in models if model is not second]
        models = [first.pool(second) if model is first else model for model in others]
    return models


def _weigh(pair: Pair, gain: Gain, guard: Test | None) -> float | None:
    first, second = pair
    if guard and not guard(second, first):
        return None
    return gain(first, second)
