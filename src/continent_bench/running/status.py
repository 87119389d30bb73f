"""How a run can end, in the words of the method job's output and of runs.csv."""

OK = "ok"
ERROR = "error"
TIMEOUT = "timeout"
MEMORY = "memory"
UNSUPPORTED = "unsupported"  # the method cannot take this data
SKIPPED = "skipped"  # a limit in the config kept the method from trying
NOT_ASKED_FOR = "not asked for"  # the stream has more variables than the method's `max_d`; it gets no row

FAILURES = (ERROR, TIMEOUT, MEMORY)
UNTRIED = (UNSUPPORTED, SKIPPED)  # such a run counts in no mean
