"""Gives a scratch home the operator's model, and nothing else of theirs."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from ..internals import find, patch
from . import sign_in

# What reaches the model. Hooks, MCP servers, plugins, memory and channels stay behind.
KEPT = ("model", "providers", "custom_providers", "bedrock", "vertex", "model_aliases", "timezone")
KEPT_SKILLS = ("config", "template_vars", "inline_shell", "inline_shell_timeout")
KEPT_AGENT = ("reasoning_effort", "tool_use_enforcement", "api_max_retries", "disabled_toolsets")
SECRET = re.compile(r"(key|token|secret|password|authorization)$", re.IGNORECASE)


def _pick(mapping: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: mapping[name] for name in names if name in mapping} if isinstance(mapping, dict) else {}


def _without_keys(value: object, name: str = "") -> object:
    """Hermes expands ${NAME} in its config, so a key stays in this process and off the disk."""
    if isinstance(value, dict):
        return {key: _without_keys(inner, str(key)) for key, inner in value.items()}
    if isinstance(value, list):
        return [_without_keys(inner, name) for inner in value]
    if isinstance(value, str) and value and SECRET.search(name) and "${" not in value:
        variable = f"REFLEX_DESK_KEY_{len(os.environ)}"
        os.environ[variable] = value
        return f"${{{variable}}}"
    return value


def _write_config(real: Path, scratch: Path) -> None:
    file = real / "config.yaml"
    theirs = (find("safe_load")(file.read_text(encoding="utf-8-sig")) if file.exists() else None) or {}
    config = {
        **_pick(theirs, (*KEPT, "platform_toolsets")),
        "skills": {**_pick(theirs.get("skills"), KEPT_SKILLS), "creation_nudge_interval": 0},
        "agent": {
            **_pick(theirs.get("agent"), KEPT_AGENT),
            "environment_probe": False,
            "verify_on_stop": False,
            # From 0.21 Hermes waits out an outage for minutes, and the trial would report only a time-out.
            "auto_recovery_cycles": 0,
        },
        "memory": {"memory_enabled": False, "user_profile_enabled": False, "nudge_interval": 0},
        "compression": {"enabled": False},
        "security": {"allow_lazy_installs": False},
    }
    (scratch / "config.yaml").write_text(find("safe_dump")(_without_keys(config)), encoding="utf-8")


def enter(real: Path, scratch: Path) -> None:
    """Call before importing the agent: Hermes reads its home's path as its modules load."""
    ours = {"HERMES_HOME": str(scratch), "HERMES_SAFE_MODE": "1", "TERMINAL_ENV": "local"}
    os.environ.update(ours)
    # Hermes would tidy the operator's .env in place.
    patch("_sanitize_env_file_if_needed", lambda _path: None)
    find("load_hermes_dotenv")(hermes_home=real)
    os.environ.update(ours)
    _write_config(real, scratch)
    sign_in.lend(real)
