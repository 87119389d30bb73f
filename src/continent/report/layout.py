"""Where a graph's boxes stand and its arrows run. A point is x + iy in inches, with y downwards."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import networkx as nx
import numpy as np

from continent.core.knowledge import Edge
from continent.report.layering import layered

Points = TypeVar("Points", complex, np.ndarray)

BESIDE = 0.15  # inches between two boxes of a layer, at least
ROOMY = 0.5  # inches more between them, where the width allows
BETWEEN = 0.35, 0.7  # inches between two layers, in which the arrows turn: at least, and where there is room
WIDEST_ARC = 3  # inches
STRAIGHT = 0.1  # inches at each end of an arrow, for its head
ALONG = np.linspace(0, 1, 40)  # the points of one bend


class Layout(NamedTuple):
    centres: dict[Hashable, complex]
    routes: dict[Edge, np.ndarray]  # each from its cause to its effect


class Layers:
    """Sugiyama's layout. Places count in boxes across, and in layers down."""

    def __init__(self, edges: Sequence[Edge], others: Sequence[Hashable]) -> None:
        """Of a cycle, which delays and several contexts can close, the last edge runs against the others."""
        self.edges, self.graph = edges, nx.DiGraph()
        self.graph.add_nodes_from([*(name for edge in edges for name in edge), *others])
        for cause, effect in edges:
            self.graph.add_edge(*((effect, cause) if nx.has_path(self.graph, effect, cause) else (cause, effect)))
        self.places: dict[Hashable, complex] = {}
        self.ways: dict[Edge, list[complex]] = {}  # with a place in each layer that the edge passes
        self.span = -1.0
        for group in nx.weakly_connected_components(self.graph):
            self._add([name for name in self.graph if name in group])
        self.depth = max((place.imag for place in self.places.values()), default=0)

    def _add(self, names: list[Hashable]) -> None:
        """A connected group, to the right of those before it."""
        links = sorted((names.index(cause), names.index(effect)) for cause, effect in self.graph.edges(names))
        points, ways = layered(links) if links else (np.zeros(1, complex), [])
        places = (points + self.span + 1).tolist()
        self.span = max(place.real for place in places)
        self.places |= dict(zip(names, places))
        self.ways |= {(names[way[0]], names[way[-1]]): [places[k] for k in way] for way in ways}

    def fitted(self, box: complex, width: float) -> Layout | None:
        """From top to bottom, or else from left to right. None if the width allows neither."""
        step = (width - box.real) / max(self.span, 1)
        if step >= box.real + BESIDE or not self.span:
            return self._downwards(box, np.clip(step, box.real, box.real + BESIDE + ROOMY), max(BETWEEN))
        between = (width - box.real) / max(self.depth, 1) - box.real
        if between < min(BETWEEN):
            return None
        centres, routes = self._downwards(_mirrored(box), box.imag + BESIDE, min(between, max(BETWEEN)))
        centres = {name: _mirrored(centre) for name, centre in centres.items()}
        return Layout(centres, {edge: _mirrored(route) for edge, route in routes.items()})

    def in_a_column(self, box: complex, width: float) -> Layout:
        """One box below another, with the arrows as arcs at their side. This fits any graph."""
        names = nx.spectral_ordering(self.graph.to_undirected(), seed=0)  # which keeps the arcs short
        downwards = sum(names.index(cause) < names.index(effect) for cause, effect in self.edges)
        names = names if 2 * downwards >= len(self.edges) else names[::-1]
        centres = {name: 1j * k * (box.imag + BESIDE / 2) for k, name in enumerate(names)}
        longest = max((abs(centres[cause] - centres[effect]) for cause, effect in self.edges), default=1)
        routes = {}
        for cause, effect in self.edges:
            start = centres[cause] + complex(box.real / 2, box.imag / 4)
            end = centres[effect] + complex(box.real / 2, -box.imag / 4)
            reach = min(width - box.real - 2 * STRAIGHT, WIDEST_ARC) * np.sqrt(abs(end - start) / (longest + box.imag))
            arc = start + (end - start) * (1 - np.cos(np.pi * ALONG)) / 2 + reach * np.sin(np.pi * ALONG)
            routes[cause, effect] = np.array([start, *(arc + STRAIGHT), end])
        return Layout(centres, routes)

    def _downwards(self, box: complex, step: float, between: float) -> Layout:
        def scaled(place: complex) -> complex:
            return complex(place.real * step, place.imag * (box.imag + between))

        ways = {edge: [scaled(place) for place in self.ways.get(edge) or self.ways[edge[::-1]]] for edge in self.edges}
        _spread_ends(list(ways.values()), box.real)
        routes = {edge: _route(way, box.imag)[:: 1 if edge in self.ways else -1] for edge, way in ways.items()}
        return Layout({name: scaled(self.places[name]) for name in nx.topological_sort(self.graph)}, routes)


def _spread_ends(ways: list[list[complex]], side: float) -> None:
    """The arrows that meet one side of a box each get a place on it, in the order in which they come."""
    for end, next_to_it in ((0, 1), (-1, -2)):
        meeting = defaultdict(list)
        for way in sorted(ways, key=lambda way: way[next_to_it].real):
            meeting[way[end]].append(way)
        for own in meeting.values():
            for k, way in enumerate(own, 1):
                way[end] += side * (k / (len(own) + 1) - 0.5)


def _route(way: list[complex], height: float) -> np.ndarray:
    """It bends only between the layers, so it crosses no box."""
    points: list[complex] = []
    for upper, lower in pairwise(way):
        start, end = upper + 0.5j * height, lower - 0.5j * height
        bend = end - start - 2j * STRAIGHT
        across = bend.real * (1 - np.cos(np.pi * ALONG)) / 2
        points += [start, *(start + 1j * STRAIGHT + across + 1j * bend.imag * ALONG), end]
    return np.array(points)


def _mirrored(points: Points) -> Points:
    """With x and y swapped."""
    return 1j * points.conjugate()
