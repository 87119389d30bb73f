"""What is known of an experiment's data, beyond its settings."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

SOURCES = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))


class Data(NamedTuple):
    """sources.toml says what the fields mean."""

    kind: str
    about: str
    truth: str
    shaped: bool = False
    shares_rows: bool = False


def data_of(design: dict[str, Any]) -> Data:
    """Nothing is known of a user's source but its name."""
    unknown = {"kind": "sampled", "about": f"The source {design['source']}", "truth": "what that source gives"}
    return Data(**SOURCES.get(design["source"], unknown))
