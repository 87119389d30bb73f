"""One network for all episodes, and what changed where. `survey.py` puts the parts together."""
