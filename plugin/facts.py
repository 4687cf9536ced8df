"""What Hermes does not offer a plugin, taken from its internals.

Internals move between releases. A fact that cannot be read is None, and the desk treats that as doubt.
"""

import functools
import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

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
    from hermes_constants import get_hermes_home

    return home.samefile(get_hermes_home())


@or_none
def folder() -> str:
    from agent.runtime_cwd import resolve_agent_cwd

    return str(resolve_agent_cwd())


@or_none
def shell_folder(task_id: str) -> str:
    """Where a relative path leads now, which follows the shell's `cd`."""
    from tools.file_tools import _resolve_path_for_task

    return str(_resolve_path_for_task(".", task_id or "default"))


@or_none
def is_review() -> bool:
    """A background review has its parent's session and platform."""
    from tools.skill_provenance import is_background_review

    return bool(is_background_review())


@or_none
def session_key() -> str:
    from gateway.session_context import get_session_env

    return str(get_session_env("HERMES_SESSION_KEY"))


@or_none
def asks_first() -> bool:
    """False under `hermes -z`, `--yolo` and `approvals.mode: off`, which approve everything unasked."""
    from tools.approval import is_approval_bypass_active

    return not is_approval_bypass_active()


@or_none
def terminal_backend() -> str:
    from tools.terminal_tool import _get_env_config

    return str(_get_env_config()["env_type"])


@or_none
def hidden_tools() -> list[str]:
    """This session's plugin and MCP tools, which Hermes may offer only through `tool_call`."""
    from agent.tool_executor import _tool_search_scoped_names

    # Only the agent knows its toolsets, and middleware is not given the agent that calls it.
    frame = inspect.currentframe()
    while frame and not hasattr(frame.f_locals.get("agent"), "enabled_toolsets"):
        frame = frame.f_back
    return sorted(_tool_search_scoped_names(frame.f_locals["agent"])) if frame else []


@or_none
def forget_reads(task_id: str) -> None:
    """Hermes answers a repeated read or search with "see above", which only a model can follow."""
    from tools.file_tools import notify_other_tool_call, reset_file_dedup

    reset_file_dedup(task_id or "default")
    notify_other_tool_call(task_id or "default")


@or_none
def tokens_used(response: Any, provider: str, api_mode: str) -> int:
    from agent.usage_pricing import normalize_usage

    return int(normalize_usage(response.usage, provider=provider, api_mode=api_mode).total_tokens)
