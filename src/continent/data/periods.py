"""The spans of time by which a table can be split. The command line needs their names before it loads pandas."""

PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}  # as pandas calls them
