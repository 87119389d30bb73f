"""Compose the config with Hydra: the files in config/, then the preset, the user's file and the overrides."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from continent_bench.settings.errors import ConfigError, require_among
from continent_bench.settings.paths import workflow_root
from continent_bench.settings.schema import Config, Experiment, Method

ENTRIES = {"experiment": Experiment, "method": Method}  # the folders of config/ of which every file is loaded

ConfigStore.instance().store(name="schema", node=Config)


def compose_config(preset: str, overrides: Sequence[str], user_file: Path | None) -> Config:
    """A config with the right keys and types. Its values are yet to be checked."""
    require_among("preset", [preset], _files_in("preset"))
    every_file = [f"{group}=[{','.join(_files_in(group))}]" for group in ENTRIES]
    try:
        user: Any = OmegaConf.load(user_file) if user_file else {}
        ConfigStore.instance().store(name="user", node=user, package="_global_")
        with initialize_config_dir(str(workflow_root() / "config"), version_base="1.3"):
            composed = compose("config", [f"preset={preset}", *every_file, *overrides])
        _check_keys(OmegaConf.to_container(composed))
        _add_default_entries(composed)
        return cast(Config, OmegaConf.to_object(composed))
    except (HydraException, OmegaConfBaseException, YAMLError, OSError) as error:
        raise ConfigError(_one_line(error)) from error


def _files_in(group: str) -> list[str]:
    folder = workflow_root() / "config" / group
    return sorted(file.stem for file in folder.glob("*.yaml"))


def _check_keys(composed: Any) -> None:
    """Hydra's `+key=value` gets past the schema."""
    require_among("a key", composed, asdict(Config()))
    for group, entry in ENTRIES.items():
        for name, keys in composed[group].items():
            require_among(f"a key of {group}.{name}", keys, asdict(entry()))


def _add_default_entries(composed: DictConfig) -> None:
    """A method needs no entry in config/method/: its file is enough."""
    for name in [*composed.methods, *composed.add_methods]:
        if name not in composed.method:
            OmegaConf.update(composed, f"method.{name}", Method(), force_add=True)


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
