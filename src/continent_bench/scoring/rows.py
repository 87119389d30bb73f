"""From one run's answers and its truth to its rows of runs.csv and steps.csv."""

from statistics import fmean, mode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from continent_bench.answers import Graph, from_edges
from continent_bench.running import status
from continent_bench.scoring.case import Case
from continent_bench.scoring.metrics import f1, same_partition, scores, shd
from continent_bench.settings import plugins
from continent_bench.settings.errors import ConfigError

Record = dict[str, Any]

MAJORITY = 0.5  # the share of the graphs that must have an edge; a tie keeps it
VIEW_COLUMNS = {"models": "models", "model_shd_norm": "shd_norm", "exact_partition": "exact"}  # each after its view

# No metric's file may take the name of a column that runs.csv has anyway.
FIXED_COLUMNS = {
    *("study", "experiment", "source", "mechanism", "noise", "d", "seed", "method", "aggregate"),
    *("status", "seconds", "weight", "shd_norm", "sid_norm", "f1", "f1_reversed", "true_models", *VIEW_COLUMNS),
    *("held_out_shd_norm", "held_out_sid_norm", "held_out_f1"),
    *(f"{view}_{column}" for view in ("running", "merged") for column in VIEW_COLUMNS.values()),
}


def metric_names(plugin_folder: str = "") -> list[str]:
    """The columns that the metrics' files add to runs.csv: ours, and then the user's."""
    files = plugins.files("metrics", plugin_folder)
    for name, file in files.items():
        if name in FIXED_COLUMNS:
            raise ConfigError(f"{file}: runs.csv already has a column {name}; give the file another name")
    return list(files)


def metric_description(name: str, plugin_folder: str = "") -> str:
    """The first line of its file's docstring."""
    docstring = plugins.load("metrics", name, plugin_folder).__doc__ or ""
    return docstring.strip().partition("\n")[0] or name


def score_run(result: Record, truth: Record, plugin_folder: str = "") -> tuple[list[Record], list[Record]]:
    """A row per way of combining the final graphs, and such rows for every answer on the way."""
    outcome = {"status": result["status"], "seconds": result.get("seconds"), "weight": truth.get("weight", 1.0)}
    run = truth["run"] | outcome
    if result["status"] != status.OK:
        return [run | {"aggregate": "union"}], []
    if "scores" in result:  # release 0.1.0 published no graphs, so its runs have just the metrics of that time
        return [run | row for row in result["scores"]], [truth["run"] | row for row in result["steps"]]

    true_graphs = _graphs(truth, truth["run"]["d"])
    scored = [_score_answer(answer, truth, true_graphs) for answer in result["answers"]]
    steps = []
    for answer, rows in zip(result["answers"], scored):
        if answer["episode"]:
            step = truth["run"] | {"episode": answer["episode"]}
            steps += [step | row for row in rows]

    cases = _cases(result["answers"][-1], truth, true_graphs)
    runs = [run | row | _measure(cases[row["aggregate"]], plugin_folder) for row in scored[-1]]
    return runs, steps


def _graphs(record: Record, d: int) -> list[Graph]:
    return [from_edges(edges, d) for edges in record["graphs"]]


def _cases(answer: Record, truth: Record, true_graphs: list[Graph]) -> dict[str, Case]:
    """By aggregate."""
    d = truth["run"]["d"]
    graphs = _graphs(answer, d)
    seen = answer["episode"]
    return {
        name: Case(
            truth=_graph_if_given(truth["overall"], d),
            graph=graph,
            firm=_graph_if_given(answer.get("firm"), d),
            changes=_changes_if_given(answer.get("changes"), seen),
            true_changes=_changes_if_given(truth.get("changes"), seen),
            tiers=truth.get("tiers"),
            labels=answer["labels"],
            true_labels=truth["labels"] and truth["labels"][:seen],
            graphs=graphs,
            true_graphs=true_graphs,
        )
        for name, graph in _aggregates(answer, graphs).items()
    }


def _graph_if_given(edges: list[tuple[int, int]] | None, d: int) -> Graph | None:
    return None if edges is None else from_edges(edges, d)


def _changes_if_given(changes: list[list[int]] | None, seen: int | None) -> NDArray[np.int64] | None:
    return None if changes is None else np.array(changes[:seen], dtype=np.int64)


def _measure(case: Case, plugin_folder: str) -> Record:
    values = {}
    for name in metric_names(plugin_folder):
        value = plugins.load("metrics", name, plugin_folder).score(case)
        values[name] = None if value is None else float(value)  # NumPy's numbers do not suit JSON
    return values


def _score_answer(answer: Record, truth: Record, true_graphs: list[Graph]) -> list[Record]:
    d = truth["run"]["d"]
    graphs = _graphs(answer, d)
    facts = _score_models(answer, graphs, truth, true_graphs) | _score_views(answer, truth, true_graphs)
    if truth["overall"] is None and not true_graphs:
        return [{"aggregate": name} | facts for name in _aggregates(answer, graphs)]
    if truth["overall"] is None:
        by_episode = _score_episodes(answer, graphs, truth, true_graphs)
        return [{"aggregate": "union"} | by_episode | facts]

    overall = from_edges(truth["overall"], d)
    rows = []
    for name, graph in _aggregates(answer, graphs).items():
        row = {"aggregate": name, "f1_reversed": f1(overall, graph.T)}
        rows.append(row | scores(overall, graph) | facts)
    return rows


def _aggregates(answer: Record, graphs: list[Graph]) -> dict[str, Graph]:
    """Each way in which the answer's graphs can become one."""
    combined = {"union": np.any(graphs, axis=0)}
    if answer["vote"]:
        combined["majority"] = np.mean(graphs, axis=0) >= MAJORITY
    if answer.get("best") is not None:
        combined["best"] = graphs[answer["best"]]
    return combined


def _score_episodes(answer: Record, graphs: list[Graph], truth: Record, true_graphs: list[Graph]) -> Record:
    """Where no single graph is true, each episode's graph meets that episode's truth."""
    true_labels = truth["labels"][: answer["episode"]]
    if answer["labels"]:
        return _mean_scores(true_graphs, true_labels, graphs, answer["labels"])
    union = np.any(graphs, axis=0)
    return _mean_scores(true_graphs, true_labels, [union], [0] * len(true_labels))


def _score_models(answer: Record, graphs: list[Graph], truth: Record, true_graphs: list[Graph]) -> Record:
    """The columns that are the same however the graphs are combined."""
    labels = answer["labels"]
    facts: Record = {"models": len(graphs) if labels else 1}
    if labels and truth["labels"]:
        true_so_far = truth["labels"][: len(labels)]
        facts |= _score_contexts(true_graphs, true_so_far, graphs, labels)
    if answer.get("held_out") and true_graphs:
        held_out = _mean_scores(true_graphs, truth["held_out"], graphs, answer["held_out"])
        facts |= {f"held_out_{name}": value for name, value in held_out.items()}
    return facts


def _score_views(answer: Record, truth: Record, true_graphs: list[Graph]) -> Record:
    """The running models and the merged contexts. An answer with labels and neither view is its own merged one."""
    views = {name: answer[name] for name in ("running", "merged") if answer.get(name)}
    if not views and answer["labels"]:
        views = {"merged": answer}
    facts: Record = {}
    for name, view in views.items():
        own = _score_models(view, _graphs(view, truth["run"]["d"]), truth, true_graphs)
        facts |= {f"{name}_{column}": own[key] for key, column in VIEW_COLUMNS.items() if key in own}
    return facts


def _score_contexts(true_graphs: list[Graph], true_labels: list[int], graphs: list[Graph], labels: list[int]) -> Record:
    """Each model is compared with the graph of the context that most of its episodes come from."""
    grouping = {"true_models": len(set(true_labels)), "exact_partition": int(same_partition(labels, true_labels))}
    if not true_graphs:
        return grouping
    distances = []
    for model in set(labels):
        origins = [true_label for true_label, label in zip(true_labels, labels) if label == model]
        distances.append(shd(true_graphs[mode(origins)], graphs[model]))
    d = len(true_graphs[0])
    pairs = d * (d - 1) / 2
    return grouping | {"model_shd_norm": fmean(distances) / pairs}


def _mean_scores(true_graphs: list[Graph], true_labels: list[int], graphs: list[Graph], labels: list[int]) -> Record:
    """The mean over episodes. Many share their true graph and their model, and each such pairing is scored once."""
    pairings = list(zip(true_labels, labels))
    known = {(context, model): scores(true_graphs[context], graphs[model]) for context, model in set(pairings)}
    by_episode = [known[pairing] for pairing in pairings]
    return {name: fmean(episode[name] for episode in by_episode) for name in by_episode[0]}
