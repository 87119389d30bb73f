"""fit, update and assign. A batch is saved whole or not at all, and one process changes a model at a time."""

import json
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout
from tqdm import tqdm

from continent import storage
from continent.atomic import DRAFTS
from continent.columns import find
from continent.errors import InputError, InputWarning
from continent.estimator import Continent
from continent.explain import summary
from continent.files import Reading, read_table, split
from continent.output import text

RESULTS = (storage.FILE, "report.html", "result.json", "edges.csv")


def fit(options: Namespace) -> int:
    """Learn contexts and their graphs from episodes."""
    if options.out.is_file():
        raise InputError(f"{options.out} is a file; --out names a folder")
    _refuse_to_overwrite(options)
    knowledge = {"forbidden": options.forbid, "required": options.require, "tiers": options.tier}
    columns, exclude = ([name for name in names if name != options.by] for names in (options.columns, options.exclude))
    model = Continent(columns=columns, exclude=exclude, **knowledge)
    model.metadata_["reading"] = asdict(_reading(options, model))
    _add_episodes(model, options)
    options.out.mkdir(parents=True, exist_ok=True)
    with _locked(options.out):
        _refuse_to_overwrite(options)
        return _finish(model, options)


def update(options: Namespace) -> int:
    """Add episodes to a saved model."""
    if not storage.locate(options.out).is_file():
        raise InputError(f"{options.out}: there is no saved model here; `continent fit` makes one")
    with _locked(options.out):
        model = Continent.load(options.out)
        _add_episodes(model, options)
        return _finish(model, options)


def assign(options: Namespace) -> int:
    """Say which context each episode fits, changing nothing."""
    model = Continent.load(options.out)
    found: list[dict[str, Any]] = []
    with _notices():
        for name, source, table in _episodes(model, options):
            answer = model.assign(table, source)
            found.append({"name": name, "context": answer.context, "bits": [round(b, 1) for b in answer.bits]})
    if options.json:
        print(json.dumps({"episodes": found}))
        return 0
    for episode in found:
        verdict = "fits none of the contexts" if episode["context"] is None else f"context {episode['context']}"
        bits = "; ".join(f"{k}: {bits:,.0f}" for k, bits in enumerate(episode["bits"]))
        print(text.visible(f"{episode['name']}: {verdict} (bits under context {bits})"))
    return 0


def _refuse_to_overwrite(options: Namespace) -> None:
    if not options.force and (there := [name for name in RESULTS if (options.out / name).exists()]):
        raise InputError(f"{options.out / there[0]} exists; add to a model with `update`, or replace it with --force")


def _reading(options: Namespace, model: Continent) -> Reading:
    given = {f.name: value for f in fields(Reading) if (value := getattr(options, f.name)) is not None}
    earlier = model.metadata_.get("reading", {}) | ({"per": None} if "by" in given else {})
    how = Reading(**earlier | given)
    if how.per and not how.by:
        raise InputError("--per needs --by, to name the column of dates")
    return how


def _episodes(model: Continent, options: Namespace) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each episode's name, how messages refer to it, and its table."""
    how = _reading(options, model)
    for path in tqdm(options.files, "Reading", unit="file", disable=None, leave=False):
        frame = read_table(path, how)
        if model.episodes_:
            frame = frame.drop(columns=[name for name in options.exclude if name in frame])
        if not how.by or not (options.by or _has(frame, how.by)):
            yield path.name, str(path), frame
            continue
        try:
            parts = tqdm(split(frame, how), "Episodes", unit="episode", disable=None, leave=False)
            yield from ((key, f"{path}, {how.by} {key}", part) for key, part in parts)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def _has(frame: pd.DataFrame, column: str) -> bool:
    with suppress(InputError):
        return find(column, frame.columns) is not None
    return False


def _add_episodes(model: Continent, options: Namespace) -> None:
    with _notices():
        for name, source, table in _episodes(model, options):
            before, taken = len(model.episodes_), {episode.name for episode in model.episodes_}
            unique = next(n for n in (name, *(f"{name} ({k + 2})" for k in range(len(taken)))) if n not in taken)
            model.partial_fit(table, unique, source=source, skip_repeats=True)
            if unique != name and len(model.episodes_) > before:
                _say(f"note: {source}: an earlier {name} had other rows, so this is {unique}; shared rows count twice")


def _finish(model: Continent, options: Namespace) -> int:
    from continent.output.report import write_results  # Matplotlib is slow to import, and `assign` needs none

    for context in tqdm(model.final_models_, "Learning", unit="context", disable=None, leave=False):
        _ = context.network
    with tqdm(total=2, desc="Explaining", disable=None, leave=False) as progress:
        answer = summary(model)
        model.save(options.out)
        progress.update()
        if options.out.is_dir():
            try:
                write_results(model, answer, options.out)
            except OSError as error:
                raise OSError(f"the model is saved, but its report is not ({error}); `update` writes it anew") from None
    print(json.dumps(answer) if options.json else "\n".join(map(text.visible, text.lines(answer))))
    _say(f"Saved. Open {options.out / 'report.html'}" if options.out.is_dir() else "Saved.")
    return 0


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The lock ends with its process, so a kill leaves none behind."""
    file = storage.locate(path)
    lock = FileLock(file.with_name(f".{file.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        _say(f"Waiting for another update of {path}")
        lock.acquire()
    try:
        for draft in path.glob(DRAFTS):
            draft.unlink()
        yield
    finally:
        lock.release()


@contextmanager
def _notices() -> Iterator[None]:
    with warnings.catch_warnings(action="default", category=InputWarning):
        warnings.showwarning = lambda message, *_, **__: _say(f"note: {message}")
        yield


def _say(message: str) -> None:
    tqdm.write(text.visible(message), file=sys.stderr)
