"""CONTINENT as the paper gives it. It answers with its running models, and at last with their final merge."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from continent import Continent
from continent.core.network import Network
from continent.paper.model import Model
from continent.paper.plugins import Gain, Learner
from continent_bench.answers import Answer, Rows
from continent_bench.methods._stream import describe, feed, load_kernels

Order = tuple[int, ...]

load_kernels(Continent.paper())


def run(
    episodes: list[Rows],
    seed: int,
    *,
    alpha: float = 0.001,
    period: int = 3,
    selection_aware: bool = True,
    every_episode: bool = True,
) -> Iterator[Answer]:
    """With `every_episode`, each step also shows the contexts that a final merge would give then."""
    model = Continent.paper(alpha=alpha, period=period, selection_aware=selection_aware)
    remember(model)
    for seen, rows in enumerate(episodes, 1):
        feed(model, rows)
        running = describe(model.models_, seen)
        merged = describe(model.contexts_, seen) if every_episode else None
        yield replace(running, running=running, merged=merged)
    merged = describe(model.contexts_)
    yield replace(merged, assign=model.predict, running=replace(running, episode=None), merged=merged)


def remember(model: Continent) -> None:
    """Successive final merges pool the same models again and again. Each then costs once, and no result changes."""
    assert callable(model.learner) and model.gain
    model.learner = _once_per_table(model.learner)
    model.gain = _once_per_pair(model.gain)


def _once_per_table(learn: Learner) -> Learner:
    known: dict[bytes, Network] = {}

    def remembering(rows: Rows) -> Network:
        digest = hashlib.sha256(rows.tobytes()).digest()
        if digest not in known:
            known[digest] = learn(rows)
        return known[digest]

    return remembering


def _once_per_pair(gain: Gain) -> Gain:
    """The paper's gains read only the two models' rows."""
    known: dict[tuple[Order, Order], float | None] = {}

    def remembering(a: Model, b: Model) -> float | None:
        pair = _order(a), _order(b)
        if pair not in known:
            known[pair] = gain(a, b)
        return known[pair]

    return remembering


def _order(model: Model) -> Order:
    """The episodes as they are stacked. The paper's models keep all their rows, so this determines those."""
    return tuple(pd.unique(model.sample.origins).tolist())
