"""For each line on standard input, makes every cron job due and has Hermes's own ticker run them."""

import sys
import time

from cron.jobs import list_jobs, trigger_job
from cron.scheduler import tick
from hermes_cli.plugins import discover_plugins

discover_plugins()
for _ in sys.stdin:
    for job in list_jobs():
        trigger_job(job["id"])
    tick(verbose=False)
    # A run's session and its output file are named after a second.
    time.sleep(1 - time.time() % 1)
    print("\nfired: all", flush=True)
