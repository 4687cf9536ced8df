"""Fires each cron job named on standard input, as the gateway's ticker does, in one long-lived Hermes."""

import sys
import time

from cron.jobs import get_job
from cron.scheduler import run_one_job
from hermes_cli.plugins import discover_plugins

discover_plugins()
ended: dict[str, float] = {}
for line in sys.stdin:
    job = line.strip()
    # A run's session is named after the second in which it starts.
    time.sleep(max(0.0, int(ended.get(job, 0)) + 1 - time.time()))
    run_one_job(get_job(job))
    ended[job] = time.time()
    print(f"\nfired: {get_job(job)['last_status']}", flush=True)
