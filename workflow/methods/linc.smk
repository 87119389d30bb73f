# LINC, from causalchange. It shares its environment with TOPIC.
use rule external as linc with:
    wildcard_constraints:
        method=plan.names("linc"),
    input:
        EPISODES,
        python_with("topic.txt"),
        beside("linc.py"),
