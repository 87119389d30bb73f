"""Algorithms 3 and 4: keep a list of models, each a group of episodes with its network."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Protocol

import numpy as np

from continent.network import Array, Learner, Network, shared_precision
from continent.sample import Sample
from continent.threads import one_thread


@dataclass(frozen=True, eq=False)
class Model:
    """The paper's G over data D. The network is learned when it is first needed."""

    episodes: tuple[int, ...]
    sample: Sample
    learner: Learner
    kept: Network | None = None  # the network from before episodes were stacked on

    @property
    def rows(self) -> Array:
        return self.sample.rows

    @cached_property
    @one_thread()
    def learned(self) -> Network:
        return self.learner(self.rows)

    @property
    def network(self) -> Network:
        return self.kept or self.learned

    def pool(self, other: "Model", keep: Network | None = None) -> "Model":
        return Model(tuple(sorted(self.episodes + other.episodes)), self.sample + other.sample, self.learner, keep)


class Test(Protocol):
    """The paper's T: could this episode have come from this model? False or 0 is no; higher is a firmer yes."""

    def __call__(self, model: Model, episode: Model) -> float: ...


class Gain(Protocol):
    """The paper's TestScoreDiff: None if two models must stay apart; otherwise, higher merges first."""

    def __call__(self, a: Model, b: Model) -> float | None: ...


def code_lengths(models: list[Model], rows: Array) -> Array:
    """The bits that the rows take under each model (Eq. 1)."""
    precision = shared_precision(rows, *(model.rows for model in models))
    return np.array([model.network.code_lengths(rows, precision).sum() for model in models])


def update(models: list[Model], episode: Model, test: Test, relearn: bool) -> list[Model]:
    """Algorithm 3. The episode joins its firmest match, or becomes a model of its own. Compression breaks a tie."""
    firmness = [test(model, episode) for model in models]
    matches = [model for model, own in zip(models, firmness) if own and own == max(firmness)]
    if not matches:
        return [*models, episode]
    home = matches[int(code_lengths(matches, episode.rows).argmin())] if matches[1:] else matches[0]
    return [home.pool(episode, None if relearn else home.network) if model is home else model for model in models]


@one_thread()
def final_merge(models: list[Model], gain: Gain, down_to: int = 1) -> list[Model]:
    """If the gain has a cheap `screen`, the pairs that pass it go first, and few pairs are left to be scored."""
    if screen := getattr(gain, "screen", None):
        models = merge(models, gain, screen, down_to)
    return merge(models, gain, None, down_to)


def merge(models: list[Model], gain: Gain, guard: Test | None = None, down_to: int = 1) -> list[Model]:
    """Algorithm 4, best pair first."""
    gains: dict[tuple[Model, Model], float | None] = {}
    while len(models) > down_to:
        gains = {
            (a, b): gains[a, b] if (a, b) in gains else gain(a, b) if not guard or guard(b, a) else None
            for a, b in combinations(models, 2)
        }
        if not (offers := {pair: saved for pair, saved in gains.items() if saved is not None}):
            break
        a, b = max(offers, key=offers.__getitem__)
        models = [a.pool(b) if model is a else model for model in models if model is not b]
    return models
