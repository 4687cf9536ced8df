"""The notes that went to the model with a hand-over, kept for the session's later requests.

Hermes's history does not hold them, and newer Claude models refuse a history that differs from the one that
they thought about. A file for each step's call id lets any later Hermes process resume the session.
"""

import logging
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

UNUSED_FOR_S = 90 * 86400
log = logging.getLogger(__name__)


class Notes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, call_id: str, note: str) -> None:
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (self._folder / call_id).write_bytes(note.encode(errors="replace"))
            for file in self._folder.iterdir():
                if file.stat().st_mtime < time.time() - UNUSED_FOR_S:
                    file.unlink(missing_ok=True)
        except OSError as error:
            log.warning("Reflex Desk could not keep a hand-over note: %s", error)

    def forget(self, call_id: str) -> None:
        """Call ids are short, so a new step may be given an old one."""
        with suppress(OSError):
            (self._folder / call_id).unlink()

    def recall(self, call_ids: Iterable[str]) -> dict[str, str]:
        found = {}
        with suppress(OSError):
            for call_id in set(os.listdir(self._folder)).intersection(call_ids):
                found[call_id] = (self._folder / call_id).read_bytes().decode(errors="replace")
                os.utime(self._folder / call_id)
        return found
