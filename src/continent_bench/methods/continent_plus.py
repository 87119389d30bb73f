"""Our version. It answers after every episode with the contexts that a user would see then."""

from collections.abc import Iterator

from continent import Continent
from continent_bench.answers import Answer, Rows
from continent_bench.methods._stream import describe, load_kernels

load_kernels(Continent())


def run(episodes: list[Rows], seed: int, *, every_episode: bool = True) -> Iterator[Answer]:
    model = Continent()
    for seen, rows in enumerate(episodes, 1):
        model.partial_fit(rows)
        if every_episode:
            yield describe(model.contexts_, seen)
    yield describe(model.contexts_, assign=model.predict)
