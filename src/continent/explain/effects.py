"""The edges as a table, with the sign and the size of each effect."""

import numpy as np
import pandas as pd

from continent.core.network import Array, Curve
from continent.explain.fitted import Fitted
from continent.explain.summary import answer_of

COLUMNS = ["cause", "effect", "sign", "size", "bits", "direction", "direction_bits"]
BULK = np.linspace(0.025, 0.975, 20)  # the quantiles of a cause at which its curve is read; its ends are least sure
MONOTONE = 0.8  # a curve has a sign if this share of its movement goes one way


def edge_table(model: Fitted) -> pd.DataFrame:
    """`size` is the effect's rise per unit of the cause. An edge is read in the largest context that has it."""
    stream, answer = model.stream_, answer_of(model)
    largest_first = sorted(zip(answer.contexts, stream.contexts()), key=lambda pair: -pair[0].rows)
    lines = []
    for edge in answer.edges:
        cause, effect = stream.variables.index(edge.cause), stream.variables.index(edge.effect)
        context = next(own for _, own in largest_first if cause in own.network.mechanisms[effect].parents)
        curve, values = context.network.mechanisms[effect].mean.curves[cause], context.rows[:, cause]
        facts = _sign(curve, values), _slope(curve, values), edge.bits, edge.direction, edge.direction_bits
        lines.append([edge.cause, edge.effect, *facts])
    return pd.DataFrame(lines, columns=COLUMNS)


def _sign(curve: Curve, values: Array) -> int:
    """1 if it rises, -1 if it falls, and 0 if it does both."""
    points = np.quantile(values, BULK)
    steps = np.diff(curve(points if np.ptp(points) else np.unique(values)))
    rise, fall = steps[steps > 0].sum(), -steps[steps < 0].sum()
    return int(np.sign(rise - fall)) if max(rise, fall) >= MONOTONE * (rise + fall) else 0


def _slope(curve: Curve, values: Array) -> float:
    """Of the straight line that is nearest to the curve, over the rows."""
    if not np.ptp(values):
        return np.nan
    centred = (values - values.mean()) / np.ptp(values)
    return float(centred @ curve(values) / (centred @ centred) / np.ptp(values))
