"""From the files and options of a command to named tables."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from continent.cli.terminal import progress
from continent.core.errors import InputError, notify
from continent.data.batches import Split
from continent.data.episodes import TooFewRowsError
from continent.data.numbers import plain
from continent.data.reading import Reading, read_table
from continent.data.splitting import ordered, split
from continent.estimator import Continent
from continent.storage import place

READING = "reading"  # the key in `metadata_` under which `fit` leaves its options for the later commands


class Input(NamedTuple):
    name: str  # of the episode, unless the table is split
    source: str  # how messages refer to it
    table: pd.DataFrame | Split


def check_saved(path: Path) -> None:
    if not place.locate(path).is_file():
        raise InputError(f"{path}: there is no saved model here; `continent fit` makes one")


def saved_model(path: Path) -> Continent:
    check_saved(path)
    return Continent.load(path)


def reading(options: Namespace, model: Continent) -> Reading:
    """The options that were given, above those that the model remembers."""
    names = [field.name for field in fields(Reading)]
    given = {name: value for name, value in vars(options).items() if name in names and value is not None}
    remembered = dict(model.metadata_.get(READING, {}))
    if "by" in given:  # the remembered period belongs to the remembered column
        remembered.pop("per", None)
    for mark, other in (("decimal", "thousands"), ("thousands", "decimal")):
        if mark in given and given[mark] == remembered.get(other):  # it cannot do both
            del remembered[other]
    if "missing" in given:  # marks add up, or an earlier one would silently turn into data
        given["missing"] = [*remembered.get("missing", ()), *given["missing"]]
    how = Reading(**remembered | given)
    if how.per and not how.by:
        raise InputError("--per needs --by, to name the column of dates")
    if how.decimal and how.decimal == how.thousands:
        raise InputError(f"--decimal and --thousands cannot both be {how.decimal!r}")
    if how.skip_rows < 0:
        raise InputError(f"--skip-rows: expected 0 or more, got {how.skip_rows}")
    return how


def without_keys(names: Sequence[str], options: Namespace) -> list[str]:
    """Splitting drops the columns of --by, so the model never sees them."""
    keys = set(map(plain, options.by or ()))
    return [name for name in names if plain(name) not in keys]


def inputs(model: Continent, options: Namespace) -> Iterator[Input]:
    """A column that was named just now must be there. One that is only remembered need not be."""
    how = reading(options, model)
    for path in progress(options.files, "Reading", "file"):
        frame = read_table(path, how)
        order_by = options.order_by or _present(how.order_by, frame)
        keys = options.by or _present(how.keys, frame)
        if len(order_by) < len(how.order_by):
            notify(f"{path}: it lacks a column of --order-by {' '.join(how.order_by)}, so its rows keep their order")
            order_by = []
        if keys and how.per:  # the dates may be what it lacks
            keys = how.keys
        unwanted = set(map(plain, without_keys(options.exclude, options) if model.episodes_ else []))
        excluded = [name for name in frame if plain(name) in unwanted]
        try:
            frame = ordered(frame, replace(how, order_by=order_by)).drop(columns=excluded)
            table = split(frame, replace(how, by=keys)) if keys else frame
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        yield Input(path.name, str(path), table)


def _present(names: Sequence[str], frame: pd.DataFrame) -> list[str]:
    columns = set(map(plain, frame.columns))
    return [name for name in names if plain(name) in columns]


@contextmanager
def unless_too_small(model: Continent, options: Namespace) -> Iterator[None]:
    """Around the taking of one episode: one with too few rows is skipped, if the user has asked for that."""
    try:
        yield
    except TooFewRowsError as error:
        if not reading(options, model).skip_small:
            raise InputError(f"{error}; pass --skip-small to go on without it") from None
        notify(f"{error}; skipped it")
