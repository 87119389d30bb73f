"""Columns that are exact linear functions of others."""

import numpy as np

from continent.core.network import Array, Indices, thinned, varies

SAMPLE_ROWS = 5000  # an exact relation holds on any sample, so one of this size is enough
SPARE_ROWS = 100  # beyond one per column; on fewer complete rows, columns with ties may be collinear by chance
NO_VARIANCE = 1e-10  # an eigenvalue of the correlations below this is only rounding
PART_OF_IT = 1e-3  # a column with less weight in such an eigenvector has no part in the relation


def collinear(rows: Array) -> Indices:
    """Where there are gaps, it looks at the complete rows of the columns that have the fewest."""
    sample = thinned(rows, SAMPLE_ROWS)
    if not np.isnan(sample).any():
        return _in_a_relation(sample)
    columns = _fullest(sample)
    sample = sample[:, columns]
    complete = sample[~np.isnan(sample).any(axis=1)]
    return columns[_in_a_relation(complete)]


def _fullest(sample: Array) -> Indices:
    """As many columns as leave enough complete rows."""
    gaps = np.isnan(sample)
    order = np.argsort(gaps.sum(axis=0), kind="stable")
    is_incomplete = np.logical_or.accumulate(gaps[:, order], axis=1)
    complete = len(sample) - is_incomplete.sum(axis=0)
    needed = np.minimum(len(sample) / 2, np.arange(len(order)) + SPARE_ROWS)
    return np.sort(order[complete >= needed])


def _in_a_relation(sample: Array) -> Indices:
    varying = np.flatnonzero(varies(sample))
    if not 1 < len(varying) < len(sample) - 2:  # with too few rows, any columns are collinear
        return varying[:0]
    shifted = sample[:, varying] - sample[0, varying]
    correlations = np.corrcoef(shifted / np.ptp(shifted, axis=0), rowvar=False)
    variances, directions = np.linalg.eigh(correlations)
    relations = directions[:, variances < NO_VARIANCE]
    return varying[(np.abs(relations) > PART_OF_IT).any(axis=1)]
