"""Compose the Hydra config, and check all of it before any job starts."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from continent_bench import registry
from continent_bench.schema import Config, ConfigError, Experiment, Method, require, require_among
from continent_bench.simulation import MECHANISMS, NOISES
from continent_bench.sources import AUTHORS, AUTHORS_NOISE, GENES, REGED_FILES

SIZES = {"authors": sorted({d for _, d in AUTHORS}), "reged": list(GENES), "sachs": [11], "chamber": [20]}

ConfigStore.instance().store(name="schema", node=Config)


def load_config(preset: str, overrides: Sequence[str] = (), file: str = "", base: str = ".") -> Config:
    """The checked config. `experiment` and `method` hold just the entries that are to run, in their order.

    The user's `file` goes above the preset and below the overrides. Paths are relative to `base`.
    """
    folder = registry.workflow_root() / "config"
    groups = {
        name: sorted(p.stem for p in folder.glob(f"{name}/*.yaml")) for name in ("preset", "experiment", "method")
    }
    require_among("preset", [preset], groups["preset"])
    every_file = [f"{name}=[{','.join(groups[name])}]" for name in ("experiment", "method")]
    try:
        user: Any = OmegaConf.load(Path(base, file)) if file else {}
        ConfigStore.instance().store(name="user", node=user, package="_global_")
        with initialize_config_dir(str(folder), version_base="1.3"):
            composed = compose("config", [f"preset={preset}", *every_file, *overrides])
        _check_keys(OmegaConf.to_container(composed))
        for name in [*composed.methods, *composed.add_methods]:
            if name not in composed.method:
                OmegaConf.update(composed, f"method.{name}", Method(), force_add=True)
        config = cast(Config, OmegaConf.to_object(composed))
    except (HydraException, OmegaConfBaseException, YAMLError, OSError) as error:
        raise ConfigError(_one_line(error)) from error
    return _checked(config, Path(base).resolve())


def _check_keys(composed: Any) -> None:
    """Hydra's `+key=value` gets past the schema."""
    require_among("a key", composed, asdict(Config()))
    for group, entry in (("experiment", Experiment()), ("method", Method())):
        for name, keys in composed[group].items():
            require_among(f"a key of {group}.{name}", keys, asdict(entry))


def _one_line(error: BaseException) -> str:
    lines = [str(error).splitlines()[0].rstrip(".")]
    if override := getattr(error, "override", None):
        lines.insert(0, override)
    elif cause := error.__cause__:
        lines.append(str(cause).splitlines()[0])
    elif key := getattr(error, "full_key", None):
        lines.insert(0, key)
    return ": ".join(lines)


def _checked(config: Config, base: Path) -> Config:
    if config.method_folder:
        config.method_folder = str(base / config.method_folder)
        require(Path(config.method_folder).is_dir(), "method_folder", "a folder", config.method_folder)
    config.experiments = list(dict.fromkeys(config.experiments + config.add_experiments))
    config.methods = list(dict.fromkeys(config.methods + config.add_methods))
    require(config.experiments, "experiments", "at least one", [])
    require(config.methods, "methods", "at least one", [])
    require_among("experiments", config.experiments, config.experiment)
    for key in [*config.experiment, *config.method]:
        require(re.fullmatch(r"\w+", key, re.ASCII), "a name", "letters, digits and underscores", key)
    for key, method in config.method.items():
        method.module, method.label = method.module or key, method.label or key
        _check_method(f"method.{key}", method, config)
    config.experiment = {key: config.experiment[key] for key in config.experiments}
    config.method = {key: config.method[key] for key in config.methods}
    for key, design in config.experiment.items():
        design.name, design.title, design.figure = design.name or key, design.title or key, design.figure or key
        if design.source == "files":
            from continent_bench.own_data import read  # it needs the library, which is slow to import

            require(design.path and design.truth, f"experiment.{key}", "both path and truth", "")
            design.path, design.truth = str(base / design.path), str(base / design.truth)
            design.sizes = [len(read(design)[1])]
        _check_experiment(f"experiment.{key}", design)
    return config


def _check_method(key: str, method: Method, config: Config) -> None:
    files = registry.methods(config.method_folder)
    require_among(key, [method.module], files)
    if files[method.module].suffix == ".py" and key.removeprefix("method.") in config.methods:
        known = registry.settings(files[method.module])
        require_among(f"{key}.settings", method.settings, known)
        for name, value in method.settings.items():
            require_among(f"{key}.settings.{name}", [value], known[name] or [value])
    require_among(f"{key}.experiments", method.experiments or [], config.experiment)
    for name in ("timeout", "memory_mb", "max_runs", "max_d"):
        value = getattr(method, name)
        require(value is None or value > 0, f"{key}.{name}", "a positive number", value)


def _check_experiment(key: str, design: Experiment) -> None:
    require_among(f"{key}.source", [design.source], ["simulated", "files", "cdt", *SIZES])
    if design.source == "cdt":
        require(find_spec("cdt"), key, "this package's extra [cdt] to be installed", "no cdt")
    require_among(f"{key}.selection", [design.selection], ["none", "hard", "soft", "released"])
    require_among(f"{key}.change", [design.change], ["none", "interventions", "networks"])
    require_among(f"{key}.mechanisms", design.mechanisms, AUTHORS_NOISE if design.source == "authors" else MECHANISMS)
    require_among(f"{key}.noises", design.noises, NOISES)
    require_among(f"{key}.reged_rows", [design.reged_rows], REGED_FILES)
    require_among(f"{key}.sizes", design.sizes, SIZES.get(design.source, design.sizes))
    require(re.fullmatch(r"\w+", design.figure, re.ASCII), f"{key}.figure", "a file stem", design.figure)
    for name in ("sizes", "mechanisms", "noises"):
        values = getattr(design, name)
        require(0 < len(values) == len(set(values)), f"{key}.{name}", "at least one value, and none twice", values)
    for name, least in (
        ("seeds", 1),
        ("seeds_per_job", 1),
        ("rows", 20),
        ("held_out", 0),
        ("softness", 0),
        ("edges_per_node", 0.25),
    ):
        require(getattr(design, name) >= least, f"{key}.{name}", f"at least {least}", getattr(design, name))
    require(min(design.sizes) >= 3 or design.source == "files", f"{key}.sizes", "at least 3 variables", design.sizes)
    counts = design.episodes
    require(counts and min(counts) > 0, f"{key}.episodes", "a positive count per context", counts)
    if design.selection == "released":
        require(not any(count % 2 for count in counts), f"{key}.episodes", "even counts, as slices are halved", counts)
    if design.source == "simulated":
        allowed = {"none": [1], "interventions": [2, 3]}.get(design.change, [len(counts)])
        require(len(counts) in allowed, f"{key}.episodes", f"{' or '.join(map(str, allowed))} contexts", counts)
    if design.source == "reged":
        require(sum(counts) <= 10, f"{key}.episodes", "at most 10", counts)
