"""causalchange's `gam` score, without its n by n hat matrix: on 10,000 rows that takes 800 MB and a second a fit.

TOPIC and LINC both use it. tests/extras/test_causalchange.py holds it to the library's own.
"""

import numpy as np
from scipy.interpolate import BSpline

# The library's defaults.
KNOTS = 10
DEGREE = 3
RIDGE = 1.0
LEAST_VARIANCE = 1e-30

QUANTILES = np.linspace(0, 1, KNOTS)
OUTER_STEPS = np.arange(1, DEGREE + 1)


def splines(column: np.ndarray) -> np.ndarray:
    """As scikit-learn's SplineTransformer makes them, with knots at the quantiles."""
    places = QUANTILES * (len(column) - 1)
    inner = np.interp(places, np.arange(len(column)), np.sort(column))
    below = inner[0] - (inner[1] - inner[0]) * OUTER_STEPS[::-1]
    above = inner[-1] + (inner[-1] - inner[-2]) * OUTER_STEPS
    knots = np.concatenate([below, inner, above])
    features = BSpline.design_matrix(column, knots, DEGREE, extrapolate=True).toarray(order="F")
    return features[:, :-1].T  # a row each, without the last, as all together are the intercept


def gam_bits(effect: np.ndarray, parents: list[np.ndarray]) -> float:
    """Each parent comes as its `splines`."""
    n = len(effect)
    residuals = effect - effect.mean()
    parameters = 1.0
    if parents:
        features = np.vstack(parents)
        totals = features @ np.ones(n)
        gram = features @ features.T - np.outer(totals, totals) / n
        inverse = np.linalg.inv(gram + RIDGE * np.eye(len(gram)))
        weights = inverse @ (features @ residuals)
        residuals = residuals - weights @ features + weights @ totals / n
        parameters += np.vdot(inverse, gram)  # the hat matrix's trace
    variance = max(residuals @ residuals / n, LEAST_VARIANCE)
    data_bits = n * np.log2(2 * np.pi * np.e * variance) / 2
    return float(data_bits + parameters * np.log2(n) / 2)
