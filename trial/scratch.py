"""Gives a scratch home the operator's model, and nothing else of hers."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

import yaml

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
    theirs = (yaml.safe_load(file.read_text(encoding="utf-8-sig")) if file.exists() else None) or {}
    config = {
        **_pick(theirs, (*KEPT, "platform_toolsets")),
        "skills": {**_pick(theirs.get("skills"), KEPT_SKILLS), "creation_nudge_interval": 0},
        "agent": {
            **_pick(theirs.get("agent"), KEPT_AGENT),
            "environment_probe": False,
            "verify_on_stop": False,
        },
        "memory": {"memory_enabled": False, "user_profile_enabled": False, "nudge_interval": 0},
        "compression": {"enabled": False},
        "security": {"allow_lazy_installs": False},
    }
    (scratch / "config.yaml").write_text(yaml.safe_dump(_without_keys(config)), encoding="utf-8")


def _share_sign_in(real: Path) -> None:
    """A refresh token works once, so renewing a copy would sign her out. Hermes renews the real one."""
    from agent import anthropic_adapter
    from hermes_cli import auth

    own = real / "auth.json"
    root = real.parent.parent / "auth.json"
    if own.exists():
        auth._auth_file_path = lambda: own
    # Without this file in sight, Hermes takes her Anthropic sign-in for gone, and drops it from auth.json.
    anthropic_adapter._get_hermes_oauth_file = lambda: real / ".anthropic_oauth.json"
    if real.parent.name == "profiles" and root.exists():
        auth._global_auth_file_path = lambda: root


def enter(real: Path, scratch: Path) -> None:
    """Call before importing the agent: Hermes reads its home's path as its modules load."""
    ours = {"HERMES_HOME": str(scratch), "HERMES_SAFE_MODE": "1", "TERMINAL_ENV": "local"}
    os.environ.update(ours)
    from hermes_cli import env_loader

    # Hermes would tidy her .env in place.
    env_loader._sanitize_env_file_if_needed = lambda _path: None
    env_loader.load_hermes_dotenv(hermes_home=real)
    os.environ.update(ours)
    _write_config(real, scratch)
    _share_sign_in(real)
