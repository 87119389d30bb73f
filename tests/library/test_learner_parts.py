"""Each part of the default learner, on a problem that is not solved without it."""

from unittest.mock import patch

import numpy as np
import pytest

from continent.paper.knots import knot_grid
from continent.core.knowledge import Constraints
from continent.search.order import improve_order
from continent.splines import Splines
from continent.splines.basis import Basis
from continent.splines.screen import Screen

N = 3000
GAUSSIAN = np.log2(2 * np.pi * np.e) / 2  # the entropy of a standard normal variable


def bits_per_row(*columns):
    """Of the last column, given the others."""
    node = len(columns) - 1
    return Splines().score(np.column_stack(columns)).bits(node, frozenset(range(node))) / len(columns[0])


def edges(*columns, **settings):
    return set(Splines(**settings)(np.column_stack(columns)).edges)


def uncorrelated(rng, count, n):
    """Gaussian columns whose sample correlations are exactly 0."""
    orthonormal, _ = np.linalg.qr(np.c_[np.ones(n), rng.normal(size=(n, count))])
    return orthonormal.T[1:]


def test_the_noises_shape_orients_a_linear_chain(rng):
    """The quick score is Gaussian, so this takes the full score's second look at the order."""
    chain = rng.uniform(-1, 1, (5, N)).cumsum(axis=0)
    assert edges(*chain) == {(0, 1), (1, 2), (2, 3), (3, 4)}


def test_the_noises_scale_may_follow_a_parent(rng):
    cause, other, noise = rng.normal(size=(3, N))
    sd = np.exp(other)
    entropy = GAUSSIAN + np.log2(sd).mean()
    assert bits_per_row(cause, other, 9 * cause + sd * noise) == pytest.approx(entropy, abs=0.25)


def test_the_noises_scale_may_follow_the_mean(rng):
    """Neither parent alone says anything of this scale."""
    a, b, noise = rng.normal(size=(3, N))
    sd = 0.16 + 0.14 * np.sin(3 * (a + b))
    entropy = GAUSSIAN + np.log2(sd).mean()
    assert bits_per_row(a, b, a + b + sd * noise) == pytest.approx(entropy, abs=0.2)


def test_quiet_rows_weigh_more_in_the_curves(rng):
    cause, noise = rng.uniform(-1, 1, N), rng.normal(size=N)
    quiet = cause < -0.2
    effect = cause + 0.2 * np.sin(9 * cause) + np.where(cause < 0, 0.02, 3) * noise
    rows = np.column_stack([cause, effect])
    fitted = Splines().score(rows).mechanism(1, frozenset({0})).mean(rows)
    assert np.std((effect - fitted)[quiet]) < 0.04


def test_ties_earn_no_bits(rng):
    assert bits_per_row(rng.integers(8, size=N).astype(float)) == pytest.approx(3, abs=0.05)


def test_a_curve_is_as_wiggly_as_its_rows_and_no_more(rng):
    cause, noise = rng.uniform(-1, 1, N), rng.normal(size=N)
    assert bits_per_row(cause, 5 * np.sin(25 * cause) + noise) == pytest.approx(GAUSSIAN, abs=0.2)
    line = Splines().score(np.column_stack([cause, cause + noise])).mechanism(1, frozenset({0})).mean.curves[0]
    assert np.ptp(np.diff(line.values) / np.diff(line.knots)) < 1e-6


def test_few_rows_get_few_functions(rng):
    assert Splines().score(rng.normal(size=(100, 2))).code.basis.size == 6


def test_knots_reach_the_bulk_and_the_tail_but_not_for_an_outlier(rng):
    column = rng.lognormal(size=N)
    column[0] = 1e6
    knots = np.unique(knot_grid(column, 20))
    assert (knots < np.median(column)).sum() >= 5
    assert (knots > np.quantile(column, 0.95)).sum() >= 7


def test_an_edge_must_save_bits_on_every_row(rng):
    cause, noise = rng.normal(size=(2, 20_000))
    effect = 0.08 * cause + noise
    assert not edges(cause, effect)
    assert edges(cause, effect, min_effect=0)


def test_an_edge_must_save_more_than_its_own_cost(rng):
    cause, noise = uncorrelated(rng, 2, 100)
    effect = 0.4 * cause + noise  # it saves 10.7 bits, and costs about 6
    assert not edges(cause, effect)
    assert edges(cause, effect, min_bits=0)


def test_a_near_copy_gives_way_to_its_cause(rng):
    """A trace of the copy's own noise reaches the effect, so the copy is the better parent by about a bit."""
    cause, blur, noise = uncorrelated(rng, 3, 1000)
    order = Constraints(required_edges=frozenset({(0, 1)}), forbidden_edges=frozenset({(2, 0), (2, 1)}))
    assert edges(cause, cause + 0.05 * blur, cause + 0.1 * blur + 2 * noise, constraints=order) == {(0, 1), (0, 2)}


def test_the_full_score_starts_from_the_quick_scores_order(make_stream):
    """That spares it passes over the rows."""
    stream = make_stream(d=8, rows=100)
    score = Splines().score(np.vstack(stream.episodes))
    with patch("continent.splines.learner.improve_order", wraps=improve_order) as search:
        Splines().search(score)
    start = [score.columns[k] for k in search.call_args.args[0]]
    assert all(start.index(cause) < start.index(effect) for cause, effect in np.argwhere(stream.truth.overall))


def test_a_mediator_does_not_give_way(rng):
    assert edges(*rng.uniform(-1, 1, (3, N)).cumsum(axis=0)) == {(0, 1), (1, 2)}


def test_the_quick_score_drops_a_parent_that_later_ones_explain(rng):
    a, b, blur, noise = rng.normal(size=(4, N))
    rows = np.column_stack([a, b, a + b + 0.5 * blur, a + b + noise])
    assert Screen(Basis(rows, 4), 4, 10, Constraints()).select(3, {0, 1, 2}) == {0, 1}


def test_a_tie_is_not_decided_by_the_columns_places(rng):
    for _ in range(10):
        a, b = rng.normal(size=(2, 300)).cumsum(axis=0)
        [edge] = edges(a, b)
        assert edges(b, a) == {edge[::-1]}


def test_a_fresh_row_far_out_costs_more_but_not_everything(rng):
    network = Splines()(rng.uniform(-1, 1, (N, 1)))
    inside, beyond, far = (network.code_lengths(np.array([[x]]), np.array([0.01]))[0] for x in (0, 1.5, 3))
    assert inside + 1 < beyond < far < 40
