"""Algorithms 3 and 4: keep a list of models, each a group of episodes with its network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Protocol

import numpy as np

from continent.network import Array, Learner, Network, shared_precision


@dataclass(frozen=True, eq=False)
class Model:
    """The paper's G over data D. The network is learned when it is first needed."""

    episodes: tuple[int, ...]
    rows: Array
    learner: Learner
    kept: Network | None = None  # the network from before episodes were stacked on

    @cached_property
    def learned(self) -> Network:
        return self.learner(self.rows)

    @property
    def network(self) -> Network:
        return self.kept or self.learned

    def pool(self, other: "Model", keep: Network | None = None) -> "Model":
        episodes = tuple(sorted(self.episodes + other.episodes))
        return Model(episodes, np.vstack([self.rows, other.rows]), self.learner, keep)


class Test(Protocol):
    """The paper's T: could these rows have come from this model?"""

    def __call__(self, model: Model, rows: Array) -> bool: ...


class Gain(Protocol):
    """The paper's TestScoreDiff: None if two models must stay apart; otherwise, higher merges first."""

    def __call__(self, a: Model, b: Model, pooled: Model) -> float | None: ...


def code_lengths(models: list[Model], rows: Array) -> Array:
    """The bits that the rows take under each model (Eq. 1)."""
    precision = shared_precision(rows, *(model.rows for model in models))
    return np.array([model.network.code_lengths(rows, precision).sum() for model in models])


def update(models: list[Model], episode: Model, test: Test) -> list[Model]:
    """Algorithm 3. The episode joins the one match that compresses it best, or becomes a model of its own."""
    matches = [model for model in models if test(model, episode.rows)]
    if not matches:
        return [*models, episode]
    home = matches[int(code_lengths(matches, episode.rows).argmin())]
    return [home.pool(episode, keep=home.network) if model is home else model for model in models]


def merge(models: list[Model], gain: Gain, guard: Callable[[Model, Model], bool] | None = None) -> list[Model]:
    """Algorithm 4, best pair first. Without a guard it is the final merge."""
    offers: dict[tuple[Model, Model], tuple[float, Model] | None] = {}
    while True:
        offers = {
            pair: offers[pair] if pair in offers else _offer(*pair, gain, guard) for pair in combinations(models, 2)
        }
        accepted = [(*offer, pair) for pair, offer in offers.items() if offer]
        if not accepted:
            return models
        _, pooled, (a, b) = max(accepted, key=lambda offer: offer[0])
        models = [pooled if model is a else model for model in models if model is not b]


def _offer(a: Model, b: Model, gain: Gain, guard: Callable[[Model, Model], bool] | None) -> tuple[float, Model] | None:
    if guard and not guard(a, b):
        return None
    pooled = a.pool(b)
    saved = gain(a, b, pooled)
    return None if saved is None else (saved, pooled)
