"""Edges as CSV, GraphML and DOT. Column names stay text in each."""

import csv
import io
import re

import networkx as nx

from continent.explain.summary import Answered, answer_of
from continent.output.escaping import visible

FORMULA_STARTS = ("=", "+", "-", "@")
ENTITY_START = re.compile(r"&(?=#?\w+;)")  # Graphviz would draw &amp; in a label as &
BEFORE_QUOTE = re.compile(r'\\+(?="|$)')  # in DOT, only these backslashes would be taken for escapes


def edges_csv(answer: Answered) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["context", "cause", "effect", "bits", "direction", "direction_bits"])
    for k, context in enumerate(answer_of(answer).contexts):
        for edge in context.edges:
            writer.writerow([k, _cell(edge.cause), _cell(edge.effect), edge.bits, edge.direction, edge.direction_bits])
    return text.getvalue()


def _cell(name: object) -> object:
    """A name that a spreadsheet would run as a formula gets a leading apostrophe."""
    is_formula = isinstance(name, str) and name.lstrip().startswith(FORMULA_STARTS)
    return f"'{name}" if is_formula else name


def graphml(answer: Answered, context: int) -> str:
    answer = answer_of(answer)
    graph = nx.DiGraph()
    graph.add_nodes_from(map(visible, answer.variables))
    for edge in answer.contexts[context].edges:
        facts = {"bits": edge.bits, "direction": edge.direction}
        if edge.direction_bits is not None:
            facts["direction_bits"] = edge.direction_bits
        graph.add_edge(visible(edge.cause), visible(edge.effect), **facts)
    buffer = io.BytesIO()
    nx.write_graphml(graph, buffer)
    return buffer.getvalue().decode()


def dot(answer: Answered, context: int) -> str:
    answer = answer_of(answer)
    lines = [f"  {_quoted(name)} [label={_label(name)}];" for name in answer.variables]
    for edge in answer.contexts[context].edges:
        style = "dashed" if edge.direction == "toss-up" else "solid"
        lines.append(f'  {_quoted(edge.cause)} -> {_quoted(edge.effect)} [label="{edge.bits:.0f}", style={style}];')
    return "\n".join([f"digraph context_{context} {{", *lines, "}\n"])


def _quoted(name: object) -> str:
    """A node's name, which programs read back as it is written."""
    return _in_quotes(BEFORE_QUOTE.sub(r"\g<0>\g<0>", visible(name)))


def _label(name: object) -> str:
    """What Graphviz draws as this name."""
    return _in_quotes(ENTITY_START.sub("&amp;", visible(name).replace("\\", "\\\\")))


def _in_quotes(text: str) -> str:
    escaped = text.replace('"', '\\"')
    return f'"{escaped}"'
