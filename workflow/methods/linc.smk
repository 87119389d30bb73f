# LINC, from causalchange. It shares its environment with TOPIC.
use rule external as linc with:
    wildcard_constraints:
        method=plan.names("linc"),
    input:
        EPISODES,
        python_with("causalchange.txt"),
        beside("linc.py"),
        uses=beside("causalchange_gam.py"),
