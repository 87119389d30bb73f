"""Draw random systems. A trait that is left at its default takes no random number, and so changes no data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
from numpy.random import Generator

from continent_bench.answers import Graph, Rows
from continent_bench.sources.forms import FORMS, PLAIN, Form
from continent_bench.sources.graphs import random_graph
from continent_bench.sources.mechanisms import Function, Mechanism, mechanism_named
from continent_bench.sources.noises import NOISES
from continent_bench.sources.system import Equation, System

CALIBRATION_ROWS = 5000  # they give each variable's scale to about 1%
TERM_SDS = (0.7, 1.3)  # every parent matters about as much as any other
NOISE_SDS = (0.3, 0.6)  # below any one parent's term
FACTOR_BOUND = 2.0  # standard deviations; without a bound, chains of products grow very heavy tails


@dataclass(frozen=True)
class Traits:
    """The keys of an experiment that shape its systems. settings/schema.py describes them."""

    plugin_folder: str = ""
    graph: str = "erdos_renyi"
    noise_size: float = 1.0
    autocorrelation: float = 0.0
    columns: Sequence[str] = ()
    column_share: float = 0.5
    products: float = 0.0
    hidden: int = 0


PLAIN_TRAITS = Traits()


def random_system(
    d: int, mechanism: str, noise: str, rng: Generator, edges_per_node: float = 2.0, traits: Traits = PLAIN_TRAITS
) -> System:
    """A random graph in a random column order. Each variable has variance 1, which hides its depth."""
    draw = mechanism_named(mechanism, traits.plugin_folder)
    graph, causal_order = random_graph(traits.graph, d, edges_per_node, rng)
    whole_graph = _with_hidden_causes(graph, traits.hidden, rng)
    hidden = range(d, len(whole_graph))
    kinds = _column_kinds(d, traits, rng)

    rows = np.empty((CALIBRATION_ROWS, len(whole_graph)))
    equations: dict[int, Equation] = {}
    for node in [*hidden, *causal_order]:
        parents = np.flatnonzero(whole_graph[:, node]).tolist()
        parents_forms = {parent: equations[parent].form for parent in parents}
        unscaled = _random_equation(parents_forms, draw, rows, traits, rng)
        raw = unscaled(rows, NOISES[noise](rng, CALIBRATION_ROWS))
        centre, scale = raw.mean(), raw.std()
        result = (raw - centre) / scale
        form = FORMS[kinds[node]](result, rng) if node in kinds else PLAIN
        equations[node] = replace(unscaled, centre=centre, scale=scale, form=form)
        rows[:, node] = form.record(result, rng)
    return System(graph, equations, noise, draw, traits.autocorrelation)


def _with_hidden_causes(graph: Graph, count: int, rng: Generator) -> Graph:
    """Each is a further root with two children. No edge joins those, unless the graph is complete."""
    whole_graph = np.pad(graph, (0, count))
    all_pairs = np.triu(np.ones_like(graph), 1)
    unjoined = all_pairs & ~graph & ~graph.T
    pairs = np.argwhere(unjoined if unjoined.any() else all_pairs)
    for cause in range(len(graph), len(whole_graph)):
        whole_graph[cause, rng.choice(pairs)] = True
    return whole_graph


def _column_kinds(d: int, traits: Traits, rng: Generator) -> dict[int, str]:
    """By variable, for those that are not plain. The kinds take turns."""
    if not traits.columns:
        return {}
    count = round(traits.column_share * d)
    nodes = rng.choice(d, count, replace=False).tolist()
    return dict(zip(nodes, cycle(traits.columns)))


def _random_equation(parents: dict[int, Form], draw: Mechanism, rows: Rows, traits: Traits, rng: Generator) -> Equation:
    """The parents' columns of `rows` set the weights."""
    unit_terms = {parent: (form.draw_effect(draw, rng), 1.0) for parent, form in parents.items()}
    factors = _random_factors(parents, traits.products, rng)
    unweighted = Equation(unit_terms, noise_sd=0.0, factors=factors)
    terms = {}
    for parent, (function, _) in unit_terms.items():
        wanted_sd = rng.uniform(*TERM_SDS)
        actual_sd = unweighted.term(parent, rows).std()
        terms[parent] = (function, wanted_sd / actual_sd)
    noise_sd = traits.noise_size * rng.uniform(*NOISE_SDS)
    return Equation(terms, noise_sd, factors=factors)


def _random_factors(parents: dict[int, Form], chance: float, rng: Generator) -> dict[int, tuple[Function, int]]:
    """By chance, one parent's term is multiplied by another parent. The first then acts only through the product."""
    if chance == 0 or len(parents) < 2 or rng.random() >= chance:
        return {}
    parent, other_parent = rng.choice(list(parents), 2, replace=False).tolist()
    factor = parents[other_parent].draw_effect(lambda rng: _bounded, rng)
    return {parent: (factor, other_parent)}


def _bounded(x: Rows) -> Rows:
    return np.clip(x, -FACTOR_BOUND, FACTOR_BOUND)
