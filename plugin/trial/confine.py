"""Leaves Hermes its loop and its model, and takes away every way to act on this machine."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..internals import patch

STARTS_A_PROGRAM = frozenset(
    ("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty")
)
_sealed = False


def _audit(event: str, _args: tuple[Any, ...]) -> None:
    if _sealed and event in STARTS_A_PROGRAM:
        raise PermissionError("A trial starts no program outside its sandbox.")


@contextmanager
def sealed() -> Iterator[None]:
    """Holds even if a later Hermes finds another way to a shell. Signing in may need one, so comes first."""
    global _sealed
    _sealed = True
    try:
        yield
    finally:
        _sealed = False


def confine(run_tools: Callable[..., None], run_shell: Callable[..., str]) -> None:
    """Not middleware: Hermes runs the real tool when middleware throws."""
    patch("_execute_tool_calls", run_tools)
    patch("dispatch", lambda *_, **__: json.dumps({"error": "Refused in a trial."}))
    # A skill's !`command` runs as it loads, past every tool hook.
    patch("run_inline_shell", run_shell)
    sys.addaudithook(_audit)
