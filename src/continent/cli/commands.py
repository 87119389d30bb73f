"""fit, update and assign. A batch is saved whole or not at all, and one process changes a model at a time."""

import json
from argparse import Namespace
from contextlib import AbstractContextManager
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from continent.cli.inputs import READING, inputs, reading, unless_too_small, without_keys
from continent.cli.terminal import notices, progress, say
from continent.core.errors import InputError
from continent.estimator import Continent
from continent.output import text
from continent.output.escaping import visible
from continent.storage import place

RESULTS = (place.FILE, "report.html", "result.json", "edges.csv")


def fit(options: Namespace) -> int:
    if options.out.is_file():
        raise InputError(f"{options.out} is a file; --out names a folder")
    _refuse_to_overwrite(options)
    model = Continent(
        columns=without_keys(options.columns, options),
        exclude=without_keys(options.exclude, options),
        categorical=without_keys(options.categorical, options),
        forbidden=options.forbid,
        required=options.require,
        tiers=options.tier,
    )
    model.metadata_[READING] = asdict(reading(options, model))
    _add_episodes(model, options)
    options.out.mkdir(parents=True, exist_ok=True)
    with _locked(options.out):
        _refuse_to_overwrite(options)  # another process may have been quicker
        return _finish(model, options)


def update(options: Namespace) -> int:
    if not place.locate(options.out).is_file():
        raise InputError(f"{options.out}: there is no saved model here; `continent fit` makes one")
    with _locked(options.out):
        model = Continent.load(options.out)
        _add_episodes(model, options)
        return _finish(model, options)


def assign(options: Namespace) -> int:
    model = Continent.load(options.out)
    episodes: list[dict[str, Any]] = []
    with notices():
        for name, source, table in inputs(model, options):
            found = model.assign(table, source)
            episodes.append({"name": name, "context": found.context, "bits": [round(bits, 1) for bits in found.bits]})
    if options.json:
        print(json.dumps({"episodes": episodes}))
        return 0
    for episode in episodes:
        verdict = "fits none of the contexts" if episode["context"] is None else f"context {episode['context']}"
        lengths = "; ".join(f"{k}: {bits:,.0f}" for k, bits in enumerate(episode["bits"]))
        print(visible(f"{episode['name']}: {verdict} (bits under context {lengths})"))
    return 0


def _refuse_to_overwrite(options: Namespace) -> None:
    for name in RESULTS:
        if not options.force and (options.out / name).exists():
            raise InputError(f"{options.out / name} exists; add to a model with `update`, or replace it with --force")


def _locked(path: Path) -> AbstractContextManager[None]:
    return place.locked(path, on_wait=lambda: say(f"Waiting for another update of {path}"))


def _add_episodes(model: Continent, options: Namespace) -> None:
    with notices():
        for name, source, table in inputs(model, options):
            earlier = model.episodes_
            unique = _unused(name, taken={episode.name for episode in earlier})
            with unless_too_small(model, options):
                model.partial_fit(table, unique, source=source, skip_repeats=True)
            was_added = len(model.episodes_) > len(earlier)
            if was_added and unique != name:
                say(f"note: {source}: an earlier {name} had other rows, so this is {unique}; shared rows count twice")
    if not model.episodes_:
        raise InputError("every episode had too few rows; split the table into larger ones")


def _unused(name: str, taken: set[str]) -> str:
    if name not in taken:
        return name
    numbered = (f"{name} ({number})" for number in count(2))
    return next(candidate for candidate in numbered if candidate not in taken)


def _finish(model: Continent, options: Namespace) -> int:
    for context in progress(model.final_models_, "Learning", "context"):
        _ = context.network
    for step in progress([_save, _write_report], "Explaining", "step"):
        step(model, options.out)
    if options.json:
        print(json.dumps(model.answer_.as_dict()))
    else:
        print("\n".join(text.lines(model)))
    say(f"Saved. Open {options.out / 'report.html'}" if options.out.is_dir() else "Saved.")
    return 0


def _save(model: Continent, out: Path) -> None:
    """The answer comes first, so that a model which cannot give one does not replace one that can."""
    _ = model.answer_
    model.save(out)


def _write_report(model: Continent, out: Path) -> None:
    from continent.output.report import write_results  # Matplotlib is slow to import, and `assign` needs none

    if not out.is_dir():  # a model that is a single file has no place for one
        return
    try:
        write_results(model, model.answer_, out)
    except OSError as error:
        raise OSError(f"the model is saved, but its report is not ({error}); `update` writes it anew") from None
