"""How often the explanations are exactly right: [STREAMS]"""

import sys
from dataclasses import replace

from common import FIRST_SEED, design, show, simulated

import numpy as np

from continent import Continent
from continent.explain import differences, selected_on
from continent_bench.sources.mechanisms import mechanism_named
from continent_bench.sources.simulation import random_system
from continent_bench.streams.selection import cut


def selection(streams):
    for made in streams:
        model = Continent().fit(made.episodes)
        yield not model.labels_.any() and selected_on(model, 0) == made.truth.selected[0]


def changes(count, d, kind, selection):
    """Two contexts that differ in the mechanisms of one or two non-roots, and in nothing else."""
    for k in range(count):
        rng, mechanism = np.random.default_rng([FIRST_SEED, d, k]), ("poly", "osc")[k % 2]
        system = random_system(d, mechanism, ("gaussian", "uniform")[k // 2 % 2], rng)
        targets = rng.choice(np.flatnonzero(system.graph.any(axis=0)), rng.integers(1, 3), replace=False).tolist()
        equations = dict(system.equations)
        for j in targets:
            terms = {i: (mechanism_named(mechanism)(rng), weight) for i, (_, weight) in equations[j].terms.items()}
            equations[j] = replace(equations[j], terms=terms)
        do = {j: rng.uniform(-2, 2, 3000) for j in targets} if kind == "interventions" else None
        sides = system.sample(3000, rng), replace(system, equations=equations).sample(3000, rng, do)
        model = Continent().fit(e for rows in sides for e in cut(rows, 3, design(selection=selection), rng)[0])
        yield model.labels_.tolist() == [0, 0, 0, 1, 1, 1] and set(differences(model, 0, 1)) == set(targets)


count = int(sys.argv[1]) if sys.argv[1:] else 20
CASES = {
    "Selected variable: none": lambda d: selection(simulated(count, d)),
    "Selected variable: hard": lambda d: selection(simulated(count, d, selection="hard")),
    "Selected variable: soft": lambda d: selection(simulated(count, d, selection="soft")),
    "Changed mechanisms: interventions": lambda d: changes(count, d, "interventions", "none"),
    "Changed mechanisms: new functions": lambda d: changes(count, d, "functions", "none"),
    "Changed mechanisms: new functions, under selection": lambda d: changes(count, d, "functions", "hard"),
}
rows = [{"": name} | {f"d = {d}": f"{np.mean(list(case(d))):.0%}" for d in (5, 10, 15)} for name, case in CASES.items()]
show(f"Exactly right, of {count} streams", rows)
