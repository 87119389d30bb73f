"""`Continent`: settings in, attributes out. The work is done by the `Stream` behind it."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import fields, is_dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from continent.answers import effects, graphs
from continent.answers.answer import Answer, Assignment, Effect
from continent.answers.assignment import as_panel, judged
from continent.answers.graphs import Context
from continent.core.errors import InputError, notify
from continent.core.knowledge import Edge
from continent.core.network import Indices
from continent.core.work import checked_jobs, on_cores
from continent.data.batches import Split, Tables, batches
from continent.data.episodes import Episode
from continent.data.tables import Table
from continent.model.constants import Splines
from continent.paper.globe import Globe
from continent.paper.plugins import Gain, Learner, Test
from continent.paper.tests import PlainGain, ResidualTest, SelectionGain
from continent.report.effects import effect_of
from continent.report.summary import answer_of, break_table, edge_table
from continent.report.suspects import assignment_of
from continent.report.whatif import sample
from continent.storage import archive
from continent.storage.atomic import write_atomically
from continent.storage.saved import Saved
from continent.stream.settings import Settings, checked_sensitivity, without_iterators
from continent.stream.stream import Stream

__all__ = ["Assignment", "Context", "Continent", "Effect", "Splines"]


class Continent(BaseEstimator):
    """Learns one causal graph from a stream of episodes, and which mechanisms changed in which of them.

    Args:
        learner, test, gain: the paper's A, T and TestScoreDiff. With a test, a gain, or a learner that is no
            `Splines`, the paper's loop runs, and each context gets a graph of its own. It takes the paper's test and
            gain where none is given.
        sensitivity: the evidence for a change counts so many times. Above 1, smaller changes are reported.
        series: True if the rows are in order of time, and False if their order means nothing. None goes by the table.
        lags: the longest delay, in rows. None finds out how far back to look, and 0 allows no delay.
        unit: the column that names who or what a row is about, as in a panel. None takes the one that forms a grid
            with the dates, if there is one.
        period: for the loop, the paper's τ_max: the number of episodes between guarded merges.
        relearn: for the loop, whether a model's network follows the episodes that are stacked on it.
        max_rows: the rows that the search works on, or None for all. For effects, the model keeps 16 kB of rows for
            each of these. In the loop, each model keeps so many.
        max_models: episodes that all differ get up to so many times `max_rows` in all. In the loop, above this
            number of running models, the best merges are made without waiting for a guard. None or 0 is no limit.
        columns, exclude: the columns to use, or to leave out. By default, all with numbers or a few levels are used.
        categorical: columns whose values are labels, even if they are numbers.
        forbidden, required: edges, as pairs of (cause, effect).
        tiers: lists of columns, earliest first. No edge runs from a later tier to an earlier one.
        targets: by an episode's name, the columns that were intervened on there, as in {"inhibited": ["mek"]}.
        n_jobs: the cores to use, or -1 for all. The answer is the same with any number. It is not saved.

    Settings are checked, and take effect, at the next `fit`, `partial_fit` or `save`. The fitted attributes give the
    answer as if the stream ended now. Reading them changes no later result.
    """

    _stream: Stream | None = None

    def __init__(
        self,
        learner: Splines | Learner | None = Splines(),
        test: Test | None = None,
        gain: Gain | None = None,
        *,
        sensitivity: float = 1.0,
        series: bool | None = None,
        lags: int | None = None,
        unit: Hashable = None,
        period: int = 1,
        relearn: bool = True,
        max_rows: int | None = 20_000,
        max_models: int | None = 16,
        columns: Iterable[Hashable] = (),
        exclude: Iterable[Hashable] = (),
        categorical: Iterable[Hashable] = (),
        forbidden: Iterable[Edge] = (),
        required: Iterable[Edge] = (),
        tiers: Iterable[Iterable[Hashable]] = (),
        targets: Mapping[Any, Iterable[Hashable]] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.learner = learner
        self.test = test
        self.gain = gain
        self.sensitivity = sensitivity
        self.series = series
        self.lags = lags
        self.unit = unit
        self.period = period
        self.relearn = relearn
        self.max_rows = max_rows
        self.max_models = max_models
        self.columns = columns
        self.exclude = exclude
        self.categorical = categorical
        self.forbidden = forbidden
        self.required = required
        self.tiers = tiers
        self.targets = targets
        self.n_jobs = n_jobs

    @classmethod
    def paper(cls, *, alpha: float = 0.001, period: int = 3, selection_aware: bool = True) -> Self:
        """Algorithms 1 to 4 with GLOBE and the KS test. Without `selection_aware`, merges follow Eq. 3 as printed."""
        gain = SelectionGain() if selection_aware else PlainGain()
        return cls(Globe(), ResidualTest(alpha), gain, period=period, relearn=False, max_rows=None, max_models=None)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. With `deep`, also those of the plug-ins, such as `learner__size`."""
        self._arguments()
        settings: dict[str, Any] = super().get_params(deep=False)
        for name, plugin in list(settings.items()):
            if deep and is_dataclass(plugin):
                settings |= {f"{name}__{own.name}": getattr(plugin, own.name) for own in fields(plugin)}
        return settings

    def set_params(self, **settings: Any) -> Self:
        """If one is refused, none changes. A plug-in is immutable, so a new one takes its place."""
        changed = copy(self)
        for key in sorted(settings):  # a plug-in comes before its own settings
            if key not in changed.get_params():
                close = get_close_matches(key, list(changed.get_params()), 1)
                raise InputError(f"there is no setting {key!r}" + (f" (did you mean {close[0]}?)" if close else ""))
            name, _, inner = key.partition("__")
            value = replace(getattr(changed, name), **{inner: settings[key]}) if inner else settings[key]
            setattr(changed, name, value)
        self.__dict__.update(vars(changed))
        return self

    def fit(self, episodes: Tables, y: object = None, *, skip_repeats: bool = False) -> Self:
        """Start afresh, and take the episodes in turn: a list of tables, a dict of named ones, a groupby, or one table.

        If one is refused, the model is as it was before. With `skip_repeats`, an episode that comes twice counts once.
        `y` is ignored, as by scikit-learn's other unsupervised estimators.
        """
        named = batches(episodes)
        stream = Stream(Settings.checked(self._arguments()))
        stream.jobs = checked_jobs(self.n_jobs)
        for name, table in named:
            stream.add(table, name, None, skip_repeats)
        if not stream.episodes:
            raise InputError("expected at least one episode, got none")
        if unmet := stream.unmet_targets():
            notify(f"targets: no episode so far is called {unmet[0]!r}; the first is {stream.episodes[0].name!r}")
        self._stream, self.metadata_ = stream, {}
        return self

    def partial_fit(
        self,
        episode: Table | Split,
        name: object = None,
        *,
        y: object = None,
        source: str | None = None,
        skip_repeats: bool = False,
    ) -> Self:
        """Take one more episode. A refused one changes nothing. Messages call it by its `source`, or else its name.

        An array in the place of the name is scikit-learn's `y`, which is ignored.
        """
        is_named = name is not None and (isinstance(name, tuple) or not pd.api.types.is_list_like(name))
        self._open_stream().add(episode, str(name) if is_named else None, source, skip_repeats)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self._stream and self._stream.episodes)

    def predict(self, episode: Table) -> int:
        """The index of the context that compresses the episode best."""
        stream = self.stream_
        with on_cores(stream.jobs):
            new = as_panel(stream.read(episode, "episode")[0])
            return int(stream.findings.code_lengths(new).argmin())

    def assign(self, episode: Table, name: str = "episode") -> Assignment:
        """Does the episode fit a context, differ in some variables, or have too few rows? The model stays as it is."""
        stream, sensitivity = self.stream_, checked_sensitivity(self.sensitivity)
        read = stream.read(episode, name)[0]
        with on_cores(stream.jobs):
            return assignment_of(stream, judged(stream, read, sensitivity), read)

    def effect(
        self,
        cause: Hashable,
        outcome: Hashable,
        values: Sequence[Any] | None = None,
        adjust: Iterable[Hashable] | None = None,
    ) -> Effect:
        """The total effect with its 95% interval, whether or not the graph has an edge.

        `values=(a, b)` is b against a. Without them, it is the second of two values against the first, or else the
        mean slope. To ask is to say that the cause comes first. `adjust` names the columns to hold equal, beside the
        groups and the episodes: none, for a randomised trial. By default they are chosen.
        """
        stream = self.stream_
        with on_cores(stream.jobs):
            return effect_of(stream, effects.effect(stream, cause, outcome, values, adjust))

    def sample(
        self,
        n: int,
        do: Mapping[Any, Any] | None = None,
        context: int | None = None,
        seed: int | np.random.Generator | None = None,
    ) -> pd.DataFrame:
        """Simulate n independent rows, under one context's mechanisms or else the usual ones.

        `do` sets variables, each to one value or to n of them. An `InputWarning` tells of values outside the data, and
        of edges that bear on the answer and are not firm.
        """
        with on_cores(self.stream_.jobs):
            return sample(self.stream_, n, do, context, seed)

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file, in one step. If the path is a folder, the file is its model.npz."""
        archive.save(Saved(self._arguments(), self._open_stream(), self.metadata_), path)

    def report(self, path: str | PathLike[str]) -> None:
        """Write the report: one HTML file that needs no other. If the path is a folder, the file is its report.html."""
        from continent.report.report import render  # Matplotlib is slow to import, and few calls need it

        file = Path(path, "report.html") if Path(path).is_dir() else Path(path)
        write_atomically(file, render(self, self.answer_).encode())

    def _repr_html_(self) -> str | None:
        """In a notebook: the findings, the graph and the change map. Before any episode, None gives the plain repr."""
        from continent.report.report import overview

        return overview(self.answer_) if self.episodes_ else None

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Without scikit-learn's diagram, which a notebook would show instead."""
        return {"text/plain": repr(self)}

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A saved model. It goes on exactly as the one that was saved would have."""
        saved = archive.load(path)
        model = cls(**saved.arguments)
        model._stream = saved.stream
        model.metadata_ = saved.metadata
        return model

    @property
    def graph_(self) -> nx.DiGraph:
        """The network behind all episodes: the union of the contexts' graphs. Edges have summed `bits`, and `lags`."""
        return graphs.graph(self.stream_)

    @property
    def edges_(self) -> pd.DataFrame:
        """That graph's edges, the strongest first: cause, effect, sign, size and interval, probability, lags."""
        return edge_table(self)

    @property
    def probabilities_(self) -> pd.DataFrame:
        """By cause and effect, for all pairs: the probability that the edge is there, and runs this way."""
        return graphs.probabilities(self.stream_)

    @property
    def changes_(self) -> pd.DataFrame:
        """By episode and variable: which mechanism holds there. 0 is the usual one."""
        return graphs.change_map(self.stream_)

    @property
    def breaks_(self) -> pd.DataFrame:
        """The lasting changes inside episodes of a series: episode, row (from 0), time, variable, says."""
        return break_table(self.stream_)

    @property
    def contexts_(self) -> list[Context]:
        """In the order of their first episodes."""
        return graphs.contexts(self.stream_)

    @property
    def labels_(self) -> Indices:
        """The context of each episode, in order of arrival."""
        return graphs.labels(self.stream_)

    @property
    def answer_(self) -> Answer:
        """The contexts with their explanations: all that the report says."""
        return answer_of(self)

    @property
    def models_(self) -> list[Context]:
        """The loop's running models, before its final merge. By default, the contexts."""
        return graphs.running_models(self.stream_) if self.episodes_ else []

    @property
    def episodes_(self) -> list[Episode]:
        return list(self._stream.episodes) if self._stream else []

    @property
    def variables_(self) -> list[Hashable]:
        return list(self._stream.variables) if self._stream else []

    @property
    def n_features_in_(self) -> int:
        return len(self.stream_.variables)

    @property
    def left_out_(self) -> dict[Hashable, str]:
        """The columns that are no variables, each with its reason."""
        return dict(self._stream.columns.left_out) if self._stream else {}

    @cached_property
    def metadata_(self) -> dict[str, Any]:
        """Yours to fill. It is saved with the model, and `fit` empties it."""
        return {}

    @property
    def stream_(self) -> Stream:
        """The state behind all the fitted attributes."""
        if not self._stream or not self._stream.episodes:
            raise NotFittedError("this model has seen no episode yet: call fit or partial_fit")
        self._stream.jobs = checked_jobs(self.n_jobs)
        return self._stream

    def _arguments(self) -> dict[str, Any]:
        """An iterator can be read only once, so it gives way to the list of its items."""
        arguments = {name: without_iterators(name, getattr(self, name)) for name in _SETTINGS}
        self.__dict__.update(arguments)
        return arguments

    def _open_stream(self) -> Stream:
        """The stream, begun if need be, under the settings as they are now."""
        settings = Settings.checked(self._arguments())
        jobs = checked_jobs(self.n_jobs)
        self._stream = self._stream or Stream(settings)
        self._stream.adopt(settings)
        self._stream.jobs = jobs
        return self._stream


_SETTINGS = list(signature(Continent).parameters)
