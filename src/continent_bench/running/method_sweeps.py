"""Sweeps over a method's settings. Each combination of the swept values becomes a method of its own."""

from dataclasses import replace
from itertools import product

from continent_bench.running.points import as_label, as_name, check_values
from continent_bench.settings.schema import Method


def variants(name: str, method: Method) -> dict[str, Method]:
    """By name. Each keeps in `sweep` just the values that it has."""
    if not method.sweep:
        return {name: method}
    check_values(f"method.{name}.sweep", method.sweep)
    found = {}
    for combination in product(*method.sweep.values()):
        values = dict(zip(method.sweep, combination))
        found[as_name(name, values)] = replace(
            method,
            label=f"{method.label}, {as_label(values)}",
            settings=method.settings | values,
            sweep={key: [value] for key, value in values.items()},
            swept_from=name,
        )
    return found
