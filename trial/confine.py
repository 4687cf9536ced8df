"""Leaves Hermes its loop and its model, and takes away every way to act on this machine."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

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


def _replace(owner: object, name: str, replacement: object) -> None:
    if not hasattr(owner, name):
        raise RuntimeError(f"this Hermes has no {name}, so a trial cannot be confined")
    setattr(owner, name, replacement)


def confine(run_tools: Callable[..., None], run_shell: Callable[..., str]) -> None:
    """Not middleware: Hermes runs the real tool when middleware throws."""
    from agent import skill_preprocessing
    from run_agent import AIAgent
    from tools.registry import registry

    _replace(AIAgent, "_execute_tool_calls", run_tools)
    _replace(registry, "dispatch", lambda *_, **__: json.dumps({"error": "Refused in a trial."}))
    # A skill's !`command` runs as it loads, past every tool hook.
    _replace(skill_preprocessing, "run_inline_shell", run_shell)
    sys.addaudithook(_audit)
