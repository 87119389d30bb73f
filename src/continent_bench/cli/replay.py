"""`continent replay` and `continent export`: one stored run, in the foreground or as CSV files."""

import json
import pdb
import traceback
from pathlib import Path

import pandas as pd

from continent_bench.answers import Graph, Unsupported, to_edges
from continent_bench.running import external
from continent_bench.running.harness import seed_of
from continent_bench.running.stored import load_run
from continent_bench.settings.errors import require


def replay(results: Path, name: str, debug: bool) -> int:
    """In this process, with no limit on time or memory. Nothing is stored."""
    stored = load_run(results, name)
    is_callable = stored.method.command or stored.method.terms.file.endswith(".py")
    require(is_callable, name, "a run that was made in this folder, as a snapshot keeps no rule's command", "none")
    try:
        answers = stored.method.answers(stored.label, stored.given)
    except Unsupported as reason:
        print(f"unsupported: {reason}")
        return 0
    except Exception as error:
        traceback.print_exc()
        if debug:
            pdb.post_mortem(error.__traceback__)
        return 1
    for number, edges in enumerate(answers[-1]["graphs"]):
        print(f"graph {number}:", ", ".join(f"X{cause} -> X{effect}" for cause, effect in edges) or "no edge")
    is_same = json.loads(json.dumps(answers)) == stored.record.get("answers")
    print("The stored run gave the same." if is_same else f"The stored run ({stored.status}) gave something else.")
    return 0


def export(results: Path, name: str, folder: Path) -> int:
    stored = load_run(results, name)
    truth, answer = stored.truth, stored.answer
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in ("held_out.csv", "answer.csv"):  # which this run may lack
        (folder / earlier).unlink(missing_ok=True)
    settings = stored.method.settings(stored.label, stored.given)
    external.write_inputs(folder, stored.episodes, seed_of(stored.episodes), settings)
    if stored.given.held_out:
        external.write_episodes(stored.given.held_out, folder / "held_out.csv")
    overall = {} if truth.overall is None else {"overall": truth.overall}
    _write_graphs(overall | {str(number): graph for number, graph in enumerate(truth.graphs)}, folder / "truth.csv")
    if answer:
        _write_graphs({str(number): graph for number, graph in enumerate(answer.graphs)}, folder / "answer.csv")
    labels = {"episode": range(len(stored.episodes)), "truth": truth.labels, "answer": answer and answer.labels}
    pd.DataFrame(labels).to_csv(folder / "contexts.csv", index=False)
    print(f"Wrote {folder}")
    return 0


def _write_graphs(graphs: dict[str, Graph], path: Path) -> None:
    edges = [(name, f"X{cause}", f"X{effect}") for name, graph in graphs.items() for cause, effect in to_edges(graph)]
    pd.DataFrame(edges, columns=["graph", "cause", "effect"]).to_csv(path, index=False)
