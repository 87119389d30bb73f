"""The experiments, with a folder per stage. A module imports only from its own line and from the lines above it.

answers    what a method returns
methods    one file per method
settings   the config's types, its composition, and the methods that it can name
sources    where rows and their true graphs come from
streams    rows cut into episodes: the data job
running    the plan of jobs, and the method job
scoring    graphs against the truth: the metrics job
figures    figures, tables and the report
cli        `continent reproduce`, and publishing its results
costs, downloads, snapshot   entries for `python -m`

Every job pays for what it imports, so no package's `__init__` imports its modules.
"""
