"""A model's whole answer as plain data: what `--json` prints, and what the report and the exports show."""

from itertools import combinations
from typing import Any

import numpy as np

from continent.estimator import Continent
from continent.explain.changes import differences, has_gap, selected_on
from continent.explain.direction import TOSS_UP, direction_bits

ALL_PAIRS = 6  # with more contexts than this, each is compared with the largest only


def summary(model: Continent) -> dict[str, Any]:
    sizes = [sum(model.episodes_[e].rows for e in own.episodes) for own in model.final_models_]
    pairs = [pair for pair in combinations(range(len(sizes)), 2) if len(sizes) <= ALL_PAIRS or np.argmax(sizes) in pair]
    varied = np.any([own.sample.varied for own in model.final_models_], axis=0)
    spread = np.ptp(np.vstack([np.quantile(own.rows, [0, 1], axis=0) for own in model.final_models_]), axis=0)
    return {
        "variables": model.variables_,
        "contexts": [{"rows": rows} | _context(model, k) for k, rows in enumerate(sizes)],
        "differences": [{"contexts": [a, b], "changed": differences(model, a, b)} for a, b in pairs],
        "episodes": [
            {"name": episode.name, "rows": episode.rows, "dropped": episode.dropped, "context": int(label)}
            for episode, label in zip(model.episodes_, model.labels_)
        ],
        "left_out": model.left_out_,
        "constant": [name for name, width in zip(model.variables_, spread) if not width],
        "per_episode": [name for name, width, inside in zip(model.variables_, spread, varied) if width and not inside],
    }


def _context(model: Continent, k: int) -> dict[str, Any]:
    context, margins, selected = model.contexts_[k], direction_bits(model, k), selected_on(model, k)
    edges = [
        {
            "cause": cause,
            "effect": effect,
            "bits": round(bits, 1),
            "direction": "given" if np.isinf(margin) else "firm" if margin >= TOSS_UP else "toss-up",
            "direction_bits": None if np.isinf(margin) else round(margin, 1) + 0.0,
        }
        for cause, effect, bits in sorted(context.graph.edges(data="bits"), key=lambda edge: -edge[2])
        for margin in [margins[cause, effect]]
    ]
    return {
        "episodes": [model.episodes_[e].name for e in context.episodes],
        "edges": edges,
        "selected_on": selected,
        "selected_root": selected is not None and not context.graph.in_degree(selected),
        "gap": selected is not None and has_gap(model, k, selected),
    }
