# The default under other tuned numbers. It needs a process that has not imported the library yet.
use rule external as continent_tuned with:
    wildcard_constraints:
        method=plan.names("continent_tuned"),
    input:
        EPISODES,
        beside("continent_tuned.py"),
        uses=[str(file) for file in sorted((PACKAGE.parent / "continent").rglob("*.py"))],
    params:
        interpreter=["python"],
