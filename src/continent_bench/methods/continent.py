"""CONTINENT as the paper gives it. It answers with its running models, and at last with their final merge."""

from collections.abc import Iterator

from continent import Continent
from continent_bench.answers import Answer, Rows
from continent_bench.methods._stream import describe, load_kernels

load_kernels(Continent.paper())


def run(
    episodes: list[Rows], seed: int, *, alpha: float = 0.001, period: int = 3, selection_aware: bool = True
) -> Iterator[Answer]:
    model = Continent.paper(alpha=alpha, period=period, selection_aware=selection_aware)
    for seen, rows in enumerate(episodes, 1):
        yield describe(model.partial_fit(rows).models_, seen)
    yield describe(model.contexts_, assign=model.predict)
