"""Switch off one part of the default model: `with without("Selection"): ...`

The library has no settings for this, so each switch patches a name. One that has gone raises an `AttributeError`.
"""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import numpy as np

from continent.changes import accounts
from continent.splines.forms import Forms
from continent.splines.memory import Memory
from continent.splines.panel_regression import PanelRegression


def never_departing(search, found, yardstick):
    nowhere = np.zeros_like(search.code.free)
    graph = search.refine(nowhere, search.sketch(nowhere))
    return accounts.Account(graph, search.code.with_free(nowhere), nowhere[:, 0], np.zeros(len(nowhere)))


def never_selected(search, found, yardstick):
    return accounts.best_account(search, found._replace(bits=0 * found.bits), yardstick)


def only_terms(count, terms=PanelRegression.terms):
    """A departure's first terms are its offset and its gain. The others are its new curves."""

    def first_terms(self, mean):
        lines = terms(self, mean)
        lines[count:] = 0
        return lines

    return first_terms


def one_family(panel, edge_bits):
    return [list(range(len(panel.sizes)))], np.zeros(len(panel.sizes))


def no_memory(residuals, panel):
    return Memory(0.0, panel.follows)


def plain_numbers(self, ordered, all_forms=Forms._all):
    return all_forms(self, ordered) if self.column.is_category else [self.plain()]


def complete_rows(rows, mixed):
    return rows[~np.isnan(rows).any(axis=1)]


SWITCHES = {
    "Departures in the search": {"changes.family.best_account": never_departing},
    "Gains and new curves": {"splines.panel_regression.PanelRegression.terms": only_terms(1)},
    "New curves": {"splines.panel_regression.PanelRegression.terms": only_terms(2)},
    "Selection": {"changes.family.best_account": never_selected},
    "Selection on a score": {"changes.selections._telling_score": lambda panel: np.zeros(panel.rows.shape[1])},
    "Changes in selected episodes": {
        "changes.accounts._changed_despite_selection": lambda account, *_: np.zeros_like(account.code.free)
    },
    "Families": {"changes.survey.families": one_family},
    "Memory": {"splines.memory.Memory.of": no_memory},
    "The yardstick": {"changes.evidence.Evidence._inflation": lambda self, _: np.ones(len(self.lines))},
    "The monotone map": {"splines.forms.Forms._all": plain_numbers},
    "Codes for categories": {"splines.forms.Forms._all": lambda self, ordered: [self.plain()]},
    "Products": {"splines.products.Products.grow": lambda *_: False},
    "Rows with gaps": {"data.episodes._without_gaps": complete_rows},
    "The check for wild values": {"data.episodes.wild": lambda column: np.zeros(len(column), dtype=bool)},
    "Restarts": {"splines.panel_search.MOST_RESTARTS": 0},
    "The climb": {"splines.panel_search.PanelSearch.climbed": lambda self, graph, code: graph},
}


@contextmanager
def without(part):
    with ExitStack() as stack:
        for name, stand_in in SWITCHES[part].items():
            stack.enter_context(patch(f"continent.{name}", stand_in))
        yield
