"""Sweeps. An experiment has a point for each combination of its swept values, or else just one."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, cast

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from continent_bench.running.code import digest
from continent_bench.settings.errors import ConfigError, require, require_among
from continent_bench.settings.schema import Experiment
from continent_bench.streams.checks import complete_and_check

# These keys say how an experiment is shown, batched or posed. They change no seed's data, so none can be swept.
PRESENTATION = {
    *("title", "figure", "seeds", "seeds_per_job", "sweep", "watched_seeds", "plugin_folder", "task", "is_family"),
}
TAG_DIGITS = 6  # they keep values such as 0.5 and -0.5 apart in a folder's name


@dataclass(frozen=True)
class Point:
    """All points of a study draw from the same seeds, so their runs are paired."""

    study: str
    design: Experiment
    values: dict[str, Any]  # by swept setting, as runs.csv shows them

    @property
    def label(self) -> str:
        return as_label(self.values)

    @property
    def folder(self) -> str:
        """Its name in the jobs' paths."""
        return as_name(self.study, self.values)


def as_label(values: dict[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in values.items())


def as_name(stem: str, values: dict[str, Any]) -> str:
    """It suits a path."""
    if not values:
        return stem
    label = as_label(values)
    readable = re.sub(r"\W+", "_", label, flags=re.ASCII)
    return f"{stem}__{readable}_{digest(label.encode())[:TAG_DIGITS]}"


def check_values(key: str, sweep: dict[str, list[Any]]) -> None:
    for name, values in sweep.items():
        are_distinct = len(set(map(str, values))) == len(values)
        require(values and are_distinct, f"{key}.{name}", "at least one value, and none twice", values)


def points(study: str, design: Experiment, base: Path = Path()) -> Iterator[Point]:
    """Each is checked as an experiment of its own."""
    if not design.sweep:
        yield Point(study, design, {})
        return
    key = f"experiment.{study}.sweep"
    require_among(key, design.sweep, [name for name in asdict(design) if name not in {"name", *PRESENTATION}])
    check_values(key, design.sweep)
    for combination in product(*design.sweep.values()):
        own = _with(design, dict(zip(design.sweep, combination)), key)
        complete_and_check(key, own, base)
        yield Point(study, own, {name: _cell(getattr(own, name)) for name in design.sweep})


def _with(design: Experiment, values: dict[str, Any], key: str) -> Experiment:
    """OmegaConf gives each value its setting's type. For a setting that is a list, a single value will do."""
    for name, value in values.items():
        if isinstance(getattr(design, name), list) and not isinstance(value, list):
            values[name] = [value]
    try:
        merged = OmegaConf.merge(OmegaConf.structured(replace(design, sweep={})), values)
        return cast(Experiment, OmegaConf.to_object(merged))
    except OmegaConfBaseException as error:
        raise ConfigError(f"{key}.{error.full_key}: {str(error).splitlines()[0]}") from None


def _cell(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return value[0] if len(value) == 1 else "+".join(map(str, value))
