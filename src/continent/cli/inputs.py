"""From the files and options of a command to named tables."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from continent.cli.terminal import progress
from continent.core.errors import InputError
from continent.data.columns import find
from continent.data.reading import Reading, read_table
from continent.data.splitting import split
from continent.estimator import Continent

READING = "reading"  # the key in `metadata_` under which `fit` leaves its options for the later commands


class Input(NamedTuple):
    name: str  # of the episode
    source: str  # how messages refer to it
    table: pd.DataFrame


def reading(options: Namespace, model: Continent) -> Reading:
    """The options that were given, above those that the model remembers."""
    names = [field.name for field in fields(Reading)]
    given = {name: value for name, value in vars(options).items() if name in names and value is not None}
    remembered = dict(model.metadata_.get(READING, {}))
    if "by" in given:  # the remembered period belongs to the remembered column
        remembered.pop("per", None)
    if "missing" in given:  # marks add up, or an earlier one would silently turn into data
        given["missing"] = [*remembered.get("missing", ()), *given["missing"]]
    how = Reading(**remembered | given)
    if how.per and not how.by:
        raise InputError("--per needs --by, to name the column of dates")
    return how


def inputs(model: Continent, options: Namespace) -> Iterator[Input]:
    how = reading(options, model)
    for path in progress(options.files, "Reading", "file"):
        frame = read_table(path, how)
        if model.episodes_:
            frame = frame.drop(columns=options.exclude, errors="ignore")
        # A column that was named just now must be there. One that is only remembered need not be.
        if options.by or (how.by and _has(frame, how.by)):
            yield from _parts(path, frame, how)
        else:
            yield Input(path.name, str(path), frame)


def _parts(path: Path, frame: pd.DataFrame, how: Reading) -> Iterator[Input]:
    try:
        for key, part in progress(split(frame, how), "Episodes", "episode"):
            yield Input(key, f"{path}, {how.by} {key}", part)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _has(frame: pd.DataFrame, column: str) -> bool:
    try:
        find(column, frame.columns)
    except InputError:
        return False
    return True
