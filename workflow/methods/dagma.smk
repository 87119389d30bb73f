# DAGMA, from its makers' package.
use rule external as dagma with:
    wildcard_constraints:
        method=plan.names("dagma"),
    input:
        EPISODES,
        python_with("dagma.txt"),
        beside("dagma_linear.py"),
