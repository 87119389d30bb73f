"""The weights of the edges' probabilities. `python benchmarks/probabilities.py` fits them, and writes this file."""

PRESENCE = {"constant": 4.11, "bits": 0.17, "bits_per_row": 0.76, "triangles": -1.16, "dependence": -1.58}
DIRECTION = {"constant": 0.81, "lead": 0.31, "lone_lead": -0.16, "dependence": -0.75}
ABSENCE = {"constant": 0.18, "tie": 0.48, "variables": -1.4}
