# TOPIC, from causalchange. That needs NumPy 1, so it has an environment of its own.
use rule external as topic with:
    wildcard_constraints:
        method=plan.names("topic"),
    input:
        EPISODES,
        python_with("topic.txt"),
        beside("topic.py"),
