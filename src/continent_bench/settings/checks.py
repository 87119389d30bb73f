"""Check a method's entry in the config against the method's file."""

from pathlib import Path

from continent_bench.settings import registry
from continent_bench.settings.errors import require, require_among
from continent_bench.settings.schema import TASKS, Config, Method

LIMITS = ("timeout", "memory_mb", "max_runs", "max_seeds", "max_d", "limit_d", "limit_episodes")


def check_method(name: str, config: Config) -> None:
    key = f"method.{name}"
    method = config.method[name]
    files = registry.methods(config.method_folder)
    require_among(key, [method.module], files)
    file = files[method.module]
    if name in config.methods and file.suffix == ".py":  # a rule does not declare its settings
        _check_settings(key, method, file)
    require_among(f"{key}.experiments", method.experiments or [], config.experiment)
    require_among(f"{key}.seeds_in", method.seeds_in, config.experiment)
    require(min(method.seeds_in.values(), default=0) >= 0, f"{key}.seeds_in", "counts of seeds", method.seeds_in)
    require_among(f"{key}.tasks", method.tasks, TASKS)
    if method.colour or method.marker:
        _check_look(key, method)
    for limit in LIMITS:
        value = getattr(method, limit)
        require(value is None or value > 0, f"{key}.{limit}", "a positive number", value)


def _check_look(key: str, method: Method) -> None:
    from matplotlib.colors import is_color_like  # only here, as planning does without Matplotlib
    from matplotlib.markers import MarkerStyle

    require(not method.colour or is_color_like(method.colour), f"{key}.colour", "a colour", method.colour)
    require(method.marker in MarkerStyle.markers, f"{key}.marker", "one of Matplotlib's markers", method.marker)


def _check_settings(key: str, method: Method, file: Path) -> None:
    choices = registry.settings(file)
    fixed = {name: [value] for name, value in method.settings.items()}
    for group, settings in (("settings", fixed), ("sweep", method.sweep)):
        require_among(f"{key}.{group}", settings, choices)
        for name, values in settings.items():
            if choices[name]:
                require_among(f"{key}.{group}.{name}", values, choices[name])
