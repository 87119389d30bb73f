"""Feed a stream to a Continent model, and report on it in the benchmark's terms."""

import warnings

import numpy as np

from continent import Context, Continent
from continent.core.errors import InputError, InputWarning
from continent.core.work import on_cores
from continent_bench.answers import Answer, Graph, Rows, Unsupported, from_edges

TOY_ROWS = 200  # per episode
TOY_AUTOCORRELATION = 0.8


def feed(model: Continent, rows: Rows) -> None:
    """An episode that the library refuses makes the stream unsupported."""
    try:
        model.partial_fit(rows)
    except InputError as refusal:
        raise Unsupported(str(refusal)) from refusal


def describe(contexts: list[Context], episode: int | None = None) -> Answer:
    label_of = {member: label for label, context in enumerate(contexts) for member in context.episodes}
    labels = [label_of[member] for member in range(len(label_of))]
    graphs = [from_edges(list(context.graph.edges), len(context.graph)) for context in contexts]
    return Answer(graphs, episode, labels=labels)


def firm_edges(model: Continent) -> Graph:
    """The edges that are firm in some context, and not firm the other way in another."""
    with on_cores(1):
        findings = model.stream_.findings
        edges = [edge for k in findings.contexts for edge, found in findings.directions(k).items() if found.is_firm]
    firm = from_edges(edges, len(model.variables_))
    return firm & ~firm.T


def load_kernels(model: Continent) -> None:
    """Run a toy stream at import, so that no timed run pays for compiling code, or for loading it."""
    episodes = _toy_stream()
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        model.fit(episodes).predict(episodes[0])
    firm_edges(model)


def _toy_stream() -> list[Rows]:
    """It has selection, a mechanism that departs, autocorrelated noise, a column with ties, and gaps."""
    x, shocks, noise = np.random.default_rng(0).standard_normal((3, 3, TOY_ROWS))
    low, _, high = np.sort(x, axis=None).reshape(x.shape)
    causes = [low, high, x[0]]  # so that episodes are compared both where they overlap and where they do not
    episodes = []
    for cause, own_shocks, own_noise, scale in zip(causes, shocks, noise, (0.1, 0.1, 0.5)):
        series = np.convolve(own_shocks, TOY_AUTOCORRELATION ** np.arange(20), "same")
        capped = np.maximum(cause + own_noise / 2, 0)
        episodes.append(np.column_stack([cause, 3 * cause**2 + scale * series, capped, series[::-1]]))
    episodes[1][::20, 2] = np.nan
    return episodes
