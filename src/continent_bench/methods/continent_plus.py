"""Our version. It answers after every episode with the contexts that a user would see then."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from continent import Continent, Splines
from continent_bench.answers import Answer, Break, Link, Rows
from continent_bench.methods._parts import switched_off
from continent_bench.methods._stream import describe, feed, firm_edges, load_kernels, probabilities

USUAL = Continent()

load_kernels(Continent())


def run(
    episodes: list[Rows],
    seed: int,
    *,
    size: int = Splines.size,
    min_bits: float = Splines.min_bits,
    min_effect: float = Splines.min_effect,
    shaped: bool = Splines.shaped,
    scaled: bool = Splines.scaled,
    sensitivity: float = USUAL.sensitivity,
    lags: int | None = USUAL.lags,
    max_rows: int | None = USUAL.max_rows,
    max_models: int | None = USUAL.max_models,
    without: Literal[
        "nothing",
        "noise_shape",
        "noise_scale",
        "links",
        "caps",
        "products",
        "autocorrelation",
        "wild_values",
        "departures",
        "new_curves",
        "selection",
        "other_networks",
        "hints",
        "restarts",
    ] = "nothing",
    categorical: Sequence[int] = (),
    every_episode: bool = True,
    task: str = "episodes",
) -> Iterator[Answer]:
    """The settings are those of `Splines` and of `Continent`, and a part to do `without`."""
    learner = Splines(size, min_bits, min_effect, shaped, scaled)
    limits = {"max_rows": max_rows, "max_models": max_models}
    model = Continent(learner, sensitivity=sensitivity, lags=lags, categorical=categorical).set_params(**limits)
    with switched_off(without):
        yield from _answers(model, episodes, every_episode, task)


def _answers(model: Continent, episodes: list[Rows], every_episode: bool, task: str) -> Iterator[Answer]:
    if task == "suspects":
        yield _with_suspects(model, *episodes)
        return
    for seen, rows in enumerate(episodes, 1):
        feed(model, rows)
        if every_episode:
            yield _both_views(model, seen)
    final = _both_views(model)
    if len(episodes) == 1:  # as a time series is; a stream of episodes has no such truth, and is not timed for it
        final = replace(final, links=_links(model), breaks=_breaks(model))
    final = replace(final, firm=firm_edges(model), probabilities=probabilities(model))
    yield replace(final, assign=model.predict, changes=model.changes_.to_numpy())


def _with_suspects(model: Continent, healthy: Rows, incident: Rows) -> Answer:
    """It learns from the healthy rows alone."""
    feed(model, healthy)
    suspects = [int(variable) for variable in model.assign(incident).suspects["variable"]]
    return Answer(describe(model.contexts_).graphs, suspects=suspects)


def _links(model: Continent) -> list[Link]:
    return [Link(cause, effect, lag) for cause, effect, lags in model.graph_.edges(data="lags") for lag in lags]


def _breaks(model: Continent) -> list[Break]:
    """Of its only episode."""
    return [Break(0, int(found.row), int(found.variable)) for found in model.breaks_.itertuples()]


def _both_views(model: Continent, episode: int | None = None) -> Answer:
    """It has no final merge, so its running models are its contexts."""
    contexts = describe(model.contexts_, episode)
    return replace(contexts, running=contexts, merged=contexts)
