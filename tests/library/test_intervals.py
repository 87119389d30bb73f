"""Intervals and baselines, from mechanisms that are written down and not fitted."""

import numpy as np
import pytest
from scipy.signal import lfilter

from continent.answers.intervals import Correction, Typical
from continent.answers.supported import Supported
from continent.answers.wording import with_interval
from continent.core.network import Additive, Curve, GaussianNoise, Mechanism
from continent.data.panel import Panel


@pytest.mark.parametrize(("rho", "unevenness"), [(0.9, 0.0), (0.0, 0.7)])
def test_intervals_cover_even_from_a_mechanism_that_is_too_weak(rho, unevenness):
    rng, n, covered = np.random.default_rng(0), 1000, []
    weak = Mechanism(Additive(0.0, {0: Curve(np.array([-9.0, 9.0]), np.array([-7.0, 7.0]))}), GaussianNoise(1.0))
    for _ in range(200):
        x, noise = lfilter([np.sqrt(1 - rho**2)], [1, -rho], rng.normal(size=(2, n)))
        rows = np.column_stack([x, x + np.exp(unevenness * x) * noise])
        panel = Panel(rows, np.zeros(n, dtype=int), np.arange(n) > 0, np.isfinite(rows), np.zeros(2, dtype=bool))
        correction = Correction(Supported(1, weak, panel, (0,), 0), 0)
        found, _ = correction.contrast(np.array([[-1.0, 0]]), np.array([[1.0, 0]]), np.ones(1))
        covered.append(found.low < 2 < found.high)
    assert 0.91 < np.mean(covered) < 0.99


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((7.61, 7.12, 8.1), "7.6 (7.1 to 8.1)"),
        ((2.0041, 1.9712, 2.037), "2.00 (1.97 to 2.04)"),
        ((1368.2, 1200.4, 1536.0), "1,368 (1,200 to 1,536)"),
        ((0.001, -0.299, 0.301), "0.00 (-0.30 to 0.30)"),
        ((3e-9, 2e-9, 4e-9), "3e-09 (2e-09 to 4e-09)"),
    ],
)
def test_digits_follow_the_interval(numbers, text):
    assert with_interval(*numbers) == text


def test_the_baseline_of_a_change_follows_the_rows_where_slow_noise_goes_with_a_parent():
    n = 2000
    drift = np.sin(np.arange(n) * 2 * np.pi / 250)
    x = drift + 0.2 * np.random.default_rng(0).normal(size=n)
    y = 2 * drift - 2 * x
    rows = np.column_stack([x, y])
    panel = Panel(rows, np.zeros(n, dtype=int), np.arange(n) > 0, np.isfinite(rows), np.zeros(2, dtype=bool))
    quick = Mechanism(Additive(0.0, {0: Curve(np.array([-9.0, 9.0]), np.array([18.0, -18.0]))}), GaussianNoise(1.4))
    near = y[np.abs(x - 0.6) < 0.2].mean()
    assert Typical(Supported(1, quick, panel, (0,), 0)).mean(np.array([[0.6, 0]])) == pytest.approx([near], abs=0.1)
