"""The metrics job: from a batch's graphs and its truth to rows of runs.csv and steps.csv."""

import json
import sys
from pathlib import Path
from statistics import fmean, mode
from typing import Any

import numpy as np

from continent_bench.answers import Graph, from_edges
from continent_bench.files import write_atomically
from continent_bench.metrics import f1, same_partition, scores, shd

Record = dict[str, Any]


def score_run(result: Record, truth: Record) -> tuple[list[Record], list[Record]]:
    """A row per way of combining the final graphs, and such rows for every answer on the way."""
    run = truth["run"] | {"status": result["status"], "seconds": result["seconds"]}
    if result["status"] != "ok":
        return [run | {"aggregate": "union"}], []
    scored = [(answer["episode"], _score_answer(answer, truth)) for answer in result["answers"]]
    steps = [truth["run"] | {"episode": episode} | row for episode, rows in scored if episode for row in rows]
    return [run | row for row in scored[-1][1]], steps


def _score_answer(answer: Record, truth: Record) -> list[Record]:
    d = truth["run"]["d"]
    graphs, true = ([from_edges(edges, d) for edges in side["graphs"]] for side in (answer, truth))
    labels = answer["labels"]
    facts: Record = {"models": len(graphs) if labels else 1}
    if labels and truth["labels"]:
        facts |= _score_contexts(graphs, labels, true, truth["labels"][: len(labels)])
    if answer.get("held_out"):
        held_out = _mean_scores(true, truth["held_out"], graphs, answer["held_out"])
        facts |= {f"held_out_{name}": value for name, value in held_out.items()}
    if truth["overall"] is None:  # no single graph is true, so each episode's graph meets that episode's truth
        true_labels = truth["labels"][: answer["episode"]]
        if not labels:
            graphs, labels = [np.any(graphs, axis=0)], [0] * len(true_labels)
        return [{"aggregate": "union"} | _mean_scores(true, true_labels, graphs, labels) | facts]
    combined = {"union": np.any(graphs, axis=0)}
    if answer["vote"]:
        combined["majority"] = np.mean(graphs, axis=0) >= 0.5
    if "best" in answer:
        combined["best"] = graphs[answer["best"]]
    overall = from_edges(truth["overall"], d)
    return [
        {"aggregate": name, "f1_reversed": f1(overall, graph.T)} | scores(overall, graph) | facts
        for name, graph in combined.items()
    ]


def _score_contexts(graphs: list[Graph], labels: list[int], true: list[Graph], true_labels: list[int]) -> Record:
    """Each model is compared with the graph of the context that most of its episodes come from."""
    homes = {k: mode(t for label, t in zip(labels, true_labels) if label == k) for k in set(labels)}
    pairs = len(true[0]) * (len(true[0]) - 1) / 2
    return {
        "true_models": len(set(true_labels)),
        "exact_partition": int(same_partition(labels, true_labels)),
        "model_shd_norm": fmean(shd(true[home], graphs[k]) for k, home in homes.items()) / pairs,
    }


def _mean_scores(true: list[Graph], true_labels: list[int], graphs: list[Graph], labels: list[int]) -> Record:
    pairs = list(zip(true_labels, labels))
    known = {(t, k): scores(true[t], graphs[k]) for t, k in set(pairs)}
    return {name: fmean(known[pair][name] for pair in pairs) for name in known[pairs[0]]}


def main(study: str, method: str, graphs: str, truth: str, output: str) -> None:
    results, truths = (json.loads(Path(path).read_text()) for path in (graphs, truth))
    tables: dict[str, list[Record]] = {"runs": [], "steps": []}
    for result, known in zip(results, truths, strict=True):
        if result["status"] == "not asked for":
            continue
        for table, rows in zip(tables.values(), score_run(result, known)):
            table += [{"study": study, "method": method} | row for row in rows]
    write_atomically(Path(output), json.dumps(tables).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
