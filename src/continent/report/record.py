"""How often the default was right where the truth is known. benchmarks/probabilities.py and blind.py write it down."""

import json
from pathlib import Path

FILE = Path(__file__).with_name("record.json")
BLIND = Path(__file__).with_name("blind.json")


def of_edges() -> str:
    blind = json.loads(BLIND.read_text("utf-8"))
    measured = [own for own in json.loads(FILE.read_text("utf-8")) if own["kind"] == "measured"]
    tunnel = [own for own in measured if own["data"] == "tunnel"]  # its many firm edges would hide the rest
    rest = [own for own in measured if own not in tunnel]
    return (
        f"In a blind test on samples from other people's models, {blind['firm_right']} of {blind['firm']} firm edges"
        f" were right. The whole graph scored {blind['f1']:.2f} out of 1 (F1), and the best other method's"
        f" {blind['rival_f1']:.2f}. Measured data can be much harder: {_share(tunnel)} firm edges were right in an"
        f" optics experiment, but {_share(rest)} in all the rest."
    )


def of_suspects() -> str:
    blind = json.loads(BLIND.read_text("utf-8"))
    share = f"{blind['origins_first']} of {blind['incidents']}"
    return f"In a blind test on a web shop, the first suspect was the origin in {share} incidents."


def _share(records: list[dict[str, int]]) -> str:
    right, judged = (sum(own[key] for own in records) for key in ("firm_right", "firm_judged"))
    return f"{right} of {judged}"
