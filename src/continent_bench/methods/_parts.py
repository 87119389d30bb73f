"""Switch off one part of the default, for an ablation: `with switched_off("selection"): ...`

The library has no settings for this, so each switch patches a name. One that has gone raises an `AttributeError`.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np

from continent.core.tuning import TUNING
from continent.model.links import links
from continent.model.score import Score

VIEWS = Score._views


def _one_network(table: Any, settings: Any) -> tuple[list[list[int]], Any]:
    count = len(table.layout.sizes)
    return [list(range(count))], np.zeros(count)


SWITCHES: dict[str, dict[str, Any]] = {
    "nothing": {},
    "noise_shape": {"model.numbers._shape": lambda residuals, is_root: (0.0, None)},
    "noise_scale": {"model.numbers.drivers": lambda mean: []},
    "links": {"model.links.links": lambda *arguments: links(*arguments)[:1]},
    "caps": {"model.links.TUNING": replace(TUNING, censored=1.0)},
    "products": {"model.products.promising": lambda *_: {}},
    "autocorrelation": dict.fromkeys(["model.table.TUNING", "model.pasts.TUNING"], replace(TUNING, series=np.inf)),
    "wild_values": {"model.links.tamed": lambda column, starts: column},
    "departures": {"model.score.Score._views": lambda score, node, may_depart: VIEWS(score, node, False)},
    "new_curves": {"model.mean.TUNING": replace(TUNING, departure_curves=0)},
    "selection": {"model.selection._savings": lambda ranks, starts: np.zeros(len(starts) - 1)},
    "other_networks": {"default.findings.find_networks": _one_network},
    "hints": {"search.graph.hinted": lambda *_: {}},
    "restarts": {"search.graph.TUNING": replace(TUNING, restarted=0)},
}


@contextmanager
def switched_off(part: str) -> Iterator[None]:
    with ExitStack() as stack:
        for name, stand_in in SWITCHES[part].items():
            stack.enter_context(patch(f"continent.{name}", stand_in))
        yield
