"""What a report was made from: files, options and version."""

from collections.abc import Mapping, Sized
from importlib.metadata import version
from typing import Any, Protocol

from continent.answers.graphs import Fitted
from continent.data.options import Reading
from continent.report.wording import some

FILES, READING = "files", "reading"  # the keys in `metadata_` under which the commands leave these
FILES_SHOWN = 100  # the table of episodes names the others
IN_THE_TITLE = 3  # names; more are given by their ends
VARIABLES_SHOWN = 100  # more are a wall of names, and result.json has them all
BATCHING = ("by", "per")
ONLY_FOR_THE_LOOP = ("test", "gain", "period", "relearn")


class Reported(Fitted, Protocol):
    @property
    def metadata_(self) -> dict[str, Any]: ...

    def get_params(self, deep: bool = True) -> dict[str, Any]: ...


def data_name(model: Reported) -> str:
    """For the title: the files, or else the episodes."""
    files = model.metadata_.get(FILES)
    names = files if isinstance(files, list) and files else [episode.name for episode in model.stream_.episodes]
    return some(names) if len(names) <= IN_THE_TITLE else f"{names[0]} to {names[-1]}"


def provenance(model: Reported) -> dict[str, str]:
    """By heading. `metadata_` is also the user's, so nothing in it is taken for granted."""
    stream = model.stream_
    files, reading = model.metadata_.get(FILES), model.metadata_.get(READING)
    reading = reading if isinstance(reading, Mapping) else {}
    facts = {
        "Files": some(files, FILES_SHOWN) if isinstance(files, list) else "",
        "Episodes": _batching(reading, stream.columns.left_out),
        "Rows": f"{sum(episode.rows for episode in stream.episodes):,}",
        "Variables": some(stream.variables, VARIABLES_SHOWN),
        "Reading options": _reading_options(reading),
        "Method": "One graph for all episodes" if stream.settings.is_joint else "The paper's loop: a graph per context",
        "Settings": _settings(model),
        "Version": f"Continent {version('continent-causal')}",
    }
    return {heading: fact for heading, fact in facts.items() if fact}


def _batching(reading: Mapping[str, Any], left_out: Mapping[Any, str]) -> str:
    grouped_by = [name for name, why in left_out.items() if why == "it names the episodes"]
    keys = Reading(by=reading.get("by")).keys or grouped_by
    if keys:
        return f"One per {reading.get('per') or 'value'} of {some(keys)}"
    return "One per file" if reading else "One per table, as given in Python"


def _reading_options(reading: Mapping[str, Any]) -> str:
    defaults = vars(Reading())
    given = {name: value for name, value in reading.items() if name not in BATCHING and value != defaults.get(name)}
    return _listed(given)


def _settings(model: Reported) -> str:
    idle = ONLY_FOR_THE_LOOP if model.stream_.settings.is_joint else ("sensitivity",)
    return _listed(
        {name: value for name, value in model.get_params(deep=False).items() if name not in (*idle, "n_jobs")}
    )


def _listed(options: Mapping[str, Any]) -> str:
    filled = {name: value for name, value in options.items() if not isinstance(value, Sized) or len(value)}
    return ", ".join(f"{name}={getattr(value, '__name__', None) or repr(value)}" for name, value in filled.items())
