"""All that a stream remembers, and what it does with each episode: the paper's Algorithm 1, or the default."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar, cast

import numpy as np

from continent.changes.survey import ByFamily, Found, Survey
from continent.core.cache import Cache
from continent.core.errors import notify
from continent.core.model import Model, code_lengths
from continent.core.network import Array, Indices, Network
from continent.core.panel import Panel
from continent.core.sample import Sample
from continent.core.threads import one_thread
from continent.core.work import on_cores
from continent.data.columns import Columns
from continent.data.episodes import MIN_ROWS, Episode, read_episode
from continent.data.tables import Table
from continent.splines import Splines
from continent.stream import joint
from continent.stream.algorithms import final_merge, merge, update
from continent.stream.assignment import Assignment, judged
from continent.stream.settings import Settings

Result = TypeVar("Result")
Networks = dict[tuple[int, ...], Network]  # by their contexts' episodes


class Stream:
    """The owner of the state and of the caches.

    The state is `columns`, `episodes` and the running `models`. All else follows from those, and is only kept so that
    it need not be computed twice: reading an answer can therefore never change a later one.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.columns = Columns(settings.columns, settings.exclude, categorical=settings.categorical)
        self.episodes: list[Episode] = []
        self.models: list[Model] = []

        self.cache = Cache()  # what follows from a sample, or from two
        self.carried: Networks = {}  # the last answer's networks, for the contexts that outlive it
        self.found: Found | None = None  # the costly part of the last survey, while it holds
        self.standing: ByFamily = {}  # what it found for the families whose rows have not changed since
        self.jobs = 1  # the cores that the answer may use
        self._contexts: list[Model] = []  # empty until they are asked for
        self._derived: dict[Callable[[Stream], Any], Any] = {}

    @property
    def variables(self) -> list[Hashable]:
        return self.columns.variables

    @one_thread()
    def add(self, table: Table, name: str, source: str, skip_repeats: bool) -> None:
        """Take one more episode. The state changes last, so a refusal changes nothing."""
        rows, record, columns = read_episode(table, source, self.columns, mixed=self.settings.is_joint)
        twins = [seen.name for seen in self.episodes if record.repeats(seen)]
        if twins and skip_repeats:
            notify(f"{source}: the same rows as {twins[0]}; it is counted once")
            return
        if twins:
            notify(f"{source}: the same rows as {twins[0]}; it counts twice, unless you pass skip_repeats=True")

        episode = self._model_of(rows, columns.variables)
        constant = [name for name, varied in zip(columns.variables, episode.sample.varied) if not varied]
        if constant and not self.episodes:
            notify(f"constant so far, so without edges until an episode varies them: {constant}")
        is_joint = self.settings.is_joint
        models = joint.within_budget([*self.models, episode], self.settings) if is_joint else self._step(episode)

        self._forget_answer(carried=self.networks(), standing=self._standing(models))
        self.models, self.columns = models, columns
        self.episodes.append(replace(record, name=name))

    def _standing(self, models: list[Model]) -> ByFamily:
        """A family's findings follow from its rows alone, so they hold until one of its episodes is cut down."""
        found = dict(zip(map(tuple, self.found.members), self.found.findings)) if self.found else self.standing
        return {own: findings for own, findings in found.items() if all(models[k] is self.models[k] for k in own)}

    def _step(self, episode: Model) -> list[Model]:
        """The body of Algorithm 1's loop. Beyond the paper, it keeps the number of running models bounded."""
        settings = self.settings
        models = update(self.models, episode, settings.test, settings.relearn)
        seen = len(self.episodes) + 1
        if seen % settings.period == 0:
            models = merge(models, settings.gain, guard=settings.test)
        if settings.max_models:
            models = final_merge(models, settings.gain, down_to=settings.max_models)
        return models

    def contexts(self) -> list[Model]:
        """Algorithm 1's last line, as if the stream ended now. A context that was there before keeps its network."""
        if not self._contexts and self.settings.is_joint:
            with one_thread(), on_cores(self.jobs):
                self._contexts = joint.contexts_of(self.survey(), self.models, self.settings.max_rows)
        if not self._contexts:
            self._contexts = final_merge(self.models, self.settings.gain)
            for context in self._contexts:
                if context.episodes in self.carried:
                    self.cache.networks[context.sample] = self.carried[context.episodes]
            self.carried = {}
        return self._contexts

    def running(self) -> list[Model]:
        """The models before the final merge. The default makes none, so its running models are its contexts."""
        return self.contexts() if self.models and self.settings.is_joint else self.models

    def survey(self) -> Survey:
        """Of the default: one network for all episodes, as if the stream ended now. Its episodes are the `models`."""
        return self.derived(Stream._survey)

    @one_thread()
    def _survey(self) -> Survey:
        categories = [j for j, name in enumerate(self.variables) if name in self.columns.levels]
        panel = Panel.of([model.sample for model in self.models], categories)
        survey = Survey(
            panel, cast(Splines, self.models[0].learner), self.settings.sensitivity, self.found or self.standing
        )
        self.found = survey.found
        return survey

    def model_places(self) -> Indices:
        """By episode: the place of its running model."""
        places = np.empty(len(self.episodes), dtype=np.int64)
        for k, model in enumerate(self.models):
            places[list(model.episodes)] = k
        return places

    def labels(self) -> Indices:
        """The context of each episode."""
        if self.settings.is_joint:
            return self.survey().labels[self.model_places()]
        labels = np.empty(len(self.episodes), dtype=np.int64)
        for k, context in enumerate(self.contexts()):
            labels[list(context.episodes)] = k
        return labels

    def networks(self) -> Networks:
        """The contexts' networks that are known, and that hold for as long as their episodes stay together.

        A bounded sample is the same however its episodes were pooled, and so is the network learned from it. That is
        not so for the order of an unbounded one, nor for a network that does not follow its rows.
        """
        if self.settings.is_joint or not (self.settings.relearn and self.settings.max_rows):
            return {}
        learned = [context for context in self._contexts if context.sample in self.cache.networks]
        return self.carried | {context.episodes: context.learned for context in learned}

    def derived(self, compute: Callable[["Stream"], Result]) -> Result:
        """`compute(self)`, kept until the next episode. This is where later stages keep what they work out."""
        if compute not in self._derived:
            with on_cores(self.jobs):
                self._derived[compute] = compute(self)
        return self._derived[compute]

    def predict(self, table: Table) -> int:
        rows, _, _ = read_episode(table, "episode", self.columns, least=1, mixed=self.settings.is_joint)
        return int(code_lengths(self.contexts(), rows).argmin())

    @one_thread()
    def assign(self, table: Table, name: str, sensitivity: float) -> Assignment:
        rows, _, _ = read_episode(table, name, self.columns, least=1, mixed=self.settings.is_joint)
        episode = self._model_of(rows, self.variables)
        contexts = self.contexts()
        bits = code_lengths(contexts, rows)
        shortest = int(bits.argmin())
        if len(rows) < MIN_ROWS:
            return Assignment(bits.tolist(), shortest, "too few rows", shortest)
        if self.settings.is_joint:
            samples = [model.sample for model in joint.within_budget([*self.models, episode], self.settings)]
            return judged(self.survey(), samples, bits, self.variables, sensitivity)
        for k in np.argsort(bits).tolist():
            if self.settings.test(contexts[k], episode) or self.settings.gain(contexts[k], episode) is not None:
                return Assignment(bits.tolist(), k, "fits", k)
        return Assignment(bits.tolist(), None, "differs", shortest)

    def adopt(self, settings: Settings) -> None:
        """Go on under other settings. The running models keep their episodes, and a new learner learns them anew."""
        if settings == self.settings:
            return
        columns = self.columns.rechosen(settings.columns, settings.exclude, settings.categorical)
        cache = Cache()
        models = []
        if self.models:
            learner = settings.informed_learner(self.variables)
            for model in self.models:
                kept = model.kept if learner == model.learner and not settings.relearn else None
                models.append(Model(model.episodes, model.sample.within(settings.max_rows), learner, kept, cache))
        if settings.is_joint:
            models = joint.by_episode(models)
        self._forget_answer(carried={}, standing={})
        self.settings, self.columns, self.models, self.cache = settings, columns, models, cache

    def _model_of(self, rows: Array, variables: list[Hashable]) -> Model:
        """The next episode, as a model of its own."""
        index = len(self.episodes)
        draw = Sample.in_runs if self.settings.is_joint else Sample.of
        sample = draw(rows, index, self.settings.max_rows)
        learner = self.models[0].learner if self.models else self.settings.informed_learner(variables)
        return Model((index,), sample, learner, cache=self.cache)

    def _forget_answer(self, carried: Networks, standing: ByFamily) -> None:
        self.carried, self.standing = carried, standing
        self.found, self._contexts, self._derived = None, [], {}
