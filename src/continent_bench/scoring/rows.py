"""From one run's answers and its truth to its rows of runs.csv and steps.csv."""

from statistics import fmean, mode
from typing import Any

import numpy as np

from continent_bench.answers import Graph, from_edges
from continent_bench.running import status
from continent_bench.scoring.metrics import f1, same_partition, scores, shd

Record = dict[str, Any]

MAJORITY = 0.5  # the share of the graphs that must have an edge; a tie keeps it


def score_run(result: Record, truth: Record) -> tuple[list[Record], list[Record]]:
    """A row per way of combining the final graphs, and such rows for every answer on the way."""
    run = truth["run"] | {"status": result["status"], "seconds": result["seconds"]}
    if result["status"] != status.OK:
        return [run | {"aggregate": "union"}], []
    scored = [_score_answer(answer, truth) for answer in result["answers"]]
    steps = []
    for answer, rows in zip(result["answers"], scored):
        if answer["episode"]:
            step = truth["run"] | {"episode": answer["episode"]}
            steps += [step | row for row in rows]
    return [run | row for row in scored[-1]], steps


def _score_answer(answer: Record, truth: Record) -> list[Record]:
    d = truth["run"]["d"]
    graphs = [from_edges(edges, d) for edges in answer["graphs"]]
    true_graphs = [from_edges(edges, d) for edges in truth["graphs"]]
    facts = _score_models(answer, graphs, truth, true_graphs)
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
    if "best" in answer:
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
    if answer.get("held_out"):
        held_out = _mean_scores(true_graphs, truth["held_out"], graphs, answer["held_out"])
        facts |= {f"held_out_{name}": value for name, value in held_out.items()}
    return facts


def _score_contexts(true_graphs: list[Graph], true_labels: list[int], graphs: list[Graph], labels: list[int]) -> Record:
    """Each model is compared with the graph of the context that most of its episodes come from."""
    distances = []
    for model in set(labels):
        origins = [true_label for true_label, label in zip(true_labels, labels) if label == model]
        distances.append(shd(true_graphs[mode(origins)], graphs[model]))
    d = len(true_graphs[0])
    pairs = d * (d - 1) / 2
    return {
        "true_models": len(set(true_labels)),
        "exact_partition": int(same_partition(labels, true_labels)),
        "model_shd_norm": fmean(distances) / pairs,
    }


def _mean_scores(true_graphs: list[Graph], true_labels: list[int], graphs: list[Graph], labels: list[int]) -> Record:
    """The mean over episodes. Many share their true graph and their model, and each such pairing is scored once."""
    pairings = list(zip(true_labels, labels))
    known = {(context, model): scores(true_graphs[context], graphs[model]) for context, model in set(pairings)}
    by_episode = [known[pairing] for pairing in pairings]
    return {name: fmean(episode[name] for episode in by_episode) for name in by_episode[0]}
