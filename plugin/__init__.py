"""Reflex Desk's plugin for Hermes. It decides nothing: it asks the desk, and does as it is told."""

import json
from pathlib import Path
from typing import Any

from . import facts
from .bridge import Bridge
from .notes import Notes
from .relay import Relay


def register(ctx: Any) -> None:
    # Written by `reflex-desk plugin install`: the bridge's absolute command, the home and the deadlines.
    file = Path(__file__).parent / "bridge.json"
    settings = json.loads(file.read_text(encoding="utf-8"))
    home = Path(settings["home"])
    bridge = Bridge(settings)
    bridge.keep_alive(file.exists)
    # A gateway outlives an uninstall and can serve several profiles; a profile can be copied with its plugins.
    relay = Relay(
        bridge,
        Notes(file.parent / "notes"),
        applies=lambda: file.exists() and bool(facts.is_home(home)),
    )
    relay.warm_up()
    ctx.register_hook("pre_llm_call", relay.begin_turn)
    ctx.register_middleware("llm_execution", relay.stand_in_for_model)
    ctx.register_hook("pre_tool_call", relay.before_tool)
    ctx.register_hook("post_tool_call", relay.after_tool)
    ctx.register_hook("transform_tool_result", relay.annotate_result)
    ctx.register_hook("transform_llm_output", relay.sign_reply)
    ctx.register_hook("on_session_end", relay.end_turn)
    ctx.register_hook("pre_gateway_dispatch", relay.note_sender)
    ctx.register_command(
        "reflex",
        relay.command,
        description="Reflex Desk: explain the last route, report a wrong one, or switch off",
        args_hint="why | wrong | off [name] | insights",
    )
