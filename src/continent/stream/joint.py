"""The default's side of a stream: each episode stays a model of its own, and all are surveyed together."""

from dataclasses import replace
from functools import reduce

import numpy as np

from continent.changes.networks import context_networks
from continent.changes.survey import Survey
from continent.core.model import Model
from continent.core.panel import fair_share
from continent.core.sample import Sample
from continent.data.episodes import MIN_ROWS
from continent.stream.settings import Settings

EPISODE_ROWS = 300  # an episode keeps so many while there is room: enough to show a shift of a quarter of the noise


def within_budget(models: list[Model], settings: Settings) -> list[Model]:
    """The episodes share `max_rows` fairly. Once they are many, they take up to `max_models` times that in all."""
    if not settings.max_rows:
        return models
    sizes = np.array([len(model.rows) for model in models])
    room = fair_share(sizes, settings.max_rows * settings.max_models) if settings.max_models else EPISODE_ROWS
    share = max(fair_share(sizes, settings.max_rows), min(EPISODE_ROWS, room), MIN_ROWS)
    return [replace(model, sample=model.sample.within(share)) if len(model.rows) > share else model for model in models]


def by_episode(models: list[Model]) -> list[Model]:
    """Take apart the models that the loop has pooled. One that kept too few rows of some episode stays whole."""
    singles = []
    for model in models:
        counts = np.bincount(model.sample.origins, minlength=max(model.episodes) + 1)[list(model.episodes)]
        if len(model.episodes) == 1 or counts.min() < MIN_ROWS:
            singles.append(replace(model, kept=None))
        else:
            singles += [
                replace(model, episodes=(k,), sample=model.sample.of_episode(k), kept=None) for k in model.episodes
            ]
    return sorted(singles, key=lambda model: model.episodes[0])


def contexts_of(survey: Survey, models: list[Model], max_rows: int | None) -> list[Model]:
    contexts = []
    for label, network in enumerate(context_networks(survey)):
        own = [models[k] for k in np.flatnonzero(survey.labels == label)]
        episodes = tuple(sorted(episode for model in own for episode in model.episodes))
        contexts.append(Model(episodes, _pooled([model.sample for model in own], max_rows), own[0].learner, network))
    return contexts


def _pooled(samples: list[Sample], limit: int | None) -> Sample:
    rows, keys, origins = (
        np.concatenate(parts) for parts in zip(*((own.rows, own.keys, own.origins) for own in samples))
    )
    varied = reduce(np.logical_or, (sample.varied for sample in samples))
    return Sample(rows, keys, origins, varied, None).within(limit)
