"""How often firm directions were right where the truth is known. benchmarks/probabilities.py writes the file."""

import json
from pathlib import Path

from continent.report.wording import listed

FILE = Path(__file__).with_name("record.json")


def sentences() -> str:
    records = json.loads(FILE.read_text("utf-8"))
    judged = [f"{own['firm_right']} of {own['firm_judged']} in {own['data']}" for own in records if own["firm_judged"]]
    lacking = [own["data"] for own in records if not own["firm"]]
    none = f" None was firm in {listed(lacking)}." if lacking else ""
    caution = "We had those data in view, so expect less."
    return f"In our tests, firm directions were right in {listed(judged)}.{none} {caution}"
