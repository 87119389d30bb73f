# A method in another language, to copy from.
use rule external as example with:
    wildcard_constraints:
        method=plan.names("example"),
    input:
        EPISODES,
        beside("example.awk"),
    params:
        interpreter=["awk", "-f"],
