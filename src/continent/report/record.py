"""How often firm edges were right where the truth is known. benchmarks/probabilities.py writes the file."""

import json
from pathlib import Path

FILE = Path(__file__).with_name("record.json")


def sentences() -> str:
    records = json.loads(FILE.read_text("utf-8"))

    def share(kind: str) -> str:
        own = [record for record in records if record["kind"] == kind]
        right, judged = (sum(record[key] for record in own) for key in ("firm_right", "firm_judged"))
        return f"{right:,} of {judged:,}"

    shares = f"{share('sampled')} in samples from other people's models, and {share('measured')} in measured data"
    return f"In our tests, firm edges were right in {shares}. The weights were fitted without the data in question."
