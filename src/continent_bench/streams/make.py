"""Make the stream of one run, in two stages: its graph and rows, and then its episodes.

Both draw from one generator, so one draw more or less in either changes the stream.
"""

from dataclasses import replace
from typing import NamedTuple, cast

from numpy.random import Generator

from continent_bench.settings.schema import EPISODIC, SUSPECTS, Experiment
from continent_bench.sources.incidents import Incident
from continent_bench.sources.known import source_named
from continent_bench.sources.series import Series
from continent_bench.sources.source import Pool, Recording, Run, Simulator
from continent_bench.sources.system import System
from continent_bench.streams.columns import with_columns_shuffled
from continent_bench.streams.contexts import Simulation, interleaved, one_context, sample_contexts
from continent_bench.streams.flaws import with_flaws
from continent_bench.streams.fresh import draw_afresh, is_drawn_afresh
from continent_bench.streams.selection import shuffled
from continent_bench.streams.stream import Stream, Timing, Truth


class Drawn(NamedTuple):
    """A run's graph and rows."""

    run: Run
    data: Pool | Recording | Simulation | Stream  # a stream, if each episode's rows are drawn on their own
    rng: Generator  # as it stands after that
    is_public: bool


def stream(design: Experiment, run: Run) -> Stream:
    return episodes(design, graph_and_rows(design, run))


def graph_and_rows(design: Experiment, run: Run) -> Drawn:
    rng = run.generator()
    source = source_named(run.source, design.plugin_folder)
    data = source.load(design, run, rng)
    forms = {EPISODIC: (Pool, Recording, Simulator), SUSPECTS: (Incident,)}.get(design.task, (Series,))
    if not isinstance(data, forms):
        expected = " or ".join(form.__name__ for form in forms)
        raise TypeError(f"expected {expected} from the source, got {type(data).__name__}")
    is_public = bool(source.public_files(design, run))
    if not isinstance(data, Simulator):
        return Drawn(run, data, rng, is_public)
    if is_drawn_afresh(design):
        return Drawn(run, draw_afresh(cast(System, data.draw()), design, rng), rng, is_public)
    return Drawn(run, sample_contexts(data.draw, design, rng), rng, is_public)


def episodes(design: Experiment, drawn: Drawn) -> Stream:
    """Public data, series and incidents have their columns shuffled, so that a tie favours none."""
    rng = drawn.rng
    made = _in_episodes(drawn.data, design, rng)
    if design.task != EPISODIC:
        return with_flaws(with_columns_shuffled(made, rng), design, rng)
    flawed = with_flaws(made, design, rng)
    return with_columns_shuffled(flawed, rng) if drawn.is_public else flawed


def _in_episodes(data: Pool | Recording | Simulation | Stream, design: Experiment, rng: Generator) -> Stream:
    match data:
        case Simulation():
            return interleaved(data, design, rng)
        case Pool(rows, graph, categorical):
            return replace(one_context(rows, graph, design, rng), categorical=categorical)
        case Incident():
            truth = Truth([], None, None, weight=data.weight, origins=data.origins)
            return Stream(data.episodes, truth, categorical=data.categorical)
        case Series():
            timing = Timing(data.links, data.breaks, data.break_rows, data.tolerance)
            truth = Truth([] if data.graph is None else [data.graph], None, data.graph, weight=data.weight)
            return Stream(data.episodes, replace(truth, timing=timing), categorical=data.categorical)
        case Recording():
            return _replayed(data, rng)
    return data


def _replayed(recording: Recording, rng: Generator) -> Stream:
    order = list(range(len(recording.episodes)))
    if not recording.in_order:
        order = shuffled(order, rng)
    truth = Truth(
        graphs=[] if recording.graph is None else [recording.graph],
        labels=None,
        overall=recording.graph,
        changes=None if recording.changes is None else [recording.changes[k] for k in order],
        tiers=recording.tiers,
        weight=recording.weight,
    )
    targets = recording.targets and [recording.targets[k] for k in order]
    return Stream([recording.episodes[k] for k in order], truth, [], recording.categorical, targets)
