"""The weights of the edges' probabilities. `python benchmarks/probabilities.py` fits them, and writes this file."""

PRESENCE = {"constant": 1.01, "strength": 0.65, "rank": -1.27, "tidiness": 4.69}
DIRECTION = {"lead": 0.67}
ABSENCE = {"constant": 0.27, "tie": 0.54, "variables": -1.43}
