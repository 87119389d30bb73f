"""Make the stream of one run."""

from dataclasses import replace

from numpy.random import Generator

from continent_bench.settings.schema import Experiment
from continent_bench.sources.known import source_named
from continent_bench.sources.source import Pool, Recording, Run, Simulator
from continent_bench.streams.columns import with_columns_shuffled
from continent_bench.streams.contexts import one_context, simulate
from continent_bench.streams.flaws import with_flaws
from continent_bench.streams.fresh import draw_afresh, is_drawn_afresh
from continent_bench.streams.selection import shuffled
from continent_bench.streams.stream import Stream, Truth


def stream(design: Experiment, run: Run) -> Stream:
    """The source and the cuts share one generator, so one draw more or less in either changes the stream."""
    rng = run.generator()
    source = source_named(run.source, design.plugin_folder)
    made = with_flaws(_in_episodes(source.load(design, run, rng), design, rng), design, rng)
    is_public = source.public_files(design, run)
    return with_columns_shuffled(made, rng) if is_public else made


def _in_episodes(data: Pool | Recording | Simulator, design: Experiment, rng: Generator) -> Stream:
    match data:
        case Simulator(draw) if is_drawn_afresh(design):
            return draw_afresh(draw(), design, rng)
        case Simulator(draw):
            return simulate(draw, design, rng)
        case Pool(rows, graph, categorical):
            return replace(one_context(rows, graph, design, rng), categorical=categorical)
        case Recording():
            return _replayed(data, rng)
    raise TypeError(f"expected a Pool, a Recording or a Simulator from the source, got {type(data).__name__}")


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
    return Stream([recording.episodes[k] for k in order], truth, categorical=recording.categorical)
