"""The user's own marks for a gap, such as * or -999."""

from collections.abc import Sequence

import pandas as pd
from pandas.api import types


def without_marks(frame: pd.DataFrame, marks: Sequence[str]) -> pd.DataFrame:
    """A mark that is a number matches that number however it is spelt, so -999 also matches -999.0."""
    if not marks:
        return frame
    texts = pd.Series(marks).str.strip()
    values = pd.to_numeric(texts.str.replace(",", "."), errors="coerce").dropna()
    frame = frame.copy(deep=False)
    for j in range(frame.shape[1]):
        column = frame.iloc[:, j]
        is_marked = _is_marked(column, texts, values)
        if is_marked.any():
            frame.isetitem(j, column.mask(is_marked))
    return frame


def _is_marked(column: pd.Series, texts: pd.Series, values: pd.Series) -> pd.Series:
    if types.is_float_dtype(column):
        return column.isin(values.astype(column.dtype))  # -99.9 is another number in single precision
    if types.is_integer_dtype(column):
        return column.isin(values)
    text = column.astype("string").str.strip()
    return text.isin(texts) | pd.to_numeric(text, errors="coerce").isin(values)
