"""Edges as CSV, GraphML and DOT. Column names stay text in each."""

import csv
import io
import re

import networkx as nx

from continent.answers.answer import Answer, EdgeAnswer
from continent.report.escaping import visible
from continent.report.summary import Answered, answer_of

FACTS = ("bits", "direction", "direction_bits", "sign", "size", "low", "high", "says", "lags", "probability")
FORMULA_STARTS = ("=", "+", "-", "@")
ENTITY_START = re.compile(r"&(?=#?\w+;)")  # Graphviz would draw &amp; in a label as &
BEFORE_QUOTE = re.compile(r'\\+(?="|$)')  # in DOT, only these backslashes would be taken for escapes


def edges_csv(answer: Answered) -> str:
    """It begins with a byte-order mark, without which Excel does not take it for UTF-8."""
    text = io.StringIO()
    text.write("\ufeff")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["context", "cause", "effect", *FACTS])
    for k, context in enumerate(answer_of(answer).contexts):
        for edge in context.edges:
            cells = [_fact(edge, name) for name in ("cause", "effect", *FACTS)]
            writer.writerow([k, *map(_cell, cells)])
    return text.getvalue()


def _fact(edge: EdgeAnswer, name: str) -> object:
    """None of the formats has lists, so the lags are parted by blanks."""
    return " ".join(map(str, edge.lags)) if name == "lags" else getattr(edge, name)


def _cell(name: object) -> object:
    """A name that a spreadsheet would run as a formula gets a leading apostrophe."""
    is_formula = isinstance(name, str) and name.lstrip().startswith(FORMULA_STARTS)
    return f"'{name}" if is_formula else name


def graphml(answer: Answered, context: int | None = None) -> str:
    """One context's graph, or with None the whole graph."""
    answer = answer_of(answer)
    graph = nx.DiGraph()
    graph.add_nodes_from((name, {"name": name}) for name in map(visible, answer.variables))  # igraph looks for it
    for edge in _edges(answer, context):
        graph.add_edge(visible(edge.cause), visible(edge.effect), **_known(edge, FACTS))
    buffer = io.BytesIO()
    nx.write_graphml(graph, buffer, infer_numeric_types=True)  # or a fact is declared once for each type it has
    return buffer.getvalue().decode()


def dot(answer: Answered, context: int | None = None) -> str:
    """One context's graph, or with None the whole graph."""
    answer = answer_of(answer)
    lines = [f"  {_quoted(name)} [label={_label(name)}];" for name in answer.variables]
    for edge in _edges(answer, context):
        lines.append(f"  {_quoted(edge.cause)} -> {_quoted(edge.effect)} [{_attributes(edge)}];")
    title = "whole" if context is None else f"context_{context}"
    return "\n".join([f"digraph {title} {{", *lines, "}\n"])


def _edges(answer: Answer, context: int | None) -> list[EdgeAnswer]:
    return answer.edges if context is None else answer.contexts[context].edges


def _known(edge: EdgeAnswer, names: tuple[str, ...]) -> dict[str, object]:
    """Neither format can say that a value is missing."""
    facts = {name: _fact(edge, name) for name in names}
    facts = {name: fact for name, fact in facts.items() if fact not in (None, "")}
    return {name: visible(fact) if isinstance(fact, str) else fact for name, fact in facts.items()}


def _attributes(edge: EdgeAnswer) -> str:
    style = "dashed" if edge.direction == "toss-up" else "solid"
    attributes = [f'label="{edge.bits:.0f}"', f"style={style}"]
    attributes += [] if edge.probability is None else [f"probability={edge.probability}"]
    for name, fact in _known(edge, ("sign", "size", "low", "high", "says", "lags")).items():
        attributes.append(f"effect_{name}={_quoted(fact)}")  # `size` alone is one of Graphviz's own
    return ", ".join(attributes)


def _quoted(name: object) -> str:
    """A node's name, which programs read back as it is written."""
    return _in_quotes(BEFORE_QUOTE.sub(r"\g<0>\g<0>", visible(name)))


def _label(name: object) -> str:
    """What Graphviz draws as this name."""
    return _in_quotes(ENTITY_START.sub("&amp;", visible(name).replace("\\", "\\\\")))


def _in_quotes(text: str) -> str:
    escaped = text.replace('"', '\\"')
    return f'"{escaped}"'
