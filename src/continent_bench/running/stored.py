"""One run of a results folder or of a snapshot, read back by its name."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from continent_bench.answers import Answer, Break, Link, Rows, from_edges
from continent_bench.running import orders
from continent_bench.running.files import Record, by_seed, read, run_name
from continent_bench.running.job import Method, Terms
from continent_bench.running.plan import Plan
from continent_bench.running.published import graphs_file
from continent_bench.running.records import as_matrix
from continent_bench.running.sketches import are_alike, sketch
from continent_bench.settings import schema
from continent_bench.settings.errors import require, require_among
from continent_bench.streams.archive import Given
from continent_bench.streams.make import stream
from continent_bench.streams.stream import Truth


@dataclass(frozen=True)
class StoredRun:
    given: Given
    truth: Truth
    record: Record  # as it is stored
    method: Method
    label: Record

    @property
    def episodes(self) -> list[Rows]:
        return self.given.episodes

    @property
    def status(self) -> str:
        return self.record["status"]

    @property
    def answer(self) -> Answer | None:
        """The method's last, or None if it gave none."""
        answers = self.record.get("answers")
        return _answer(answers[-1], self.episodes[0].shape[1]) if answers else None


def load_run(results: str | Path, name: str) -> StoredRun:
    """`name` is as in the column `run` of runs.csv. The episodes are made anew, and checked against the stored run."""
    results = Path(results)
    require((results / "config.json").is_file(), "the results", "a folder with a config.json", str(results))
    require(name.count("/") == 2, "the run", "a name from the column `run` of runs.csv", name)
    method, point, _ = name.split("/")
    plan = _plan(read(results / "config.json"), method, point)
    runs = {run_name(method, point, asdict(run)): run for own in plan.runs[point] for run in own}
    require_among("the run", [name], runs)
    run = runs[name]
    stored = by_seed(file for file in _files(results, point, method) if file.exists()).get(run.seed, [])
    record = next((own for own in stored if own["run"] == asdict(run)), {})
    require(record, name, "a run that has been made", "none")

    made = stream(plan.points[point].design, run)
    given = Given(made.episodes, made.held_out, made.categorical, made.targets)
    is_same = "data" not in record or are_alike(record["data"], sketch(given))
    require(is_same, name, "the rows of the stored run", "others, as their code or their files have changed")
    terms = Terms(**json.loads(orders.terms(plan, point, method, f"{run.seed}-{run.seed}")))
    [label] = [label for label in terms.labels if label["name"] == name]
    return StoredRun(given, made.truth, record, Method(terms, record.get("command", ())), label)


def _plan(config: Record, method: str, point: str) -> Plan:
    """Of just that method, and of the studies whose name begins that point's."""
    require_among("the run's method", [method], config["method"])
    designs = {study: own for study, own in config["experiment"].items() if point.startswith(study)}
    plan = Plan(
        schema.Config(
            experiment={study: schema.Experiment(**own) for study, own in designs.items()},
            method={method: schema.Method(**config["method"][method])},
            method_folder=config.get("method_folder", ""),
        )
    )
    require_among("the run's experiment", [point], plan.points or config["experiment"])
    return plan


def _files(results: Path, point: str, method: str) -> list[Path]:
    manifest = results / "manifest.json"
    if not manifest.exists():
        return [graphs_file(results, point, method)]
    sources = [own for own in read(manifest)["sources"] if (own["point"], own["method"]) == (point, method)]
    return [results / file for source in sources for file in source["graphs"]]


def _answer(record: Record, d: int) -> Answer:
    readers: dict[str, Any] = {
        "graphs": lambda graphs: [from_edges(edges, d) for edges in graphs],
        "firm": lambda edges: from_edges(edges, d),
        "changes": np.array,
        "scores": lambda pairs: as_matrix(pairs, d),
        "probabilities": lambda pairs: as_matrix(pairs, d),
        "links": lambda links: [Link(*link) for link in links],
        "breaks": lambda breaks: [Break(*found) for found in breaks],
        "running": lambda view: _answer(view, d),
        "merged": lambda view: _answer(view, d),
        "alternatives": lambda others: {name: _answer(other, d) for name, other in others.items()},
    }
    given = {key: value for key, value in record.items() if key not in ("best", "held_out", "kept")}
    return Answer(**{key: readers[key](value) if key in readers else value for key, value in given.items()})
