"""A user's own data set and its true graph, read as `continent fit` would read them."""

import warnings
from collections.abc import Hashable
from glob import glob
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from continent import InputError, InputWarning
from continent.data.columns import Columns, find
from continent.data.episodes import read_episodes
from continent.data.reading import Reading, read_table
from continent.data.splitting import split
from continent_bench.answers import Graph, Rows, from_edges
from continent_bench.settings.errors import ConfigError, require
from continent_bench.settings.schema import Experiment

NamedEdges = list[tuple[Hashable, Hashable]]


def read(design: Experiment) -> tuple[list[Rows], Graph]:
    files = sorted(glob(design.path))
    require(files, "path", "a file, or a pattern that matches some", design.path)
    try:
        with warnings.catch_warnings(action="once", category=InputWarning):
            episodes, variables = _episodes(files, Reading(by=design.by or None))
        graph = _truth(Path(design.truth), variables)
    except InputError as error:
        raise ConfigError(str(error)) from None
    is_acyclic = nx.is_directed_acyclic_graph(nx.DiGraph(graph))
    require(is_acyclic, design.truth, "a graph without cycles", "a cycle")
    return episodes, graph


def _episodes(files: list[str], how: Reading) -> tuple[list[Rows], list[Hashable]]:
    """Also the variables' names."""
    episodes = []
    columns = Columns()
    for file in files:
        table = read_table(Path(file), how)
        reads = read_episodes(split(table, how) if how.by else table, file, columns)
        episodes += [read.rows for read in reads]
        columns = reads[0].columns
    return episodes, columns.variables


def _truth(path: Path, variables: list[Hashable]) -> Graph:
    def place(name: Hashable) -> int:
        return variables.index(find(name, variables))

    table = read_table(path, Reading())
    try:
        is_list = "cause" in table.columns.str.lower()
        named = _listed_edges(table) if is_list else _matrix_edges(table, variables)
        edges = [(place(cause), place(effect)) for cause, effect in named]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return from_edges(edges, len(variables))


def _listed_edges(table: pd.DataFrame) -> NamedEdges:
    """An edge per row, under the header cause,effect."""
    ends = table[[find("cause", table), find("effect", table)]]
    return [(cause, effect) for cause, effect in ends.to_numpy()]


def _matrix_edges(table: pd.DataFrame, variables: list[Hashable]) -> NamedEdges:
    """A matrix under the variables' names, in which [i, j] is 1 if i causes j. A first column may name the rows."""
    matrix = table[[find(name, table) for name in variables]]
    rows_are_named = table.columns[0] not in matrix
    causes = pd.Index(table.iloc[:, 0] if rows_are_named else table.columns)
    is_binary = matrix.isin([0, 1]).all(axis=None)
    if len(causes) != len(matrix) or not is_binary:
        raise InputError("expected the columns cause and effect, or a square matrix of 0 and 1")
    return [(causes[i], variables[j]) for i, j in np.argwhere(matrix.to_numpy())]
