"""All that a model remembers: its columns, a record of each episode, and the state of its algorithm."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from continent.core.errors import notify
from continent.core.findings import Findings
from continent.core.network import Network, varies
from continent.core.work import on_cores, watched
from continent.data.batches import Split
from continent.data.columns import Columns
from continent.data.episodes import Episode, Read, read_episodes
from continent.data.sample import Part, Sample
from continent.data.tables import Table
from continent.default.joint import Joint, by_episode
from continent.paper.algorithms import Loop
from continent.paper.model import Model
from continent.stream.settings import Settings, episodes_called

Result = TypeVar("Result")


class Stream:
    """All answers follow from the state, and are only kept so that they need not be worked out twice.

    So reading an answer can never change a later one.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.columns = Columns(settings.columns, settings.exclude, categorical=settings.categorical, unit=settings.unit)
        self.episodes: list[Episode] = []
        self.jobs = 1  # the cores that it may use
        self._algorithm: Joint | Loop | None = None  # it needs the variables, so it begins with the first episode
        self._waiting: list[Part] = []  # for the default, which takes its episodes only once it is needed
        self._waiting_rows = 0
        self._names: dict[str, str] = {}  # by digest
        self._derived: dict[Callable[[Stream], Any], Any] = {}

    @property
    def variables(self) -> list[Hashable]:
        return self.columns.variables

    @property
    def algorithm(self) -> Joint | Loop | None:
        self._take_waiting()
        return self._algorithm

    @algorithm.setter
    def algorithm(self, algorithm: Joint | Loop | None) -> None:
        self._algorithm = self._told(algorithm) if isinstance(algorithm, Joint) else algorithm
        self._waiting, self._waiting_rows = [], 0

    def _told(self, joint: Joint) -> Joint:
        """With the targets of the episodes so far."""
        targets = self.settings.targets_by_place([episode.name for episode in self.episodes], self.variables)
        if targets == joint.options.targets:
            return joint
        return replace(joint, options=replace(joint.options, targets=targets))

    def unmet_targets(self) -> list[Hashable]:
        """The names in `targets` that no episode has so far."""
        names = [episode.name for episode in self.episodes]
        return [key for key in self.settings.targets if not episodes_called(key, names)]

    def _take_waiting(self) -> None:
        if self._waiting and isinstance(self._algorithm, Joint):
            with on_cores(self.jobs):
                waiting = watched(self._waiting, "Pooling episodes", len(self._waiting))
                self.algorithm = self._told(self._algorithm).with_episodes(waiting)

    @property
    def findings(self) -> Findings:
        assert self.algorithm
        return self.algorithm.findings

    def add(self, table: Table | Split, name: str | None, source: str | None, skip_repeats: bool) -> None:
        """Take one more episode, or those of a split table. They are all read first, so a refusal changes nothing."""
        name = f"episode {len(self.episodes)}" if name is None else name
        settings = self.settings
        reads = read_episodes(table, source or name, self.columns, mixed=settings.is_joint, series=settings.series)
        if reads and not self.episodes:
            self.algorithm = _begun(settings, reads[0].columns)
            varied = np.any([varies(read.rows) for read in reads], axis=0)
            if constant := [name for name, own in zip(reads[0].columns.variables, varied) if not own]:
                notify(f"constant so far, so without edges until an episode varies them: {constant}")
        for read in reads:
            self._add(read, read.record.name if isinstance(table, Split) else name, skip_repeats)

    def _add(self, read: Read, name: str, skip_repeats: bool) -> None:
        if not self._names:
            self._names = {episode.digest: episode.name for episode in reversed(self.episodes)}
        twin = self._names.get(read.record.digest, self._names.get(read.record.released_digest))
        if twin is not None:
            counted = "it is counted once" if skip_repeats else "it counts twice, unless you pass skip_repeats=True"
            notify(f"{read.source}: the same rows as {twin}; {counted}")
            if skip_repeats:
                return
        index, algorithm = len(self.episodes), self._algorithm
        if isinstance(algorithm, Loop):
            with on_cores(self.jobs):
                self.algorithm = algorithm.with_episode(read.rows, index)
        else:
            self._waiting.append(Part((index,), Sample.in_runs(read.rows, index, read.stamps)))
            self._waiting_rows += len(read.rows)
        self.columns, self._derived = read.columns, {}
        self.episodes.append(replace(read.record, name=name))
        self._names.setdefault(read.record.digest, name)
        if isinstance(algorithm, Joint) and self._waiting_rows > (most := algorithm.most_rows(self._waiting[-1])):
            self._take_waiting()  # the rows that wait count against the budget too
            notify(f"{read.source}: past the budget of {most:,} rows, so a sample is kept; `max_rows` raises it")

    def read(self, table: Table | Split, source: str) -> list[Read]:
        """Episodes that are not to be kept. Their order means what the model's does, so nothing is said of it."""
        return read_episodes(table, source, self.columns, least=1, mixed=self.settings.is_joint, series=True)

    def derived(self, compute: Callable[["Stream"], Result]) -> Result:
        """`compute(self)`, kept until the next episode."""
        if compute not in self._derived:
            with on_cores(self.jobs):
                self._derived[compute] = compute(self)
        return self._derived[compute]

    def adopt(self, settings: Settings) -> None:
        """Go on under other settings. Episodes that are pooled stay so, and a new learner learns them anew."""
        if settings == self.settings:
            return
        columns = self.columns.rechosen(settings.columns, settings.exclude, settings.categorical, settings.unit)
        algorithm = self.algorithm
        if algorithm:
            parts = list(algorithm.parts)
            if not settings.is_joint:
                parts = [Part(episodes, sample.within(settings.max_rows)) for episodes, sample in parts]
            kept: list[Network | None] = [None] * len(parts)
            is_same_learner = (settings.learner, settings.knowledge) == (self.settings.learner, self.settings.knowledge)
            if isinstance(algorithm, Loop) and settings.is_joint:
                parts = list(by_episode(parts))
            elif isinstance(algorithm, Loop) and is_same_learner and not settings.relearn:
                kept = [model.kept for model in algorithm.models]
            algorithm = resumed(settings, columns, parts, kept)
        self.settings, self.columns, self.algorithm, self._derived = settings, columns, algorithm, {}

    def __getstate__(self) -> dict[str, Any]:
        """A copy works its answers out anew."""
        algorithm = self.algorithm and replace(self.algorithm)
        return vars(self) | {"_algorithm": algorithm, "_waiting": [], "_derived": {}}


def resumed(settings: Settings, columns: Columns, parts: list[Part], kept: list[Network | None]) -> Joint | Loop:
    """`kept` are the loop's standing networks."""
    algorithm = _begun(settings, columns)
    if isinstance(algorithm, Joint):
        return replace(algorithm, parts=tuple(parts))
    return replace(algorithm, models=tuple(Model(*part, algorithm.learner, own) for part, own in zip(parts, kept)))


def _begun(settings: Settings, columns: Columns) -> Joint | Loop:
    categories = [j for j, name in enumerate(columns.variables) if name in columns.levels]
    return settings.algorithm(columns.variables, categories)
