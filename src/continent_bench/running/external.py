"""Run a program in any language as a method: COMMAND episodes.csv graph.csv settings.json. See docs/methods.md."""

import csv
import json
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from continent_bench.answers import Graph, Rows, from_edges

EXACT_FORMAT = "%.17g"  # 17 digits give back the same double
SEEDS = 2**31  # many languages take a signed 32-bit integer
# The system kills a program when memory runs out. A shell reports a signal as 128 plus its number.
KILLED_CODES = (-signal.SIGKILL, 128 + signal.SIGKILL)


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
    edges = []
    for line in lines[1:]:
        if len(line) != 2 or not set(line) <= set(names):
            raise ValueError(f"expected each edge as two of {names}, got {line}")
        cause, effect = line
        edges.append((names.index(cause), names.index(effect)))
    return from_edges(edges, len(names))


def run(command: list[str], episodes: list[Rows], seed: int, /, **settings: Any) -> Graph:
    with tempfile.TemporaryDirectory() as folder:
        episodes_file = Path(folder, "episodes.csv")
        graph_file = Path(folder, "graph.csv")
        settings_file = Path(folder, "settings.json")
        names = write_episodes(episodes, episodes_file)
        settings_file.write_text(json.dumps({"seed": seed % SEEDS} | settings))
        done = subprocess.run([*command, episodes_file, graph_file, settings_file])
        if done.returncode in KILLED_CODES:
            raise MemoryError(f"{command} was killed")
        done.check_returncode()
        return read_graph(graph_file, names)
