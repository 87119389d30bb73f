"""A model's answer for people and for other programs: text, exports and the report."""
