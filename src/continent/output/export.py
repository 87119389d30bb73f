"""Edges as CSV, GraphML and DOT. Column names stay text in each."""

import csv
import io
from typing import Any

import networkx as nx

from continent.output.text import visible

FIELDS = ["cause", "effect", "bits", "direction", "direction_bits"]


def edges_csv(answer: dict[str, Any]) -> str:
    """A name that a spreadsheet would run as a formula gets a leading apostrophe."""

    def cell(value: object) -> object:
        formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if formula else value

    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["context", *FIELDS])
    for k, context in enumerate(answer["contexts"]):
        writer.writerows([k, *(cell(edge[name]) for name in FIELDS)] for edge in context["edges"])
    return text.getvalue()


def graphml(answer: dict[str, Any], context: int) -> str:
    graph = nx.DiGraph()
    graph.add_nodes_from(map(visible, answer["variables"]))
    for edge in answer["contexts"][context]["edges"]:
        facts = {name: edge[name] for name in FIELDS[2:] if edge[name] is not None}
        graph.add_edge(visible(edge["cause"]), visible(edge["effect"]), **facts)
    nx.write_graphml(graph, buffer := io.BytesIO())
    return buffer.getvalue().decode()


def dot(answer: dict[str, Any], context: int) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    name = {variable: f'"{visible(variable).translate(escapes)}"' for variable in answer["variables"]}
    lines = [f"  {quoted} [label={quoted}];" for quoted in name.values()]
    for edge in answer["contexts"][context]["edges"]:
        style = "dashed" if edge["direction"] == "toss-up" else "solid"
        lines.append(f'  {name[edge["cause"]]} -> {name[edge["effect"]]} [label="{edge["bits"]:.0f}", style={style}];')
    return "\n".join([f"digraph context_{context} {{", *lines, "}\n"])
