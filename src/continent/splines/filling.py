"""A standardised panel without gaps, for the quick score. The full score reads only the values that were recorded."""

from dataclasses import replace

import numpy as np

from continent.core.network import Array, Mask
from continent.core.panel import Panel
from continent.splines.basis import Basis
from continent.splines.laws import nearest
from continent.splines.regression import residuals_of
from continent.splines.standardised import Standardised

ROUNDS = 4  # a guess improves as those for its neighbours in the row do
MOST_FUNCTIONS = 8  # per variable
MOST_TERMS = 400  # in all: the time grows with the square of this
ROWS_PER_TERM = 8
MANY_VALUES = 30  # with fewer, a guess is rounded to a value that occurs


def standardised(panel: Panel) -> tuple[Standardised, Panel]:
    form = Standardised(panel.rows)
    observed = ~np.isnan(form.table)
    rows = form.table if observed.all() else _filled(form.table, observed)
    return form, replace(panel, rows=rows, observed=observed, categories=panel.categories[form.columns])


def _filled(table: Array, observed: Mask) -> Array:
    """Guess each gap from the rest of its row, by a regression of its variable on all the others."""
    n, d = table.shape
    rows = np.where(observed, table, 0.0)
    size = int(np.clip(min(MOST_TERMS, n // ROWS_PER_TERM) // d, 1, MOST_FUNCTIONS))
    for _ in range(ROUNDS if d > 1 and n > ROWS_PER_TERM * d else 0):
        residuals = residuals_of(Basis(rows, size).design(size), size) * rows.std(axis=0)
        guesses = np.clip(rows - residuals, np.nanmin(table, axis=0), np.nanmax(table, axis=0))
        rows = np.where(observed, table, guesses)
    for j in range(d):
        levels = np.unique(table[observed[:, j], j])
        if len(levels) < MANY_VALUES:
            rows[:, j] = levels[nearest(levels, rows[:, j])]
    return rows
