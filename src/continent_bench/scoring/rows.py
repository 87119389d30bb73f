"""From one run's answers and its truth to its rows of runs.csv and steps.csv."""

from statistics import fmean, mode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from continent_bench.answers import Break, Graph, Link, from_edges, to_edges
from continent_bench.running import status
from continent_bench.running.records import as_matrix
from continent_bench.scoring.case import Case
from continent_bench.scoring.claims import calibration
from continent_bench.scoring.classes import has_cycle
from continent_bench.scoring.metrics import edge_scores, f1, same_partition, scores, shd
from continent_bench.settings import plugins
from continent_bench.settings.errors import ConfigError

Record = dict[str, Any]

MAJORITY = 0.5  # the share of the episodes that must have an edge; a tie keeps it
LARGEST_EXAMPLE = 15  # variables: more would not fit a column of a paper
VIEW_COLUMNS = {"models": "models", "model_shd_norm": "shd_norm", "exact_partition": "exact"}  # each after its view

# No metric's file may take the name of a column that runs.csv has anyway.
FIXED_COLUMNS = {
    *("study", "experiment", "source", "mechanism", "noise", "d", "seed", "method", "aggregate"),
    *(
        "status",
        "run",
        "reason",
        "edges",
        "true_edges",
        "method_commit",
        "seconds",
        "weight",
        "variant",
        "shd_norm",
        "sid_norm",
        "f1",
        "f1_reversed",
        "true_models",
        *VIEW_COLUMNS,
    ),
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


def score_run(result: Record, truth: Record, plugin_folder: str = "") -> tuple[list[Record], list[Record]]:
    """A row per way of combining the final graphs, and such rows for every answer on the way."""
    outcome = {"status": result["status"], "seconds": result.get("seconds"), "weight": truth.get("weight", 1.0)}
    run = truth["run"] | outcome
    if result["status"] == status.UNSUPPORTED and "data" not in result:  # as format 1 stored it
        run["status"] = status.SKIPPED
    if result["status"] != status.OK:
        return [run | {"aggregate": "union"}], []

    true_graphs = _graphs(truth, truth["run"]["d"])
    if kept := result["answers"][-1].get("kept"):  # the method got just these episodes
        truth = truth | {key: [truth[key][k] for k in kept] for key in ("labels", "changes") if truth.get(key)}
    steps = []
    for answer in result["answers"]:
        cases = _cases(answer, truth, true_graphs)
        facts = _score_models(answer, truth, true_graphs) | _score_views(answer, truth, true_graphs)
        rows = [{"aggregate": name} | _score_graph(case) | facts for name, case in cases.items()]
        if answer["episode"]:
            steps += [truth["run"] | {"episode": answer["episode"]} | row for row in rows]
    finals = [(row, cases[row["aggregate"]]) for row in rows]
    return [run | row | _measure(case, plugin_folder) | _example(run, case) for row, case in finals], steps


def _example(run: Record, case: Case) -> Record:
    """The edges of a first seed's small graphs, such as "0>1 2>1", so that they can be drawn from the table."""
    if run["seed"] or run["d"] > LARGEST_EXAMPLE or case.truth is None:
        return {}
    graphs = {"true_edges": case.truth, "edges": case.graph}
    return {name: " ".join(f"{i}>{j}" for i, j in to_edges(graph)) or "none" for name, graph in graphs.items()}


def _graphs(record: Record, d: int) -> list[Graph]:
    return [from_edges(edges, d) for edges in record["graphs"]]


def _cases(answer: Record, truth: Record, true_graphs: list[Graph]) -> dict[str, Case]:
    """By aggregate."""
    d = truth["run"]["d"]
    graphs = _graphs(answer, d)
    seen = answer["episode"]
    rankings: Record = {name: as_matrix(answer[name], d) for name in ("scores", "probabilities") if name in answer}
    aggregates = _aggregates(answer, graphs)
    if truth["overall"] is None and true_graphs:  # each episode's own graph is scored, so none are combined
        aggregates = {"union": aggregates["union"]}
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
            suspects=answer.get("suspects"),
            origins=truth.get("origins"),
            **rankings,
            **_timing(answer, truth),
        )
        for name, graph in aggregates.items()
    }


def _timing(answer: Record, truth: Record) -> Record:
    """The fields of a `Case` that only a time series has. A truth with a cycle is scored as its graph would be."""
    if not truth.get("timing"):
        return {"is_series": has_cycle(truth["overall"] or [])}
    fields: Record = {"is_series": True, "tolerance": truth["timing"]["tolerance"]}
    for prefix, record in (("", answer), ("true_", truth["timing"])):
        for name, typed in (("links", Link._make), ("breaks", Break._make), ("break_rows", tuple)):
            if record.get(name) is not None:
                fields[prefix + name] = [typed(entry) for entry in record[name]]
    return fields


def _graph_if_given(edges: list[tuple[int, int]] | None, d: int) -> Graph | None:
    return None if edges is None else from_edges(edges, d)


def _changes_if_given(changes: list[list[int]] | None, seen: int | None) -> NDArray[np.int64] | None:
    return None if changes is None else np.array(changes[:seen], dtype=np.int64)


def _measure(case: Case, plugin_folder: str) -> Record:
    values: Record = dict(calibration(case))
    for name in metric_names(plugin_folder):
        value = plugins.load("metrics", name, plugin_folder).score(case)
        values[name] = None if value is None else float(value)  # NumPy's numbers do not suit JSON
    return values


def _score_graph(case: Case) -> Record:
    if case.truth is None:
        return _mean_scores(case.pairs) if case.pairs else {}
    measure = edge_scores if case.is_series else scores
    return measure(case.truth, case.graph) | {"f1_reversed": f1(case.truth, case.graph.T)}


def _aggregates(answer: Record, graphs: list[Graph]) -> dict[str, Graph]:
    """Each way in which the answer's graphs can become one."""
    combined = {"union": np.any(graphs, axis=0)}
    if answer["vote"] or answer["labels"]:
        by_episode = [graphs[label] for label in answer["labels"]] if answer["labels"] else graphs
        combined["majority"] = np.mean(by_episode, axis=0) >= MAJORITY
    if answer.get("best") is not None:
        combined["best"] = graphs[answer["best"]]
    return combined


def _score_models(answer: Record, truth: Record, true_graphs: list[Graph]) -> Record:
    """The columns that are the same however the graphs are combined."""
    labels, graphs = answer["labels"], _graphs(answer, truth["run"]["d"])
    facts: Record = {"models": len(graphs) if labels else 1}
    if labels and truth["labels"]:
        true_so_far = truth["labels"][: len(labels)]
        facts |= _score_contexts(true_graphs, true_so_far, graphs, labels)
    if answer.get("held_out") and true_graphs:
        pairings = zip(truth["held_out"], answer["held_out"])
        held_out = _mean_scores([(true_graphs[context], graphs[model]) for context, model in pairings])
        facts |= {f"held_out_{name}": value for name, value in held_out.items()}
    return facts


def _score_views(answer: Record, truth: Record, true_graphs: list[Graph]) -> Record:
    """The running models and the merged contexts. An answer with labels and neither view is its own merged one."""
    views = {name: answer[name] for name in ("running", "merged") if answer.get(name)}
    if not views and answer["labels"]:
        views = {"merged": answer}
    facts: Record = {}
    for name, view in views.items():
        own = _score_models(view, truth, true_graphs)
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


def _mean_scores(pairs: list[tuple[Graph, Graph]]) -> Record:
    by_episode = [scores(truth, graph) for truth, graph in pairs]
    return {name: fmean(episode[name] for episode in by_episode) for name in by_episode[0]}
