"""Every name that the plugin or a trial takes from Hermes's internals, and the one way to patch them.

Names are looked up, never imported: 0.21.5 skips a plugin whose source has an import of a name that moved,
or a string such as "module.name", even as a fallback.
"""

import functools
import importlib
import sys
from pathlib import Path
from typing import Any

# Each name with the modules that have held it, the newest first.
Places = dict[str, tuple[str, ...]]

FOR_ROUTING: Places = {
    "get_hermes_home": ("hermes_constants",),
    "resolve_agent_cwd": ("agent.runtime_cwd",),
    "_resolve_path_for_task": ("tools.file_tools_paths", "tools.file_tools"),
    "is_background_review": ("tools.skill_provenance",),
    "get_session_env": ("gateway.session_context",),
    "get_current_session_key": ("tools.approval_context", "tools.approval"),
    "is_approval_bypass_active": ("tools.approval",),
    "_get_env_config": ("tools.terminal_tool",),
    "_tool_search_scoped_names": ("agent.tool_executor",),
    "reset_file_dedup": ("tools.file_tools_read_tracking", "tools.file_tools"),
    "notify_other_tool_call": ("tools.file_tools_read_tracking", "tools.file_tools"),
    "normalize_usage": ("agent.usage_pricing",),
}
FOR_TRIALS: Places = {
    "safe_load": ("hermes_yaml", "yaml"),
    "safe_dump": ("hermes_yaml", "yaml"),
    "load_hermes_dotenv": ("hermes_cli.env_loader",),
    "load_config": ("hermes_cli.config",),
    "resolve_runtime_provider": ("hermes_cli.runtime_provider",),
    "_get_platform_tools": ("hermes_cli.tools_config",),
    "AIAgent": ("run_agent",),
    "registry": ("tools.registry",),
    "make_tool_result_message": ("agent.tool_dispatch_helpers",),
    "build_preloaded_skills_prompt": ("agent.skill_commands",),
    "clear_skills_system_prompt_cache": ("agent.prompt_builder",),
    "skills_list": ("tools.skills_tool",),
    "skill_view": ("tools.skills_tool",),
    "_SKILLS_CACHE": ("tools.skills_tool",),
}
# Functions that a trial replaces.
PATCHED: Places = {
    "_sanitize_env_file_if_needed": ("hermes_cli.env_loader",),
    "run_inline_shell": ("agent.skill_preprocessing",),
    "_save_auth_store": ("hermes_cli.auth",),
    "_auth_file_path": ("hermes_cli.auth",),
    "_global_auth_file_path": ("hermes_cli.auth",),
    "_get_hermes_oauth_file": ("agent.anthropic_credentials", "agent.anthropic_adapter"),
    "_root_hermes_oauth_file": ("agent.anthropic_credentials",),
}
# Methods that a trial replaces, with the name of what has them.
PATCHED_METHODS = {"_execute_tool_calls": "AIAgent", "_repair_tool_call": "AIAgent", "dispatch": "registry"}


class Missing(LookupError):
    def __init__(self, name: str) -> None:
        super().__init__(f"this version of Hermes has no {name} where Reflex Desk looks for it")


@functools.cache
def _module(path: str) -> Any:
    """None if Hermes has no such module. One that is there, and fails to load, is an error."""
    try:
        return importlib.import_module(path)
    except ModuleNotFoundError as error:
        if not f"{path}.".startswith(f"{error.name}."):
            raise
        return None


def find(name: str) -> Any:
    for path in (FOR_ROUTING | FOR_TRIALS | PATCHED)[name]:
        # Not getattr: 0.21 forwards old names through a module's __getattr__, where a patch has no effect.
        if (module := _module(path)) and name in vars(module):
            return vars(module)[name]
    raise Missing(name)


def missing(places: Places) -> list[str]:
    def is_found(name: str) -> bool:
        try:
            find(name)
        except (Missing, ImportError):
            return False
        return True

    return [name for name in places if not is_found(name)]


def patch(name: str, replacement: object) -> Any:
    """Replaces a function or a method, and gives the original. Raises `Missing` rather than do nothing."""
    if name in PATCHED_METHODS:
        owner = find(PATCHED_METHODS[name])
        if not callable(original := getattr(owner, name, None)):
            raise Missing(name)
        setattr(owner, name, replacement)
        return original
    original = find(name)
    # A module that has imported the function by name holds a reference of its own.
    for module in list(sys.modules.values()):
        if getattr(module, "__dict__", {}).get(name) is original:
            setattr(module, name, replacement)
    return original


def lends_anthropic_sign_in() -> bool:
    """From 0.21, a profile renews the root home's Anthropic sign-in in the root's own file."""
    return _module("agent.anthropic_credentials") is not None


def system_prompts(agent: Any) -> list[str | None]:
    return [agent._cached_system_prompt, agent.ephemeral_system_prompt]


def source_folder() -> Path:
    return Path(_module("hermes_cli").__file__).parent.parent


def isolates_plugins() -> bool:
    """Whether `plugins.isolation: host` is in force. Releases before 0.22 ignore it."""
    isolation = _module("hermes_cli.plugin_isolation")
    return isolation is not None and bool(isolation.isolation_mode() == "host")


def why_not_loaded(name: str) -> str | None:
    """Has Hermes load its plugins, and gives its reason if this one is not among them."""
    plugins = _module("hermes_cli.plugins")
    plugins.discover_plugins()
    found = next((each for each in plugins.get_plugin_manager().list_plugins() if each["name"] == name), None)
    if not found:
        return "it found no plugin.yaml of that name"
    return None if found["enabled"] else str(found["error"] or "it gave no reason")


def run_command(*words: str) -> None:
    """As `hermes WORDS` would."""
    sys.argv = ["hermes", *words]
    _module("hermes_cli.main").main()


def version() -> str:
    """From 0.22 the package's version is 0.0.0, and Hermes reads its own from install-stamp.json or git."""
    if info := _module("hermes_cli.version_info"):
        return str(info.get_version_info().base_version)
    return str(_module("hermes_cli").__version__)


if __name__ == "__main__":
    print(version())
