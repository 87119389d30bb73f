"""Make the stream of one run."""

from continent_bench.settings.schema import Experiment
from continent_bench.sources.known import SOURCES
from continent_bench.sources.source import Pool, Recording, Run, Simulator
from continent_bench.streams.contexts import one_context, simulate
from continent_bench.streams.selection import shuffled
from continent_bench.streams.stream import Stream, Truth


def stream(design: Experiment, run: Run) -> Stream:
    """The source and the cuts share one generator, so one draw more or less in either changes the stream."""
    rng = run.generator()
    match SOURCES[run.source].load(design, run, rng):
        case Simulator(draw):
            return simulate(draw, design, rng)
        case Pool(rows, graph):
            return one_context(rows, graph, design, rng)
        case Recording(episodes, graph):
            truth = Truth(graphs=[graph], labels=None, overall=graph)
            return Stream(shuffled(episodes, rng), truth)
