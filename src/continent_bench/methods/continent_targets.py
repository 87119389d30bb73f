"""Our version, told each episode's targets, as GIES and UT-IGSP are."""

from collections.abc import Sequence
from dataclasses import replace

from continent import Continent
from continent_bench.answers import Answer, Rows
from continent_bench.methods._stream import describe, feed, firm_edges, load_kernels, probabilities

load_kernels(Continent())


def run(
    episodes: list[Rows], seed: int, *, categorical: Sequence[int] = (), targets: Sequence[Sequence[int]] = ()
) -> list[Answer]:
    model = Continent(categorical=categorical, targets=dict(enumerate(targets)))
    for rows in episodes:
        feed(model, rows)
    found = describe(model.contexts_)
    return [replace(found, firm=firm_edges(model), probabilities=probabilities(model))]
