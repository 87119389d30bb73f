"""CONTINENT as the paper gives it. It answers with its running models, and at last with their final merge.

This is the loop behind `Continent.paper()`. It is called directly, so that its runs outlast any work on the default.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from continent.core.network import Network
from continent.core.threads import one_thread
from continent.paper.algorithms import Loop
from continent.paper.globe import Globe
from continent.paper.model import Model, code_lengths
from continent.paper.plugins import Gain, Learner
from continent.paper.tests import PlainGain, ResidualTest, SelectionGain
from continent_bench.answers import Answer, Rows, Unsupported, from_edges
from continent_bench.methods._toy import toy_stream

Order = tuple[int, ...]

LEAST_ROWS = 10  # of an episode, as `Continent.paper()` asks for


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
    if min(map(len, episodes)) < LEAST_ROWS:
        raise Unsupported(f"too few rows: it needs {LEAST_ROWS} in every episode")
    learner, gain = _once_per_table(Globe()), _once_per_pair(SelectionGain() if selection_aware else PlainGain())
    loop = Loop(learner, ResidualTest(alpha), gain, Globe(), period, relearn=False, max_rows=None, max_models=None)
    with one_thread():
        for seen, rows in enumerate(episodes, 1):
            loop = loop.with_episode(rows, seen - 1)
            running = _described(loop.models, seen)
            merged = _described(loop.findings.models, seen) if every_episode else None
            yield replace(running, running=running, merged=merged)
        contexts = loop.findings.models
        merged = _described(contexts)
    final = replace(merged, assign=lambda rows: int(code_lengths(contexts, rows).argmin()))
    yield replace(final, running=replace(running, episode=None), merged=merged)


def _described(models: Sequence[Model], episode: int | None = None) -> Answer:
    label_of = {member: label for label, model in enumerate(models) for member in model.episodes}
    graphs = [from_edges(model.network.edges, model.rows.shape[1]) for model in models]
    return Answer(graphs, episode, labels=[label_of[member] for member in sorted(label_of)])


def _once_per_table(learn: Learner) -> Learner:
    """Successive final merges pool the same models again and again. Each then costs once, and no result changes."""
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


list(run([np.nan_to_num(rows) for rows in toy_stream()], 0))  # it loads the compiled code
