"""Run a program in any language as a method: COMMAND episodes.csv graph.csv settings.json. See the manual."""

import csv
import json
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from continent_bench.answers import Answer, Graph, Rows, Unsupported, from_edges

ARGUMENTS = ("episodes.csv", "graph.csv", "settings.json")
EXACT_FORMAT = "%.17g"  # 17 digits give back the same double
SEEDS = 2**31  # many languages take a signed 32-bit integer
# The system kills a program when memory runs out. A shell reports a signal as 128 plus its number.
KILLED_CODES = (-signal.SIGKILL, 128 + signal.SIGKILL)
PYTHON = ("python", "python3")  # in a command, these mean the workflow's own, whatever the PATH has
UNSUPPORTED_CODE = 3  # the program cannot take this data; 1 and 2 usually mean a crash and a wrong call


def write_episodes(episodes: list[Rows], path: Path) -> list[str]:
    """Returns the variables' names."""
    names = [f"X{j}" for j in range(episodes[0].shape[1])]
    numbers = np.repeat(np.arange(len(episodes)), [len(rows) for rows in episodes])
    table = np.column_stack([numbers, np.vstack(episodes)])
    header = ",".join(["episode", *names])
    np.savetxt(path, table, fmt=EXACT_FORMAT, delimiter=",", header=header, comments="")
    return names


def read_graph(path: Path, names: list[str]) -> Graph:
    text = path.read_text("utf-8-sig")
    lines = [[cell.strip() for cell in line] for line in csv.reader(text.splitlines()) if line]
    if lines[:1] != [["cause", "effect"]]:
        raise ValueError(f"expected the graph file to begin with cause,effect, got {lines[:1]}")
    return _graph(lines[1:], names)


def read_answers(path: Path, names: list[str]) -> Graph | list[Answer]:
    """The file holds one graph as CSV, or a list of answers as JSON."""
    text = path.read_text("utf-8-sig")
    if not text.lstrip().startswith(("[", "{")):
        return read_graph(path, names)
    given = json.loads(text)
    return [_answer(fields, names) for fields in (given if isinstance(given, list) else [given])]


def _answer(fields: dict[str, Any], names: list[str]) -> Answer:
    """The keys are those of an `Answer`, which refuses any other."""
    readers: dict[str, Callable[[Any], Any]] = {
        "graphs": lambda graphs: [_graph(edges, names) for edges in graphs],
        "firm": lambda edges: _graph(edges, names),
        "changes": np.array,
        "scores": np.array,
        "probabilities": np.array,
        "running": lambda view: _answer(view, names),
        "merged": lambda view: _answer(view, names),
        "alternatives": lambda others: {name: _answer(other, names) for name, other in others.items()},
    }
    given = {key: value for key, value in fields.items() if value is not None}
    return Answer(**{key: readers[key](value) if key in readers else value for key, value in given.items()})


def _graph(named_edges: list[list[str]], names: list[str]) -> Graph:
    edges = []
    for edge in named_edges:
        if len(edge) != 2 or not set(edge) <= set(names):
            raise ValueError(f"expected each edge as two of {names}, got {edge}")
        cause, effect = edge
        edges.append((names.index(cause), names.index(effect)))
    return from_edges(edges, len(names))


def write_inputs(folder: Path, episodes: list[Rows], seed: int, settings: dict[str, Any]) -> list[str]:
    """episodes.csv and settings.json. Returns the variables' names."""
    names = write_episodes(episodes, folder / "episodes.csv")
    if isinstance(settings.get("categorical"), list):
        settings = settings | {"categorical": [names[j] for j in settings["categorical"]]}
    if isinstance(settings.get("targets"), list):
        settings = settings | {"targets": [[names[j] for j in own] for own in settings["targets"]]}
    (folder / "settings.json").write_text(json.dumps({"seed": seed % SEEDS} | settings))
    return names


def run(command: list[str], episodes: list[Rows], seed: int, /, **settings: Any) -> Graph | list[Answer]:
    with tempfile.TemporaryDirectory() as folder:
        names = write_inputs(Path(folder), episodes, seed, settings)
        episodes_file, graph_file, settings_file = (Path(folder, name) for name in ARGUMENTS)
        program = sys.executable if command[0] in PYTHON else command[0]
        code = subprocess.call([program, *command[1:], episodes_file, graph_file, settings_file])
        if code in KILLED_CODES:
            raise MemoryError(f"{shlex.join(map(str, command))} was killed")
        if code == UNSUPPORTED_CODE:
            raise Unsupported("the program says so")
        if code or not graph_file.exists():
            raise RuntimeError(f"{shlex.join(map(str, command))} ended with the exit code {code}, and gave no answer")
        return read_answers(graph_file, names)
