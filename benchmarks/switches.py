"""Switch off one part of the default: `with without("Selection"): ...`

The library has no settings for this, so each switch patches a name. One that has gone raises an `AttributeError`.
"""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import numpy as np

from continent.model import links
from continent.model.score import Score


def one_network(table, settings):
    count = len(table.layout.sizes)
    return [list(range(count))], np.zeros(count)


def first_link(*arguments, every_link=links.links):
    return every_link(*arguments)[:1]


def never_departing(self, node, may_depart, views=Score._views):
    return views(self, node, False)


SWITCHES = {
    "The noise's shape": {"model.numbers._shape": lambda residuals, is_root: (0.0, None)},
    "The noise's scale": {"model.numbers.drivers": lambda mean: []},
    "Links": {"model.links.links": first_link},
    "Floors and caps": {"model.links.CENSORED": 1.0},
    "Products": {"model.products.promising": lambda *_: {}},
    "Autocorrelation": {"model.table.SERIES": np.inf, "model.pasts.SERIES": np.inf},
    "Departures": {"model.score.Score._views": never_departing},
    "New curves in a departure": {"model.mean.DEPARTURE_CURVES": 0},
    "Selection": {"model.selection._savings": lambda ranks, starts: np.zeros(len(starts) - 1)},
    "Other networks": {"default.findings.find_networks": one_network},
    "Wild values": {"model.links.tamed": lambda column, starts: column},
    "Hints": {"search.graph.hinted": lambda *_: {}},
    "Starts and kicks": {"search.graph.RESTARTED": 0},
}


@contextmanager
def without(part):
    with ExitStack() as stack:
        for name, stand_in in SWITCHES[part].items():
            stack.enter_context(patch(f"continent.{name}", stand_in))
        yield
