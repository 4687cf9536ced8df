"""What Hermes does not offer a plugin, taken from its internals.

Internals move between releases. A fact that cannot be read is None, and the desk treats that as doubt.
"""

import functools
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from .internals import find

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger(__name__)


def or_none(read: Callable[P, T]) -> Callable[P, T | None]:
    @functools.wraps(read)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T | None:
        try:
            return read(*args, **kwargs)
        except Exception as error:
            log.debug("Reflex Desk could not read %s: %s", read.__name__, error)
            return None

    return guarded


@or_none
def is_home(home: Path) -> bool:
    return home.samefile(find("get_hermes_home")())


@or_none
def folder() -> str:
    return str(find("resolve_agent_cwd")())


@or_none
def shell_folder(tool: str, task_id: str) -> str:
    """Where a relative path leads now, which follows the shell's `cd`."""
    # The terminal keeps its folder by session, where there is one; the file tools look theirs up by task.
    session = find("get_current_session_key")(default="") if tool == "terminal" else ""
    return str(find("_resolve_path_for_task")(".", session or task_id or "default"))


@or_none
def is_review() -> bool:
    """A background review has its parent's session and platform."""
    return bool(find("is_background_review")())


@or_none
def session_key() -> str:
    return str(find("get_session_env")("HERMES_SESSION_KEY"))


@or_none
def asks_first() -> bool:
    """False under `hermes -z`, `--yolo` and `approvals.mode: off`, which approve everything unasked."""
    return not find("is_approval_bypass_active")()


@or_none
def terminal_backend() -> str:
    return str(find("_get_env_config")()["env_type"])


@or_none
def hidden_tools() -> list[str]:
    """This session's plugin and MCP tools, which Hermes may offer only through `tool_call`."""
    # Only the agent knows its toolsets, and middleware is not given the agent that calls it.
    frame = inspect.currentframe()
    while frame and not hasattr(frame.f_locals.get("agent"), "enabled_toolsets"):
        frame = frame.f_back
    return sorted(find("_tool_search_scoped_names")(frame.f_locals["agent"])) if frame else []


@or_none
def forget_reads(task_id: str) -> None:
    """Hermes answers a repeated read or search with "see above", which only a model can follow."""
    find("reset_file_dedup")(task_id or "default")
    find("notify_other_tool_call")(task_id or "default")


@or_none
def tokens_used(response: Any, provider: str, api_mode: str) -> int:
    return int(find("normalize_usage")(response.usage, provider=provider, api_mode=api_mode).total_tokens)
