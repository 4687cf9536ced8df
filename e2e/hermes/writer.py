"""Writes turns through Hermes's own SessionDB, one batch for each line read: writer.py wal|delete."""

import itertools
import logging
import sqlite3
import sys
from contextlib import closing

import hermes_state

# Hermes would retry a locked write fifteen times, and hide it.
hermes_state.SessionDB._WRITE_MAX_RETRIES = 1
if sys.argv[1] == "delete":
    # What Hermes falls back to on a network mount.
    hermes_state.apply_wal_with_fallback = lambda *_args, **_options: "delete"
else:
    # Later releases decline WAL on an older SQLite, such as many a Linux has. A database that is in WAL stays so.
    with closing(sqlite3.connect(hermes_state.DEFAULT_DB_PATH)) as first:
        first.execute("pragma journal_mode = wal")
    # They warn of it, and the test wants standard error empty.
    logging.getLogger("hermes_state").addFilter(lambda record: "WAL-reset" not in record.getMessage())

db = hermes_state.SessionDB()
numbers = itertools.count()


def write_turn(number: int) -> None:
    session, call = f"s{number}", f"call_{number:024}"
    function = {"name": "terminal", "arguments": '{"command": "date"}'}
    db.create_session(session, "cli")
    db.append_message(session, "user", f"request {number}")
    db.append_message(session, "assistant", "", tool_calls=[{"id": call, "function": function}])
    db.append_message(session, "tool", '{"output": "noon", "exit_code": 0}', tool_call_id=call)
    db.append_message(session, "assistant", "It is noon.", finish_reason="stop")
    db.end_session(session, "cli_close")


for line in sys.stdin:
    order = line.strip()
    if order == "prune":
        db.prune_sessions(older_than_days=0)
    elif order == "vacuum":
        db.vacuum()
    elif order == "restart":
        db.close()
        db = hermes_state.SessionDB()
    else:
        for _ in range(int(order)):
            write_turn(next(numbers))
    print("done", flush=True)
db.close()
