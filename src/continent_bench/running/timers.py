"""Snakemake 9.27's scheduler starts a timer whenever it wakes, and each timer wakes it again.

So every finished job adds a timer for good, until they take a core from the runs. No option turns them off.
"""

import threading
import time

PAUSE_SECONDS = 0.5  # each timer runs for a second


def keep_one_timer() -> None:
    def thin() -> None:
        while True:
            timers = [thread for thread in threading.enumerate() if isinstance(thread, threading.Timer)]
            for timer in timers[:-1]:
                timer.cancel()
            time.sleep(PAUSE_SECONDS)

    threading.Thread(target=thin, daemon=True).start()
