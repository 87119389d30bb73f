"""fit, update and assign. A batch is saved whole or not at all, and one process changes a model at a time."""

import json
from argparse import Namespace
from contextlib import AbstractContextManager
from dataclasses import asdict
from itertools import chain, count
from pathlib import Path
from typing import Any

from continent.answers.answer import Assignment
from continent.answers.assignment import Judged, judged
from continent.answers.frozen import as_plain
from continent.cli.inputs import READING, check_saved, inputs, reading, saved_model, unless_too_small, without_keys
from continent.cli.terminal import notices, progress, say, search_progress
from continent.core.errors import InputError
from continent.core.work import checked_jobs, on_cores
from continent.data.batches import Split
from continent.data.episodes import Read
from continent.estimator import Continent
from continent.report import text
from continent.report.provenance import FILES
from continent.report.suspects import assignment_of
from continent.report.wording import some
from continent.storage import place
from continent.storage.atomic import write_atomically
from continent.stream.settings import Settings, checked_sensitivity
from continent.stream.stream import Stream

PAGE = "assign.html"
RESULTS = (place.FILE, "report.html", "result.json", "edges.csv", "graph.graphml", "graph.dot")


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
        series=options.series,
        lags=options.lags,
        unit=options.unit,
    )
    _set_sensitivity(model, options)
    model.metadata_[READING] = asdict(reading(options, model))
    _add_episodes(model, options)
    options.out.mkdir(parents=True, exist_ok=True)
    with _locked(options.out):
        _refuse_to_overwrite(options)  # another process may have been quicker
        return _finish(model, options)


def update(options: Namespace) -> int:
    check_saved(options.out)
    with _locked(options.out):
        model = Continent.load(options.out)
        _set_sensitivity(model, options)
        _add_episodes(model, options)
        return _finish(model, options)


def assign(options: Namespace) -> int:
    model = saved_model(options.out)
    _set_sensitivity(model, options)
    stream, verdicts, incidents = model.stream_, [], []
    with notices(), search_progress(), on_cores(1):
        for name, source, table in inputs(model, options):
            for read in stream.read(table, source):
                found = judged(stream, read, model.sensitivity)
                own_name = read.record.name if isinstance(table, Split) else name
                verdicts.append((own_name, assignment_of(stream, found, read)))
                if options.page:
                    incidents.append((own_name, found, read))
    if options.page:
        _write_page(options.page, stream, incidents)
    if options.json:
        print(json.dumps({"episodes": [_as_json(name, found) for name, found in verdicts]}))
    else:
        print("\n".join(line for name, found in verdicts for line in text.assignment_lines(name, found)))
    return 0


def _write_page(path: Path, stream: Stream, incidents: list[tuple[str, Judged, Read]]) -> None:
    from continent.report.incident import Incident, page  # Matplotlib is slow to import

    file = path if path.suffix.lower() in (".html", ".htm") else path / PAGE
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, page([Incident(stream, *own) for own in incidents]).encode())
    say(f"Open {file}")


def _as_json(name: str, found: Assignment) -> dict[str, Any]:
    plain = as_plain(found)
    plain["suspects"] = plain.pop("ranking")
    return {"name": name, **plain, "bits": [round(bits, 1) for bits in found.bits]}


def _set_sensitivity(model: Continent, options: Namespace) -> None:
    if options.sensitivity is not None:
        model.sensitivity = checked_sensitivity(options.sensitivity)


def _refuse_to_overwrite(options: Namespace) -> None:
    for name in RESULTS:
        if not options.force and (options.out / name).exists():
            raise InputError(f"{options.out / name} exists; add to a model with `update`, or replace it with --force")


def _locked(path: Path) -> AbstractContextManager[None]:
    return place.locked(path, on_wait=lambda: say(f"Waiting for another update of {path}"))


def _add_episodes(model: Continent, options: Namespace) -> None:
    model.n_jobs = checked_jobs(options.jobs)
    if reading(options, model).order_by and model.series is None and Settings.checked(model.get_params()).is_joint:
        model.series = True
    told = _set_targets(model, options.target)
    taken = {episode.name for episode in model.episodes_}
    with notices(), search_progress():
        for name, source, table in inputs(model, options):
            given = _renamed(table.names if isinstance(table, Split) else [name], taken)
            table = table._replace(names=list(given)) if isinstance(table, Split) else table
            with unless_too_small(model, options):
                model.partial_fit(table, next(iter(given)), source=source, skip_repeats=True)
            for unique in (episode.name for episode in model.episodes_ if episode.name in given):
                taken.add(unique)
                if unique != given[unique]:
                    earlier = f"an earlier {given[unique]} had other rows"
                    say(f"note: {source}: {earlier}, so this is {unique}; shared rows count twice")
    if not model.episodes_:
        raise InputError("every episode had too few rows; split the table into larger ones")
    if unmet := [key for key in model.stream_.unmet_targets() if key in told]:
        raise InputError(f"--target: no episode is called {unmet[0]!r}; they are {some(sorted(taken))}")
    _remember_files(model, options.files)


def _set_targets(model: Continent, given: list[list[str]]) -> list[str]:
    """They add to those that the model has. Returns the episodes that were named."""
    for episode, *columns in given:
        if not columns:
            raise InputError(f"--target {episode}: expected an episode, and then at least one column")
        targets = model.targets or {}
        model.targets = {**targets, episode: [*targets.get(episode, ()), *columns]}
    return [episode for episode, *_ in given]


def _remember_files(model: Continent, paths: list[Path]) -> None:
    """For the report. It may be passed on, so it gets the files' names, and not their folders."""
    known = model.metadata_.setdefault(FILES, [])
    if isinstance(known, list):  # a model from Python may use the key for something else
        known += [name for name in dict.fromkeys(path.name for path in paths) if name not in known]


def _renamed(names: list[str], taken: set[str]) -> dict[str, str]:
    """The names, each under one that no other episode has."""
    given: dict[str, str] = {}
    for name in names:
        candidates = chain([name], (f"{name} ({number})" for number in count(2)))
        given[next(unique for unique in candidates if unique not in taken and unique not in given)] = name
    return given


def _finish(model: Continent, options: Namespace) -> int:
    with search_progress():
        for step in progress([_learn, _save, _write_report], "Learning and explaining", "step"):
            step(model, options.out)
    if options.json:
        print(json.dumps(model.answer_.as_dict()))
    else:
        print("\n".join(text.lines(model)))
    say(f"Saved. Open {options.out / 'report.html'}" if options.out.is_dir() else "Saved.")
    return 0


def _learn(model: Continent, out: Path) -> None:
    _ = model.graph_


def _save(model: Continent, out: Path) -> None:
    """The answer comes first, so that a model which cannot give one does not replace one that can."""
    _ = model.answer_
    model.save(out)


def _write_report(model: Continent, out: Path) -> None:
    from continent.report.report import write_results  # Matplotlib is slow to import

    if not out.is_dir():  # a model that is a single file has no place for one
        return
    try:
        write_results(model, model.answer_, out)
    except OSError as error:
        raise OSError(
            f"the model is saved, but its report is not ({error}); `update` with the same files writes it anew"
        ) from None
