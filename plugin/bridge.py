"""The long-lived engine process, spoken to in JSON lines (`shared/bridge.ts`). Every wait has a deadline."""

import itertools
import json
import logging
import os
import subprocess
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any

PROTOCOL = 1
RESTART_AFTER_S = 5.0
REVIVE_EVERY_S = 60.0
# An engine that is silent for this many step deadlines has hung.
HUNG_AFTER_STEPS = 6
# Hermes's environment holds the provider's keys, and the engine has no use for them.
PASSED_ON = ("PATH", "HOME", "USER", "LANG", "TZ", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "USERPROFILE")

Json = dict[str, Any]
log = logging.getLogger(__name__)


class Engine:
    """One process. Threads do its reading and writing, so a full pipe never holds up a turn."""

    def __init__(self, command: list[str], env: dict[str, str]) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=os.path.expanduser("~"),
            env={name: os.environ[name] for name in PASSED_ON if name in os.environ} | env,
            # Ctrl-C is for Hermes; the engine ends when its input closes.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.is_warm = False
        self.late_since: float | None = None
        self.ended = False
        self.waiting: dict[int, SimpleQueue[Json | None]] = {}
        self.outbox: SimpleQueue[bytes | None] = SimpleQueue()
        for work in (self._read, self._write):
            threading.Thread(target=work, name="reflex-desk", daemon=True).start()

    def _write(self) -> None:
        assert self.process.stdin
        try:
            while line := self.outbox.get():
                self.process.stdin.write(line)
                self.process.stdin.flush()
        except OSError:
            self.process.kill()

    def _read(self) -> None:
        assert self.process.stdout
        try:
            for line in self.process.stdout:
                reply = json.loads(line)
                self.late_since = None
                if "error" in reply:
                    log.warning("Reflex Desk: %s", reply["error"])
                if waiter := self.waiting.pop(reply["id"], None):
                    # Its greeting does not count: it goes on to load the reflexes after that.
                    self.is_warm = True
                    waiter.put(reply.get("result"))
        except (OSError, ValueError, KeyError, TypeError) as error:
            log.warning("Reflex Desk's engine sent something unreadable: %s", error)
        self.ended = True
        self.process.kill()
        self.process.wait()
        self.outbox.put(None)
        for waiter in list(self.waiting.values()):
            waiter.put(None)


class Bridge:
    def __init__(self, settings: Json) -> None:
        self._settings = settings
        self._ids = itertools.count(1)
        self._lock = threading.Lock()
        self._engine: Engine | None = None
        self._started_at = float("-inf")

    def engine(self) -> Engine | None:
        """The running engine. One that died or hung is replaced, but not in a tight loop."""
        with self._lock:
            now, engine = time.monotonic(), self._engine
            hung_after_s = HUNG_AFTER_STEPS * self._settings["deadlines_ms"]["step"] / 1000
            if engine and engine.late_since and now - engine.late_since > hung_after_s:
                engine.process.kill()
            elif engine and not engine.ended:
                return engine
            self._engine = None
            if now - self._started_at >= RESTART_AFTER_S:
                self._started_at = now
                try:
                    self._engine = Engine(self._settings["command"], self._settings["env"])
                except OSError as error:
                    log.warning("Reflex Desk's engine did not start (try `reflex-desk doctor`): %s", error)
            return self._engine

    def keep_alive(self, wanted: Callable[[], bool]) -> None:
        """The engine also watches cron jobs, so one that has died is replaced even if no turn ever comes."""

        def revive() -> None:
            while True:
                time.sleep(REVIVE_EVERY_S)
                if self._started_at > float("-inf") and wanted():
                    self.engine()

        threading.Thread(target=revive, name="reflex-desk", daemon=True).start()

    def ask(self, op: str, fields: Json, deadline: str = "turn") -> Json | None:
        """The engine's answer, or None if there is none in time. A late engine is not waited for again."""
        engine = self.engine()
        if not engine:
            return None
        number, reply = next(self._ids), SimpleQueue[Json | None]()
        engine.waiting[number] = reply
        engine.outbox.put(self._line(number, op, fields))
        if engine.ended or engine.late_since:
            return None
        deadlines = self._settings["deadlines_ms"]
        wait_ms = deadlines[deadline] if engine.is_warm else max(deadlines[deadline], deadlines["start"])
        try:
            return reply.get(timeout=wait_ms / 1000)
        except Empty:
            engine.late_since = time.monotonic()
            return None

    def tell(self, op: str, fields: Json) -> None:
        if engine := self.engine():
            engine.outbox.put(self._line(next(self._ids), op, fields))

    @staticmethod
    def _line(number: int, op: str, fields: Json) -> bytes:
        return (
            json.dumps({"protocol": PROTOCOL, "id": number, "op": op, **fields}, default=str).encode() + b"\n"
        )
