# TOPIC, from causalchange. That declares NumPy 1, so it has an environment of its own.
use rule external as topic with:
    wildcard_constraints:
        method=plan.names("topic"),
    input:
        EPISODES,
        python_with("causalchange.txt"),
        beside("topic.py"),
        uses=beside("causalchange_gam.py"),
