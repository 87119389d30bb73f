"""Our version. It answers after every episode with the contexts that a user would see then."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from continent import Continent
from continent.explain import differences
from continent_bench.answers import Answer, Rows
from continent_bench.methods._stream import describe, feed, firm_edges, load_kernels

load_kernels(Continent())


def run(episodes: list[Rows], seed: int, *, every_episode: bool = True) -> Iterator[Answer]:
    model = Continent()
    for seen, rows in enumerate(episodes, 1):
        feed(model, rows)
        if every_episode:
            yield _both_views(model, seen)
    # The model keeps its networks, so none is learned again. Those of the running models serve only the figures.
    final = _both_views(model) if every_episode else describe(model.contexts_)
    yield replace(final, assign=model.predict, firm=firm_edges(model), changes=_changes(model))


def _both_views(model: Continent, episode: int | None = None) -> Answer:
    merged = describe(model.contexts_, episode)
    running = describe(model.models_, episode)
    return replace(merged, running=running, merged=merged)


def _changes(model: Continent) -> NDArray[np.int64]:
    """The largest context has the usual mechanisms. Each other one meets just that, and numbers its own changes."""
    labels = model.labels_
    sizes = np.bincount(labels, weights=[episode.rows for episode in model.episodes_])
    usual = int(sizes.argmax())
    others = [context for context in range(len(sizes)) if context != usual]
    names = model.variables_
    by_context = np.zeros((len(sizes), len(names)), dtype=np.int64)
    for number, context in enumerate(others, 1):
        for name in differences(model, usual, context):
            by_context[context, names.index(name)] = number
    return by_context[labels]
