"""A user's own data set and its true graph, read as `continent fit` would read them."""

import warnings
from collections.abc import Hashable
from glob import glob
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from continent import InputError, InputWarning
from continent.columns import Columns, find
from continent.episodes import read_episode
from continent.files import Reading, read_table, split
from continent_bench.answers import Graph, Rows, from_edges
from continent_bench.schema import ConfigError, Experiment, require


def read(design: Experiment) -> tuple[list[Rows], Graph]:
    files, how = sorted(glob(design.path)), Reading(by=design.by or None)
    require(files, "path", "a file, or a pattern that matches some", design.path)
    episodes, columns = [], Columns()
    try:
        with warnings.catch_warnings(action="once", category=InputWarning):
            for file in files:
                table = read_table(Path(file), how)
                for _, part in split(table, how) if how.by else [("", table)]:
                    rows, _, columns = read_episode(part, file, columns)
                    episodes.append(rows)
        graph = _truth(Path(design.truth), columns.variables)
    except InputError as error:
        raise ConfigError(str(error)) from None
    require(nx.is_directed_acyclic_graph(nx.DiGraph(graph)), design.truth, "a graph without cycles", "a cycle")
    return episodes, graph


def _truth(path: Path, variables: list[Hashable]) -> Graph:
    """Edges under the header cause,effect, or a matrix under the names in which [i, j] is 1 if i causes j."""
    table = read_table(path, Reading())
    try:
        if "cause" in table.columns.str.lower():
            edges = table[[find("cause", table), find("effect", table)]].to_numpy()
        else:
            matrix = table[[find(name, table) for name in variables]]
            causes = table.iloc[:, 0] if table.columns[0] not in matrix else table.columns
            if len(causes) != len(matrix) or not matrix.isin([0, 1]).all(axis=None):
                raise InputError("expected the columns cause and effect, or a square matrix of 0 and 1")
            edges = [(pd.Index(causes)[i], variables[j]) for i, j in np.argwhere(matrix.to_numpy())]
        places = [(variables.index(find(i, variables)), variables.index(find(j, variables))) for i, j in edges]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return from_edges(places, len(variables))
