# UT-IGSP, from its makers' packages, which bring much that it does not need.
use rule external as ut_igsp with:
    wildcard_constraints:
        method=plan.names("ut_igsp"),
    input:
        EPISODES,
        python_with("causaldag.txt"),
        beside("ut_igsp.py"),
