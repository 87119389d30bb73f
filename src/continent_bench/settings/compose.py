"""Compose the config: Hydra reads the files in config/ and the preset, and the user's settings go on top in turn."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.errors import ConfigCompositionException, HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from continent_bench.settings.errors import ConfigError, require, require_among
from continent_bench.settings.paths import ROOT
from continent_bench.settings.schema import Config, Experiment, Method

ENTRIES = {"experiment": Experiment, "method": Method}  # the folders of config/ of which every file is loaded

Override = str | dict[str, Any]  # such as "seeds=3", or {"seeds": 3}

ConfigStore.instance().store(name="schema", node=Config)


def compose_config(preset: str, overrides: Sequence[Override], user_file: Path | None) -> Config:
    """A config with the right keys and types. Its values are yet to be checked."""
    require_among("preset", [preset], _files_in("preset"))
    every_file = [f"{group}=[{','.join(_files_in(group))}]" for group in ENTRIES]
    try:
        with initialize_config_dir(str(ROOT / "config"), version_base="1.3"):
            composed = compose("config", [f"preset={preset}", *every_file])
        OmegaConf.set_struct(composed, False)  # a user may add entries; `_merge` checks the keys
        if user_file:
            layer = OmegaConf.load(user_file)
            _drop_namesakes(composed, layer)
            _merge(composed, OmegaConf.to_container(layer))
        known = set(composed.experiment)
        for override in overrides:
            if isinstance(override, str):
                _apply(composed, override)
            else:
                _merge(composed, override)
        _check_new_experiments(composed, known)
        _add_default_entries(composed)
        return cast(Config, OmegaConf.to_object(composed))
    except (HydraException, OmegaConfBaseException, YAMLError, OSError) as error:
        raise ConfigError(_one_line(error)) from error


def _files_in(group: str) -> list[str]:
    folder = ROOT / "config" / group
    return sorted(file.stem for file in folder.glob("*.yaml"))


def _drop_namesakes(composed: DictConfig, layer: Any) -> None:
    """A user's own data set takes nothing from an experiment of ours that happens to have its name."""
    for name in list(composed.experiment):
        if OmegaConf.select(layer, f"experiment.{name}.source") == "files":
            del composed.experiment[name]


def _apply(composed: DictConfig, text: str) -> None:
    """An override in Hydra's grammar. It is read alone, as Hydra would refuse a method that has no entry."""
    if text.startswith("~"):
        path, _, last = text[1:].partition("=")[0].rpartition(".")
        parent = OmegaConf.select(composed, path) or {}
        require_among(text, [last], parent)
        del parent[last]
        return
    try:
        with initialize(config_path=None, version_base="1.3"):
            layer = compose(overrides=[f"++{text.lstrip('+')}"])
    except ConfigCompositionException:
        raise ConfigError(f"{text}: expected one value; to try several, set sweep.KEY=[...]") from None
    except HydraException as error:
        raise ConfigError(f"{text}: {str(error).splitlines()[0]}") from None
    _merge(composed, OmegaConf.to_container(layer))


def _merge(composed: DictConfig, layer: Any) -> None:
    require(isinstance(layer, dict), "the config", "keys with values", layer)
    require_among("a key", layer, asdict(Config()))
    for group, entry in ENTRIES.items():
        entries = layer.get(group, {})
        require(isinstance(entries, dict), group, f"entries by name; {group}s=[...] chooses among them", entries)
        for name, keys in entries.items():
            require(isinstance(keys, dict), f"{group}.{name}", "keys with values", keys)
            require_among(f"a key of {group}.{name}", keys, asdict(entry()))
    composed.merge_with(layer)


def _check_new_experiments(composed: DictConfig, known: set[str]) -> None:
    """One that is made on the command line, and is not to run, is a misspelling."""
    chosen = [*composed.experiments, *composed.add_experiments]
    require_among("experiment", composed.experiment, sorted({*known, *chosen}))


def _add_default_entries(composed: DictConfig) -> None:
    """A method needs no entry in config/method/: its file is enough."""
    missing = [name for name in [*composed.methods, *composed.add_methods] if name not in composed.method]
    composed.merge_with({"method": {name: {} for name in missing}})


def _one_line(error: BaseException) -> str:
    """The first line of Hydra's message, with whatever says where the mistake is."""
    message = str(error).splitlines()[0].rstrip(".")
    override = getattr(error, "override", None)
    if override:
        return f"{override}: {message}"
    if error.__cause__:
        cause = str(error.__cause__).splitlines()[0]
        return f"{message}: {cause}"
    key = getattr(error, "full_key", None)
    return f"{key}: {message}" if key else message
