from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from continent.search.order import improve_order
from continent.splines import Splines
from continent.splines.basis import Basis
from continent.splines.noise import density
from continent.splines.regression import candidate_gains, fit_sizes, size_bits


def test_the_basis_is_orthonormal_and_starts_with_the_line(rng):
    rows = rng.exponential(size=(500, 1))
    design = Basis(rows, 8).design(8)
    assert design.T @ design / 500 == pytest.approx(np.eye(8), abs=1e-8)
    assert design[:, 0] == pytest.approx(stats.zscore(rows[:, 0]))


def test_the_sparse_gram_matrix_is_the_dense_one(rng):
    basis, weights = Basis(rng.normal(size=(300, 3)), 6), rng.random(300)
    design = basis.design(6)[:, 6:]
    assert basis.gram(np.array([1, 2]), weights, 6) == pytest.approx(design.T @ (weights[:, None] * design))


def test_sizes_and_gains_agree_with_least_squares(rng):
    design = rng.normal(size=(400, 12))
    y = design[:, 8] = design[:, :3].sum(axis=1) + design[:, 4] + rng.normal(size=400)
    beta, sizes, _, rss, _ = fit_sizes(design[:, :8].T @ design[:, :8], design[:, :8].T @ y, y @ y, 400, 4)
    expected, [expected_rss], *_ = np.linalg.lstsq(design[:, [0, 1, 2, 4]], y)
    assert list(sizes) == [3, 1]
    assert [*beta[[0, 1, 2, 4]], rss] == pytest.approx([*expected, expected_rss], rel=1e-5)
    before = np.linalg.lstsq(design[:, :3], y)[1][0]
    gain = candidate_gains(design.T @ design, np.arange(3), 8, 400, 4, 0.0)[1]
    assert gain == pytest.approx(200 * np.log2(before / expected_rss) - size_bits(1, 400), rel=1e-5)


@pytest.mark.parametrize("noise", [stats.norm(), stats.uniform(-1, 2), stats.t(3)])
def test_the_density_code_comes_close_to_the_entropy(noise, rng):
    assert density(noise.rvs(10_000, random_state=rng))[0] / 10_000 == pytest.approx(
        noise.entropy() / np.log(2), abs=0.05
    )


def test_order_search_finds_the_best_of_all_orders(rng):
    wish = np.triu(rng.random((5, 5)), 1)[np.ix_(*[rng.permutation(5)] * 2)]

    def bits(node, parents):
        return -wish[list(parents), node].sum()

    best = min(permutations(range(5)), key=lambda order: sum(bits(j, order[:k]) for k, j in enumerate(order)))
    assert improve_order(list(range(5)), lambda node, before: frozenset(before), bits) == list(best)


@pytest.mark.parametrize(("mechanism", "noise"), [("osc", "gaussian"), ("poly", "uniform"), ("kinked", "student")])
def test_nonlinear_graphs_are_recovered(make_stream, mechanism, noise):
    stream = make_stream(d=8, mechanism=mechanism, noise=noise, rows=300)
    assert Splines()(np.vstack(stream.episodes)).edges == list(map(tuple, np.argwhere(stream.truth.overall)))


def test_a_network_codes_fresh_rows_as_well_as_its_own(chain):
    units, precision = np.array([1e-3, 1, 1e4, 7]), np.full(4, 1e-9)
    network = Splines()(chain(3000) * units + 5)
    fresh = network.code_lengths(chain(3000) * units + 5, precision).sum() + 3000 * np.log2(precision).sum()
    assert fresh / 3000 == pytest.approx(network.bits / 3000, abs=0.2)


@pytest.mark.parametrize("mechanism", ["linear", "poly"])
def test_column_order_units_and_offsets_do_not_matter(make_stream, rng, mechanism):
    rows, order = np.vstack(make_stream(d=7, mechanism=mechanism, rows=100).episodes), rng.permutation(7)
    moved = Splines()((rows * 10.0 ** rng.integers(-3, 9, 7) + 1000)[:, order])
    assert sorted((order[i], order[j]) for i, j in moved.edges) == Splines()(rows).edges


@pytest.mark.parametrize("rows", [10, 50, 2000])
def test_independent_columns_get_no_edges(rng, rows):
    draws = [rng.normal, rng.exponential, rng.poisson, rng.standard_cauchy, rng.lognormal]
    table = np.column_stack([*(draw(size=rows) for draw in draws), rng.integers(2, size=rows), np.ones(rows)])
    assert Splines()(table).edges == []
