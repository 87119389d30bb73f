"""What a user has asked of the workflow, whether through `continent reproduce` or through Snakemake's own options."""

import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from continent_bench.running.config import load_config
from continent_bench.running.plan import Plan
from continent_bench.settings.compose import Override
from continent_bench.settings.errors import require

DEFAULT_PRESET = "quick"


@dataclass(frozen=True)
class Request:
    preset: str = ""  # by default, the snapshot's if there is one
    overrides: list[Override] = field(default_factory=list)
    file: str = ""
    out: str = ""  # the results folder; by default, results/PRESET
    snapshot: str = ""  # whose runs are taken
    retry: bool = False
    trusted: list[str] = field(default_factory=list)  # methods whose answers the user knows to be as published

    @classmethod
    def from_snakemake(cls, config: dict[str, Any]) -> "Request":
        """What `continent reproduce` wrote, or else the keys of --config and --configfile."""
        settings = dict(config)
        request = cls(**settings.pop("request", {}))
        out = str(settings.pop("out", request.out))
        preset = str(settings.pop("preset", request.preset))
        snapshot = str(settings.pop("from", request.snapshot))
        overrides = [*request.overrides, _typed(settings)] if settings else request.overrides
        return replace(request, out=out, preset=preset, snapshot=snapshot, overrides=overrides)

    def chosen_preset(self) -> str:
        return self.preset or self._provenance().get("preset", DEFAULT_PRESET)

    def all_overrides(self) -> list[Override]:
        """A snapshot's grid is its preset with the overrides that it was made with. A named preset has none of them."""
        inherited = [] if self.preset else self._provenance().get("overrides", [])
        return [*inherited, *self.overrides]

    def grid(self) -> dict[str, Any]:
        """What a snapshot records, so that its grid can be planned again."""
        return {"preset": self.chosen_preset(), "overrides": self.all_overrides(), "trusted": self.trusted}

    def plan(self) -> Plan:
        config = load_config(self.chosen_preset(), self.all_overrides(), self.file)
        out = _as_snakemake_knows_it(Path(self.out or f"results/{self.chosen_preset()}"))
        snapshot = _as_snakemake_knows_it(Path(self.snapshot)) if self.snapshot else None
        return Plan(config, out, snapshot, self.retry, self.trusted)

    def _provenance(self) -> dict[str, Any]:
        if not self.snapshot:
            return {}
        file = Path(self.snapshot, "provenance.json")
        require(file.is_file(), "from", "the folder of a snapshot", self.snapshot)
        return json.loads(file.read_text())


def _as_snakemake_knows_it(folder: Path) -> Path:
    """It keeps its records by path, so a folder has one spelling: relative to the working directory, if inside it."""
    whole = Path(os.path.abspath(folder))
    return whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole


def _typed(value: Any) -> Any:
    """Inside a list or a dict, --config leaves every value as text. Numbers, truth values and null get their types."""
    if isinstance(value, dict):
        return {key: item if key in ("label", "title", "note") else _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if not isinstance(value, str):
        return value
    try:
        parsed = json.loads(value.lower())
    except ValueError:
        return value
    return parsed if parsed is None or isinstance(parsed, int | float) else value
