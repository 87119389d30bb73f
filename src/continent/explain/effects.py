"""The edges as a table, with the sign and the size of each effect."""

import pandas as pd

from continent.explain.fitted import Fitted
from continent.explain.summary import answer_of

COLUMNS = ["cause", "effect", "sign", "size", "low", "high", "bits", "direction", "direction_bits", "says"]
NUMBERS = {"sign": "Int64", "size": float, "low": float, "high": float, "bits": float, "direction_bits": float}


def edge_table(model: Fitted) -> pd.DataFrame:
    lines = [[getattr(edge, name) for name in COLUMNS] for edge in answer_of(model).edges]
    return pd.DataFrame(lines, columns=COLUMNS).astype(NUMBERS)
