"""Feed a stream to a Continent model, and report on it in the benchmark's terms."""

import warnings

from continent import Context, Continent
from continent.core.errors import InputError, InputWarning
from continent.core.work import on_cores
from continent_bench.answers import Answer, Graph, Rows, Unsupported, from_edges
from continent_bench.methods._toy import toy_stream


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


def probabilities(model: Continent) -> Rows:
    """In whole percent, or the pairs of a large graph would fill the snapshot."""
    return model.probabilities_.to_numpy().round(2)


def load_kernels(model: Continent) -> None:
    episodes = toy_stream()
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        model.fit(episodes).predict(episodes[0])
    firm_edges(model)
