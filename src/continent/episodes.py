"""From a table to an episode: a finite matrix whose columns are the model's variables."""

from collections.abc import Hashable
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from continent.network import Array

Table: TypeAlias = pd.DataFrame | ArrayLike


class InputError(ValueError):
    """Input that is refused. The message names the cause."""


def as_episode(table: Table, variables: list[Hashable] | None) -> tuple[Array, list[Hashable]]:
    frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(np.asarray(table), columns=variables)
    variables = variables or list(frame.columns)
    if set(frame.columns) != set(variables):
        raise InputError(f"expected the columns {variables}, got {list(frame.columns)}")
    rows = frame[variables].to_numpy(dtype=float, copy=True)
    if not np.isfinite(rows).all():
        raise InputError("expected finite numbers, got a gap or an infinity")
    return np.ascontiguousarray(rows), variables
