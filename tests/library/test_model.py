"""Each part of the score, against another library or a known entropy, on rows that are not solved without it."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.signal import lfilter
from sklearn.linear_model import LogisticRegression

from continent import Continent, Splines
from continent.data.panel import Panel
from continent.data.sample import Sample
from continent.model import categories, curves, regression
from continent.model.links import Censoring
from continent.model.noise import rescale
from continent.model.score import PLAIN, Score
from continent.model.table import Table

pytestmark = pytest.mark.filterwarnings("ignore::continent.InputWarning")

N = 3000
GAUSSIAN = np.log2(2 * np.pi * np.e) / 2  # the entropy of a standard normal variable


def score_of(*columns, episodes=1, categorical=(), **settings):
    parts = np.split(np.column_stack(columns).astype(float), episodes)
    panel = Panel.of([Sample.in_runs(rows, k, None) for k, rows in enumerate(parts)], categorical)
    return Score(Table(panel, 24), Splines(min_effect=0, **settings))


def bits_per_row(*columns, **options):
    """Of the last column in its own units, given the others."""
    score, node = score_of(*columns, **options), len(columns) - 1
    own = score.table.variables[node]
    unit = np.log2(np.nanstd(own.spread)) if own.links else 0
    return score.bits(node, tuple(range(node)), score.has_episodes) / score.rows[node] + unit


def edges(*columns, **settings):
    return set(Continent(Splines(**settings)).fit([np.column_stack(columns)]).graph_.edges)


def uncorrelated(rng, count, n):
    """Gaussian columns whose sample correlations are exactly 0."""
    orthonormal, _ = np.linalg.qr(np.c_[np.ones(n), rng.normal(size=(n, count))])
    return orthonormal.T[1:]


def test_the_curves_are_orthonormal_and_begin_with_the_line(rng):
    column = rng.exponential(size=500)
    values = curves.of_number(np.sort(column), 8, 24)(column)
    assert len(values) >= 6  # two knots may fall on one far value
    assert values @ values.T / 500 == pytest.approx(np.eye(len(values)), abs=1e-3)
    assert values[0] == pytest.approx(stats.zscore(column), abs=1e-3)


def test_the_gram_matrix_gives_what_least_squares_does(rng):
    columns = rng.normal(size=(9, 400))
    y = columns[8] = columns[:3].sum(axis=0) + columns[4] + rng.normal(size=400)
    gram, terms = (columns @ columns.T).astype(np.float32), (np.array([0, 4]), np.array([4, 4]))
    kept, weights, bits = regression.fitted(gram, *terms, np.array([8]), 400, np.zeros(2))
    expected, [rss], *_ = np.linalg.lstsq(columns[[0, 1, 2, 4]].T, y)
    assert kept.tolist() == [3, 1]
    assert weights[:, 0] == pytest.approx(expected, rel=1e-3)
    assert bits == pytest.approx(200 * np.log2(rss / 400) + 2 * np.log2(400), abs=0.1)

    before, after = (np.linalg.lstsq(columns[:count].T, y)[1][0] for count in (4, 5))
    [gain] = regression.gains(gram, *terms, 1, np.array([8]), 400)
    assert gain == pytest.approx(200 * np.log2(before / after) - np.log2(400) / 2, abs=0.1)


def test_a_curve_is_as_wiggly_as_its_rows_and_no_more(rng):
    cause, noise = rng.uniform(-1, 1, N), rng.normal(size=N)
    assert bits_per_row(cause, 3 * np.sin(6 * cause) + noise) == pytest.approx(GAUSSIAN, abs=0.1)
    assert score_of(cause, cause + noise).mean(1, (0,), PLAIN, ()).solution.kept.tolist() == [1]


@pytest.mark.parametrize("noise", [stats.norm(), stats.uniform(-1, 2), stats.t(3), stats.beta(0.7, 0.7)])
def test_noise_of_any_shape_costs_about_its_entropy(rng, noise):
    cause = rng.normal(size=10_000)
    effect = cause + noise.rvs(10_000, random_state=rng)
    assert bits_per_row(cause, effect) == pytest.approx(noise.entropy() / np.log(2), abs=0.08)


def test_the_noises_scale_may_follow_a_parent(rng):
    cause, other, noise = rng.normal(size=(3, N))
    sd = np.exp(0.7 * other)
    assert bits_per_row(cause, other, 9 * cause + sd * noise) == pytest.approx(GAUSSIAN + np.log2(sd).mean(), abs=0.1)


def test_rescaling_divides_exactly(rng):
    ratios, bins = rng.uniform(0.2, 5, (50, 16)).astype(np.float32), np.arange(16, dtype=np.uint8)
    residuals = np.ones_like(ratios)
    for own, own_ratios in zip(residuals, ratios):
        rescale(own, bins, own_ratios)
    assert (residuals == 1 / ratios).all()


def test_the_noises_scale_may_follow_the_mean(rng):
    """Neither parent alone says anything of this scale."""
    a, b, noise = rng.normal(size=(3, N))
    sd = 0.16 + 0.14 * np.sin(2 * (a + b))
    assert bits_per_row(a, b, a + b + sd * noise) == pytest.approx(GAUSSIAN + np.log2(sd).mean(), abs=0.25)


def test_parents_may_act_in_a_product(rng):
    a, b = rng.uniform(-2, 2, (2, N))
    assert bits_per_row(a, b, 4 * np.sin(a) * b + rng.normal(size=N)) == pytest.approx(GAUSSIAN, abs=0.1)


@pytest.mark.parametrize("link", ["logarithm", "normal scores"])
def test_parents_may_add_up_under_a_link(rng, link):
    """Only where the sum is Gaussian are the normal scores the right link."""
    a, b, c = rng.uniform(-1, 1, (3, N)) * [[2], [0.5], [0.5]] if link == "logarithm" else rng.normal(0, 0.4, (3, N))
    linked = a + b + c + 0.1 * rng.normal(size=N)
    effect = np.exp(linked) - (link != "logarithm")
    entropy = GAUSSIAN + np.log2(0.1) + linked.mean() / np.log(2)
    assert bits_per_row(a, b, c, effect) == pytest.approx(entropy, abs=0.2)


def test_ties_earn_no_bits(rng):
    assert bits_per_row(rng.integers(8, size=N)) == pytest.approx(3, abs=0.08)


def test_a_floor_stands_for_any_value_below_it(rng):
    """The noise is then as large on the floor as above it."""

    def ratio():
        cause, noise = rng.normal(size=(2, N))
        effect = np.maximum(cause + noise, 0)
        residuals = score_of(cause, effect).mean(1, (0,), PLAIN, ()).residuals
        assert effect[cause < -1].std() / (effect - cause)[cause > 1].std() < 0.3
        return residuals[cause < -1].std() / residuals[cause > 1].std()

    assert np.mean([ratio() for _ in range(20)]) > 0.7


@pytest.mark.parametrize(("low", "high"), [(-np.inf, -1), (0.5, 2), (6, 6.5), (1, np.inf)])
def test_a_range_is_drawn_from_and_priced_as_a_truncated_gaussian(rng, low, high):
    ranges = Censoring(np.full(N, float(low)), np.full(N, float(high)), rng.random(N, dtype=np.float32))
    drawn, given_back = ranges.completed(*np.zeros((2, N), dtype=np.float32), 1.0)
    assert stats.kstest(drawn, stats.truncnorm(low, high).cdf).pvalue > 0.01
    assert given_back == pytest.approx(-stats.truncnorm(low, high).logpdf(drawn).sum() / np.log(2), abs=0.5)


def test_a_series_costs_only_what_is_new_in_each_row(rng):
    cause, noise = rng.normal(size=(2, N))
    assert bits_per_row(cause, cause + lfilter([1], [1, -0.95], noise)) == pytest.approx(GAUSSIAN, abs=0.05)


def test_the_steps_of_a_series_show_a_cause_that_its_levels_hide(rng):
    cause, drift = rng.normal(size=(2, N)).cumsum(axis=1)
    assert bits_per_row(cause, 2 * cause + drift) == pytest.approx(GAUSSIAN, abs=0.1)


@pytest.mark.parametrize("kind", ["offset", "gain", "curve", "scale"])
def test_a_departure_costs_next_to_nothing(rng, kind):
    cause, noise, departs = rng.uniform(-2, 2, N), rng.normal(size=N), np.arange(N) < N / 3
    more = {"offset": 5, "gain": 3 * cause, "curve": 2 * cause**2, "scale": 7 * noise}[kind]
    entropy = GAUSSIAN + (kind == "scale")  # a third of the rows cost three bits more
    assert bits_per_row(cause, cause + noise + departs * more, episodes=3) == pytest.approx(entropy, abs=0.1)


def test_a_slice_saves_the_bits_of_its_name(rng):
    """Of four slices, each holds a quarter of the range of what they were cut by."""
    cut_by, other = rng.normal(size=(2, N))
    order = np.argsort(np.argsort(cut_by).argsort() // (N // 4), kind="stable")
    savings = score_of(cut_by[order], other[order], episodes=4).selection.savings
    assert savings[0] / (N / 4) == pytest.approx([2] * 4, abs=0.06)
    assert not savings[1].any()


def test_rows_with_gaps_count_for_what_they_have(rng):
    cause, noise = rng.normal(size=(2, N))
    effect = np.where(rng.random(N) < 0.3, np.nan, 3 * cause + noise)
    assert bits_per_row(np.where(rng.random(N) < 0.3, np.nan, cause), effect) == pytest.approx(GAUSSIAN, abs=0.06)


def test_a_table_of_counts_gives_both_ways_of_an_edge_the_same_bits(rng):
    first = rng.integers(3, size=N)
    second = (first + rng.choice(4, N, p=[0.7, 0.1, 0.1, 0.1])) % 4
    bits = score_of(first, second, categorical=[0, 1]).bits
    assert bits(0, (), False) + bits(1, (0,), False) == pytest.approx(bits(1, (), False) + bits(0, (1,), False))
    assert bits(1, (0,), False) / N == pytest.approx(stats.entropy([0.7, 0.1, 0.1, 0.1], base=2), abs=0.06)


def test_the_logit_is_that_of_scikit_learn(rng):
    x = rng.normal(size=(2, N))
    codes = (np.array([[1, 0], [-1, 1], [0, -2]]) @ x + rng.gumbel(size=(3, N))).argmax(axis=0)
    _, nats = categories.logit(np.vstack([np.ones(N), x], dtype=np.float32), codes, 3)
    expected = LogisticRegression(C=1e6).fit(x.T, codes).predict_log_proba(x.T)[np.arange(N), codes]
    assert nats == pytest.approx(-expected.sum(), abs=1)


def test_a_level_that_only_one_episode_has_costs_the_others_nothing(rng):
    levels = np.append(rng.integers(2, size=3 * N // 4), np.full(N // 4, 2))
    assert bits_per_row(levels, episodes=4, categorical=[0]) == pytest.approx(0.75, abs=0.04)


def test_an_edge_must_save_bits_on_every_row(rng):
    cause, noise = uncorrelated(rng, 2, 20_000)
    assert not edges(cause, 0.04 * cause + noise)
    assert edges(cause, 0.04 * cause + noise, min_effect=0)


def test_an_edge_must_save_more_than_its_own_cost(rng):
    cause, noise = uncorrelated(rng, 2, 100)
    effect = 0.4 * cause + noise  # it saves 10.7 bits, and costs about 6
    assert edges(cause, effect)
    assert not edges(cause, effect, min_bits=8)
    assert not edges(cause, 0.2 * cause + noise)


@pytest.mark.parametrize("rows", [10, 50, 2000])
def test_independent_columns_seldom_get_an_edge(rng, rows):
    draws = [rng.normal, rng.exponential, rng.poisson, rng.standard_cauchy, rng.lognormal]
    tables = [(*(draw(size=rows) for draw in draws), rng.integers(2, size=rows), np.ones(rows)) for _ in range(20)]
    assert sum(bool(edges(*table)) for table in tables) <= (0 if rows > 1000 else 4)


def test_a_wild_value_is_kept_and_named_and_bends_no_curve(rng):
    a, b, first, second = rng.uniform(-1, 1, (4, 1000))
    table = pd.DataFrame({"a": a, "b": b, "c": a + b + first / 2, "d": a + b + first / 2 + 0.7 * second})
    table.loc[7, "c"] = 999
    model = Continent().fit([table])
    assert set(model.graph_.edges) == {("a", "c"), ("b", "c"), ("c", "d")}
    assert model.edges_["size"].tolist() == pytest.approx([1, 1, 1], abs=0.1)
    assert model.stream_.findings.panel.rows.max() == 999
    assert [(own.variable, own.count) for own in model.answer_.wild] == [("c", 1)]


def test_a_cap_looks_alike_in_all_episodes(rng):
    """The nearest value below it differs by chance, and must not make the rows on it look selected."""
    assert not score_of(np.minimum(rng.normal(size=N), 0.3), episodes=6).selection.savings.any()


def test_ties_in_a_score_do_not_give_the_episode_away():
    """Tied rows that kept their order would lie episode by episode, as if each were a window of the score."""
    for seed in range(5):
        columns = np.random.default_rng(seed).choice(2, (3, 4 * N), p=[0.9, 0.1])
        selection = score_of(*columns, episodes=4, categorical=range(3)).selection
        assert not selection.savings.any()
