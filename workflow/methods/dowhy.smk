# DoWhy, on graphs that rivals learn from the healthy rows. It caps SciPy, so it has an environment of its own.
use rule external as dowhy with:
    wildcard_constraints:
        method=plan.names("dowhy"),
    input:
        EPISODES,
        python_with("dowhy.txt"),
        beside("dowhy_gcm.py"),
        python_method("cam"),
