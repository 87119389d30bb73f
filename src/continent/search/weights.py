"""The weights of the edges' probabilities. `python benchmarks/probabilities.py` fits them, and writes this file."""

PRESENCE = {"constant": 5.5, "bits": 0.0, "bits_per_row": 0.72, "triangles": -1.5, "dependence": -1.59}
DIRECTION = {"constant": 1.04, "lead": 0.29, "lone_lead": -0.15, "dependence": -0.63}
ABSENCE = {"constant": -3.0, "tie": 1.0, "variables": -0.5}
