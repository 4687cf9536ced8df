"""What Hermes does not pass to a hook, read from its internals.

Internals move between releases. A fact that cannot be read is None, and the desk treats that as doubt.
"""

import functools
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
    """Plugin and MCP tools, which Hermes may offer only through `tool_call`."""
    from tools.registry import registry
    from tools.tool_search import is_deferrable_tool_name

    return [name for name in registry.get_all_tool_names() if is_deferrable_tool_name(name)]


@or_none
def tokens_used(response: Any, provider: str, api_mode: str) -> int:
    from agent.usage_pricing import normalize_usage

    return int(normalize_usage(response.usage, provider=provider, api_mode=api_mode).total_tokens)
