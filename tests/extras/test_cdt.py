import numpy as np
import pytest

from continent_bench.running.config import load_config
from continent_bench.scoring.metrics import shd
from continent_bench.sources.known import runs
from continent_bench.streams.make import stream

pytestmark = pytest.mark.extras


def test_shd_agrees_with_cdt(rng):
    from cdt.metrics import SHD

    for _ in range(200):
        truth, graph = np.triu(rng.random((7, 7)) < 0.4, 1), (rng.random((7, 7)) < 0.3) & ~np.eye(7, dtype=bool)
        assert shd(truth, graph) == SHD(truth.astype(int), graph.astype(int), double_for_anticausal=False)


def test_the_generator_is_a_seeded_source_whose_graph_fits_its_rows():
    from continent import Continent

    design = load_config("paper", ["experiments=[cdt_selection_bias]", "sizes=[5]"]).experiment["cdt_selection_bias"]
    first, again, other = (stream(design, runs(design, seed)[0]) for seed in (0, 0, 1))
    assert np.array_equal(first.episodes, again.episodes) and not np.array_equal(first.episodes, other.episodes)
    assert first.truth.overall.sum() == 10  # at d=5 its graph is complete
    assert np.mean([first.truth.overall[edge] for edge in Continent().fit(first.episodes).graph_.edges]) > 0.8
