"""Each export opens in the programs that it is for, with the answer's names and facts."""

import codecs
import csv
import json
import shutil
import subprocess

import networkx as nx
import numpy as np
import pytest

from continent.answers.answer import Answer, ContextAnswer, EdgeAnswer
from continent.report import export

NAMES = ["Größe 温度", "R&D <cost>", 'a: "b", c', "node", "alone"]
EDGES = [  # a fact may be missing, or come as any type of number
    EdgeAnswer(NAMES[0], NAMES[1], 80.5, "firm", 12.5, sign=1, size=0.5, low=0.25, high=0.75, says="R&D <rises>"),
    EdgeAnswer(NAMES[1], NAMES[2], 40, "toss-up", 0, sign=0, size=np.float64(1e-30), lags=[0, 3]),
    EdgeAnswer(NAMES[2], NAMES[3], np.float64(9.5), "given", None),
]
ENDS = [(edge.cause, edge.effect) for edge in EDGES]
CONTEXTS = [ContextAnswer(100, ["May"], edges, None, False, False) for edges in (EDGES, [])]
ANSWER = Answer(NAMES, CONTEXTS, differences=[], episodes=[], left_out={}, constant=[], per_episode=[], edges=EDGES)
GRAPHS = pytest.mark.parametrize(("context", "edges"), [(None, EDGES), (0, EDGES), (1, [])])


def facts(edges):
    return [(edge.cause, edge.effect, edge.bits, edge.direction_bits) for edge in edges]


@GRAPHS
def test_networkx_opens_graphml(context, edges):
    graph = nx.parse_graphml(export.graphml(ANSWER, context))
    assert list(graph) == NAMES
    assert [(*ends, own["bits"], own.get("direction_bits")) for *ends, own in graph.edges(data=True)] == facts(edges)


@GRAPHS
def test_igraph_opens_graphml(tmp_path, context, edges):
    igraph = pytest.importorskip("igraph")
    (tmp_path / "graph.graphml").write_text(export.graphml(ANSWER, context), "utf-8")
    graph = igraph.read(str(tmp_path / "graph.graphml"))
    assert graph.is_directed() and graph.vs["name"] == NAMES
    found = [(NAMES[own.source], NAMES[own.target], own["bits"], own["direction_bits"]) for own in graph.es]
    assert [(*own, None if np.isnan(margin) else margin) for *own, margin in found] == facts(edges)


@GRAPHS
@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_dot(context, edges):
    done = subprocess.run(
        ["dot", "-Tjson"], input=export.dot(ANSWER, context).encode(), capture_output=True, check=True
    )
    drawn = json.loads(done.stdout)
    assert [node["_ldraw_"][-1]["text"] for node in drawn["objects"]] == NAMES
    assert [(NAMES[own["tail"]], NAMES[own["head"]]) for own in drawn.get("edges", [])] == ENDS[: len(edges)]


def test_the_table_of_edges_tells_excel_its_encoding():
    written = export.edges_csv(ANSWER).encode()
    assert written.startswith(codecs.BOM_UTF8)
    rows = csv.DictReader(written.decode("utf-8-sig").splitlines())
    assert [(row["context"], row["cause"], row["effect"]) for row in rows] == [("0", *ends) for ends in ENDS]
