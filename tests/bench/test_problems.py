"""Each harder problem has the trait that its name promises, and the real data comes as described."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import skew

from continent_bench.answers import from_edges
from continent_bench.running.config import load_config
from continent_bench.settings.errors import ConfigError
from continent_bench.sources.downloads import locate
from continent_bench.sources.graphs import GRAPHS
from continent_bench.sources.known import needed_files, runs
from continent_bench.streams.columns import with_columns_shuffled
from continent_bench.streams.make import stream
from continent_bench.streams.stream import Stream, Truth

extended = cache(lambda: load_config("extended"))


def made(study, **changes):
    design = replace(extended().experiment[study], **changes)
    return stream(design, runs(design, 0)[0])


def linear(study, **changes):
    return made(study, mechanisms=["linear"], **changes)


def fit(rows, graph, node):
    """A node's intercept and slopes, and its residuals."""
    basis = np.column_stack([np.ones(len(rows)), rows[:, graph[:, node]]])
    weights = np.linalg.lstsq(basis, rows[:, node], rcond=None)[0]
    return weights, rows[:, node] - basis @ weights


def residuals(given):
    rows = np.vstack(given.episodes)
    return np.column_stack([fit(rows, given.truth.overall, node)[1] for node in range(rows.shape[1])])


@pytest.mark.parametrize("study", ["sparse_changes", "moving_root", "seasons", "new_function"])
def test_a_mechanism_differs_just_where_the_truth_says(study):
    given = linear(study, rows=20_000, episodes=[6])
    changes = np.array(given.truth.changes)
    assert changes.any()
    for node, numbers in enumerate(changes.T):
        fits = [fit(rows, given.truth.overall, node) for rows in given.episodes]
        parameters = np.array([[*weights, noise.std()] for weights, noise in fits])
        distances = np.abs(parameters - parameters[0]).max(axis=1)
        assert ((distances > 0.06) == (numbers != numbers[0])).all()


def test_moving_roots_make_no_new_context():
    assert set(made("seasons").truth.labels) == {0}
    assert len(set(made("sparse_changes").truth.labels)) > 1


def test_the_noise_is_autocorrelated():
    for noise in residuals(linear("autocorrelated")).T:
        assert np.corrcoef(noise[1:], noise[:-1])[0, 1] == pytest.approx(0.9, abs=0.04)


def test_windows_are_drawn_afresh_so_they_overlap_and_share_no_row():
    given = made("window_one")
    [selected] = given.truth.selected
    values = np.array(given.episodes)[:, :, selected]
    assert np.median(values.std(axis=1)) < 0.4
    assert len(np.unique(values)) == values.size
    assert np.ptp(values, axis=1).sum() > 2 * np.ptp(values)


def test_windows_may_be_on_other_variables_or_on_a_sum():
    narrowest = {rows.std(axis=0).argmin() for rows in made("window_each").episodes}
    assert len(narrowest) > 3
    for rows in made("window_sum", summed=10, selection_strength=0.99, episodes=[3]).episodes:
        assert rows.sum(axis=1).std() < 0.5


@pytest.mark.parametrize(
    ("study", "has_trait"),
    [
        ("skewed", lambda column: skew(column) > 2),
        ("capped", lambda column: np.unique(column, return_counts=True)[1].max() > 0.15 * len(column)),
        ("counted", lambda column: (column == column.round()).all() and column.max() > 5),
        ("categorical", lambda column: len(np.unique(column)) <= 5),
    ],
)
def test_half_of_the_columns_are_of_the_kind(study, has_trait):
    given = linear(study)
    of_the_kind = [j for j, column in enumerate(np.vstack(given.episodes).T) if has_trait(column)]
    assert len(of_the_kind) == 5
    assert given.categorical == (of_the_kind if study == "categorical" else [])


def test_gaps_and_outliers_have_their_shares():
    assert np.isnan(made("gaps").episodes).mean() == pytest.approx(0.15, abs=0.01)
    assert (np.abs(linear("outliers").episodes) > 6).mean() == pytest.approx(0.002, abs=0.001)


def test_a_product_defeats_an_additive_fit():
    def unexplained(given):
        return residuals(given)[:, given.truth.overall.sum(axis=0) > 1].std(axis=0).mean()

    assert unexplained(linear("products")) > 1.5 * unexplained(linear("products", products=0.0))


@pytest.mark.parametrize("hidden", [0, 1])
def test_a_hidden_cause_joins_two_noises(hidden):
    correlations = np.corrcoef(residuals(linear("hidden_cause", hidden=hidden)).T)
    assert (np.abs(np.triu(correlations, 1)).max() > 0.2) == bool(hidden)


@pytest.mark.parametrize(
    ("override", "named"),
    [
        ("experiment.sachs.products=0.5", "not simulated"),
        ("experiment.seasons.selection=hard", "none or a window"),
        ("experiment.skewed.columns=[skewd]", "did you mean skewed"),
        ("experiment.gaps.gaps=1", "from 0 to 0.99"),
        ("experiment.wine.dataset=wine", "wine-quality"),
    ],
)
def test_a_key_that_cannot_take_effect_is_refused(override, named):
    with pytest.raises(ConfigError, match=named):
        load_config("extended", [override])


@pytest.mark.parametrize(
    ("study", "episodes", "rows", "d", "edges"),
    [
        ("reged999", 1, 500, 999, None),
        ("chamber_all", 59, 59_000, 20, 39),
        ("insurance", 5, 5000, 27, 52),
        ("clgaussian", 5, 5000, 8, 10),
        ("tuebingen", 1, 349, 2, 1),
        ("bikes", 24, 17_379, 7, None),
        ("wine", 2, 6497, 12, None),
        ("diabetes", 1, 768, 9, None),
    ],
)
def test_the_real_data_has_its_shape_and_some_truth(study, episodes, rows, d, edges):
    design = extended().experiment[study]
    if not all(map(locate, needed_files(design, runs(design, 0)[0]))):
        pytest.skip("needs the public data")
    given = made(study)
    assert (len(given.episodes), *np.vstack(given.episodes).shape) == (episodes, rows, d)
    assert given.truth.tiers or given.truth.overall.any()
    if edges:
        assert given.truth.overall.sum() == edges


def test_a_scale_free_graph_has_hubs_and_as_many_edges():
    graphs = {kind: made("scale_free", graph=kind, sizes=[200], rows=5).truth.overall for kind in GRAPHS}
    assert [graph.sum() for graph in graphs.values()] == pytest.approx([400, 400], rel=0.15)
    most = {kind: (graph | graph.T).sum(axis=0).max() for kind, graph in graphs.items()}
    assert most["scale_free"] > 2 * most["erdos_renyi"]


def test_shuffled_columns_take_their_truth_along(rng):
    rows, graph = np.tile(np.arange(4.0), (3, 1)), from_edges([(0, 1), (1, 3)], 4)
    truth = Truth([graph], [0], graph, selected=[3], changes=[[0, 0, 1, 0]], tiers=[[0], [1, 3]])
    moved = with_columns_shuffled(Stream([rows], truth, [rows], categorical=[2]), rng)
    was = moved.episodes[0][0].astype(int)
    assert was.tolist() == moved.held_out[0][0].tolist() != [0, 1, 2, 3]
    for own in (moved.truth.overall, *moved.truth.graphs):
        assert sorted(was[np.argwhere(own)].tolist()) == [[0, 1], [1, 3]]
    assert [was[tier].tolist() for tier in moved.truth.tiers] == [[0], [1, 3]]
    assert was[[*moved.truth.selected, *moved.categorical, np.argmax(moved.truth.changes)]].tolist() == [3, 2, 2]


def test_the_columns_of_a_public_file_do_not_give_its_order_away():
    design = extended().experiment["wine"]
    if not all(map(locate, needed_files(design, runs(design, 0)[0]))):
        pytest.skip("needs the public data")
    last_tiers = {tuple(stream(design, runs(design, seed)[0]).truth.tiers[-1]) for seed in range(5)}
    assert len(last_tiers) > 2  # in the file, the outcome is the last column
