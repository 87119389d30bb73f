"""Run a program in any language as a method: COMMAND episodes.csv graph.csv settings.json. See docs/methods.md."""

import csv
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from continent_bench.answers import Graph, Rows, from_edges


def write_episodes(episodes: list[Rows], path: Path) -> list[str]:
    """Returns the variables' names."""
    names = [f"X{j}" for j in range(episodes[0].shape[1])]
    table = np.vstack([np.column_stack([np.full(len(rows), k), rows]) for k, rows in enumerate(episodes)])
    np.savetxt(path, table, "%.17g", ",", header=",".join(["episode", *names]), comments="")
    return names


def read_graph(path: Path, names: list[str]) -> Graph:
    lines = [[cell.strip() for cell in line] for line in csv.reader(path.read_text("utf-8-sig").splitlines()) if line]
    if lines[:1] != [["cause", "effect"]]:
        raise ValueError(f"expected the graph file to begin with cause,effect, got {lines[:1]}")
    if bad := [line for line in lines[1:] if len(line) != 2 or not set(line) <= set(names)]:
        raise ValueError(f"expected each edge as two of {names}, got {bad[0]}")
    return from_edges([(names.index(cause), names.index(effect)) for cause, effect in lines[1:]], len(names))


def run(command: list[str], episodes: list[Rows], seed: int, /, **settings: Any) -> Graph:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("episodes.csv", "graph.csv", "settings.json")]
        names = write_episodes(episodes, files[0])
        files[2].write_text(json.dumps({"seed": seed % 2**31} | settings))
        done = subprocess.run([*command, *files])
        if done.returncode in (-9, 137):  # what the system does to a program when memory runs out
            raise MemoryError(f"{command} was killed")
        done.check_returncode()
        return read_graph(files[1], names)
