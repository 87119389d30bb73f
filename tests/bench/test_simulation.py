import numpy as np
import pytest

from continent_bench.settings import plugins
from continent_bench.settings.schema import Experiment
from continent_bench.sources.simulation import random_system
from continent_bench.sources.source import Run
from continent_bench.streams.contexts import intervention_targets
from continent_bench.streams.make import stream
from continent_bench.streams.selection import cut


@pytest.mark.parametrize("mechanism", plugins.files("mechanisms"))
def test_neither_place_nor_variance_gives_the_order_away(rng, mechanism):
    by_place, by_variance = [], []
    for _ in range(15):
        system = random_system(15, mechanism, "gaussian", rng)
        variance, (causes, effects) = system.sample(1000, rng).var(axis=0), np.nonzero(system.graph)
        assert variance.min() > 0.5 and variance.max() < 2
        by_place += list(causes < effects)
        by_variance += list(variance[causes] < variance[effects])
    assert np.mean(by_place) == pytest.approx(0.5, abs=0.12)
    assert np.mean(by_variance) == pytest.approx(0.5, abs=0.12)


def test_an_intervention_moves_the_children_and_spares_the_parents(rng):
    system = random_system(6, "poly", "uniform", rng)
    for cause, effect in np.argwhere(system.graph).tolist():
        usual, pushed, pulled = (
            system.sample(50, np.random.default_rng(1), {j: np.full(50, value)})
            for j, value in ((cause, 0.0), (cause, 1.5), (effect, 1.5))
        )
        assert not np.allclose(usual[:, effect], pushed[:, effect])
        assert np.array_equal(pulled[:, cause], system.sample(50, np.random.default_rng(1), {effect: 0})[:, cause])


def test_targets_make_three_different_networks(rng):
    for d in (3, 5, 15) * 10:
        graph = random_system(d, "linear", "gaussian", rng).graph
        targets = intervention_targets(graph, 2, rng)
        assert max(map(len, targets)) <= np.log2(d)
        assert len({(graph & ~np.isin(range(d), chosen)).tobytes() for chosen in [[], *targets]}) == 3


@pytest.mark.parametrize(("selection", "slices"), [("none", 1), ("hard", 10), ("released", 5), ("soft", 1)])
def test_cuts_keep_every_row(rng, selection, slices):
    rows = rng.normal(size=(2000, 3))
    episodes, column = cut(rows, 10, Experiment(selection=selection), rng)
    assert np.array_equal(np.sort(np.vstack(episodes), axis=0), np.sort(rows, axis=0))
    ranges = sorted((e[:, column or 0].min(), e[:, column or 0].max()) for e in episodes)
    assert 1 + sum(low > max(high for _, high in ranges[:k]) for k, (low, _) in enumerate(ranges) if k) == slices


def test_a_stream_follows_from_its_identity_alone():
    design = Experiment(rows=20, edges_per_node=2)
    a, b, c = (stream(design, Run("iid", "simulated", "osc", "uniform", 5, seed)).episodes[0] for seed in (1, 1, 2))
    assert np.array_equal(a, b) and not np.array_equal(a, c)
