"""From a file's cells to columns of numbers, truth values and text. Nothing is read that does not fit its notation."""

import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types

from continent.core.network import Array, Mask
from continent.data.numbers import BLANKS, MARKED_NUMBER, plain
from continent.data.options import Reading

TEXT = pd.ArrowDtype(pa.string())
# How R, Python, SQL, C and spreadsheets write a gap.
GAPS = (
    *("", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "-NaN", "-nan", "NULL", "null"),
    *("1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN", "#NA", "#N/A N/A"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
)
NOTHING = "(?i:none|na|n/a|nan|null)"  # gaps among numbers, but None is a level beside Mild, and so is Na beside Mg
TRUTHS = {"True": True, "TRUE": True, "true": True, "False": False, "FALSE": False, "false": False}
LOOKALIKES = {" ": BLANKS, "'": "'’"}  # programs set thousands apart with any of these
WHOLE = r"[-+−]?[1-9]\d{0,2}"  # a whole number that needs no mark for thousands
GROUPED = WHOLE + r"[.,]\d{3}"  # 1.050 is a fraction in some countries, and a thousand and fifty in others
SAMPLE = 100_000  # the first cells, which show the decimal mark; a later one that does not fit it is refused
EXACT_INTEGERS = 2**53  # up to here, a float holds every whole number
STRAY_ADVICE = "mend it, name it with --missing, or pass the column to --exclude or --categorical of `fit`"


class Notation(NamedTuple):
    decimal: str = "."
    thousands: str | None = None

    def read(self, text: pd.Series) -> Array:
        """NaN for what is no number in this notation."""
        cells = pa.array(text)
        if not self.thousands:  # most columns hold only numbers, or gaps too, and the pattern below is slow
            swaps = {".": "point", ",": "."} if self.decimal == "," else {}
            with suppress(pa.ArrowInvalid):
                return _floats(cells, swaps)
            with suppress(pa.ArrowInvalid):
                return _floats(pc.if_else(pc.is_in(cells, pa.array(GAPS)), None, cells), swaps)
        marks = LOOKALIKES.get(self.thousands, self.thousands) if self.thousands else ""
        mark, decimal = f"[{re.escape(marks)}]", re.escape(self.decimal)
        lead = r"[1-9]\d{0,2}" if marks in ".," else r"\d{1,3}"  # 0.125 is a fraction everywhere
        whole = rf"\d+|{lead}(?:{mark}\d{{2,3}})*{mark}\d{{3}}" if marks else r"\d+"  # India writes 1,23,456
        number = rf"[-+−]?(?:(?:(?:{whole})(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][-+−]?\d+)?|(?i:inf|infinity))"
        numbers = pc.if_else(matches(text, number), cells, None)
        return _floats(numbers, dict.fromkeys(marks, "") | {self.decimal: ".", "−": "-"})

    @property
    def flags(self) -> str:
        """The options that ask for it, as any shell takes them."""
        thousands = f'"{self.thousands}"' if self.thousands in LOOKALIKES else self.thousands
        return f"--decimal {self.decimal}" + (f" --thousands {thousands}" if thousands else "")


# Those without a mark for thousands come first, so advice never names a mark that the cells do not have.
USUAL = [Notation(decimal, mark) for mark in (None, ",", ".", " ", "'") for decimal in ".," if mark != decimal]


def _floats(cells: pa.Array, replacements: dict[str, str]) -> Array:
    for written, meant in replacements.items():
        cells = pc.replace_substring(cells, written, meant)
    return np.asarray(pc.cast(cells, pa.float64()))


def matches(text: pd.Series, pattern: str) -> Mask:
    found = pc.match_substring_regex(pa.array(text), f"^(?:{pattern})$")
    return np.array(pc.fill_null(found, False), dtype=bool)


def with_decimal_mark(written: pd.DataFrame, how: Reading, sep: str, notes: list[str]) -> Reading:
    """The options, with a decimal comma if cells such as 0,86 or 1.050,5 outnumber those that speak against it.

    1,050 does so where commas also part the cells. Elsewhere it only keeps a single cell, maybe a slip, from deciding.
    """
    cells = pd.concat([column for _, column in written.head(SAMPLE // written.shape[1]).items()], ignore_index=True)
    if how.decimal or how.thousands or not matches(cells, r"[^,]*,\d.*").any():
        return how
    is_doubtful = matches(cells, GROUPED)
    doubtful = matches(cells[is_doubtful], ".*,.*").sum()
    fits = {notation: ~np.isnan(notation.read(cells[~is_doubtful])) for notation in USUAL}
    best = max((notation for notation in USUAL if notation.decimal == ","), key=lambda notation: fits[notation].sum())
    fits_point = np.any([fits[notation] for notation in USUAL if notation.decimal == "."], axis=0)
    against = (fits_point & ~fits[best]).sum() + (doubtful if sep == "," else min(doubtful, 1))
    if (fits[best] & ~fits_point & matches(cells[~is_doubtful], ".*,.*")).sum() <= against:
        return how
    notes.append(f"its numbers have decimal commas, so they are read as with {best.flags}")
    return replace(how, decimal=best.decimal, thousands=best.thousands)


def with_gaps(column: pd.Series, how: Reading) -> tuple[pd.Series, Array]:
    """The column with its gaps blanked, and the number in each cell or else NaN."""
    marks = ["", *map(str.strip, how.missing)]
    # As numbers too, so that -999 also matches -999.0.
    marked = np.ravel([Notation(decimal).read(pd.Series(marks, dtype=TEXT)) for decimal in ".," if how.missing])
    if column.dtype == TEXT:
        values = Notation(how.decimal_mark, how.thousands).read(column)
    else:
        values = column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "iuf" else np.full(len(column), np.nan)
    is_single = types.is_float_dtype(column) and column.dtype.itemsize == 4  # -99.9 is another number there
    is_gap = np.isin(values, marked.astype(np.float32) if is_single else marked)
    if column.dtype == TEXT and (is_word := np.isnan(values)).any():
        words, is_name = column[is_word], is_key(column.name, how)  # a region may be called NA
        is_gap[is_word] = words.isin(marks if is_name else [*marks, *GAPS])
        if not is_name and (not is_word.all() or words.isin(list(TRUTHS)).any()):
            is_gap[is_word] |= matches(words, NOTHING)
    return (column.mask(is_gap), np.where(is_gap, np.nan, values)) if is_gap.any() else (column, values)


def is_key(name: Hashable, how: Reading) -> bool:
    return plain(name) in map(plain, how.keys)


def typed(text: pd.Series, values: Array) -> pd.Series:
    """Numbers if all its cells are such, and likewise truth values. Anything else stays text."""
    if np.count_nonzero(~np.isnan(values)) == text.count():
        are_integers = (values == values.round()).all() and (np.abs(values) < EXACT_INTEGERS).all()
        return pd.Series(values.astype(np.int64) if are_integers else values, text.index)
    if text.dropna().isin(list(TRUTHS)).all():
        return text.astype(object).map(TRUTHS).astype("boolean")
    return text.astype("string")


def stray_fault(text: pd.Series, values: Array, how: Reading) -> str:
    """Why a column cannot be taken as numbers, with the options under which it can. Nothing if it can as it is."""
    is_stray = text.notna().to_numpy() & np.isnan(values)
    if not is_stray.any():
        return ""
    row = int(is_stray.argmax())
    readings: dict[float, Notation] = {}
    if matches(text.iloc[[row]], MARKED_NUMBER).all():
        numbers = text[matches(text, MARKED_NUMBER)]
        for notation in USUAL:
            if not np.isnan(notation.read(numbers)).any():
                readings.setdefault(notation.read(text.iloc[[row]])[0], notation)
    options = ", or ".join(f"{notation.flags} if it is {value:.15g}" for value, notation in readings.items())
    present = Notation(how.decimal_mark, how.thousands)
    under = "" if present == Notation() else f" under {present.flags}"
    return _fault(
        text, row, f"is not a number{under}; pass {options}" if options else f"is not a number; {STRAY_ADVICE}"
    )


def doubtful_points(columns: list[pd.Series], how: Reading, sep: str) -> dict[Hashable, str]:
    """By column of numbers: why its points may part thousands. No doubt is left by any number such as 0.5 or 1,5."""
    commas_do_both = how.thousands == "." and sep == "," and not how.sep  # likely a plain file after European ones
    if (how.decimal or how.thousands) and not commas_do_both:
        return {}
    marked = []
    for text in columns:
        marked.append(text[matches(text, ".*[.,].*")])
        if not matches(marked[-1], WHOLE + r"\.\d{3}").all():
            return {}
    faults = {}
    looks_european = sep == ";" and any(matches(text, WHOLE).any() for text in columns)
    for text, grouped in zip(columns, marked):
        if len(grouped) and (looks_european or commas_do_both or matches(text, WHOLE).any()):
            whole = "--sep ," if commas_do_both else "--thousands ."
            options = f"{whole} if it is {grouped.iloc[0].replace('.', '')}, or --decimal . if it is a fraction"
            faults[text.name] = _fault(grouped, 0, f"can be read in two ways; pass {options}")
    return faults


def _fault(text: pd.Series, row: int, why: str) -> str:
    return f"column {text.name!r}, row {text.index[row]}: {text.iloc[row]!r} {why}"
