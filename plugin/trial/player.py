"""Plays requests on real Hermes, one JSON line each. The desk answers every tool call."""

from __future__ import annotations

import json
import logging
import os
import queue
import sys
import threading
from pathlib import Path
from typing import Any

from ..internals import FOR_TRIALS, find, patch
from . import confine, scratch
from .meter import Meter

# Hermes prints as it works, so the desk's line is moved out of its way.
_to_desk = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)
_from_desk: queue.Queue[dict[str, Any]] = queue.Queue()


def listen() -> None:
    for line in sys.stdin.buffer:
        _from_desk.put(json.loads(line))
    # The desk has gone, so nothing more may be spent.
    os._exit(0)


def send(kind: str, **fields: object) -> None:
    _to_desk.write(json.dumps({"type": kind, **fields}) + "\n")
    _to_desk.flush()


def ask(kind: str, **fields: object) -> str:
    send(kind, **fields)
    return str(_from_desk.get()["result"])


def read_skills(tool: str, args: dict[str, Any]) -> str:
    if tool == "skills_list":
        return str(find("skills_list")(category=args.get("category")))
    return str(find("skill_view")(str(args.get("name", "")), file_path=args.get("file_path")))


def run_tools(agent: Any, message: Any, messages: list[Any], *_: object, **__: object) -> None:
    agent.meter.answered(messages)
    for call in message.tool_calls:
        tool = call.function.name
        try:
            args = dict(json.loads(call.function.arguments))
        except (TypeError, ValueError):
            args = {}
        if tool in ("skills_list", "skill_view"):
            content = read_skills(tool, args)
            send("note", tool=tool, args=args, result=content, by="hermes")
        else:
            content = ask("call", tool=tool, args=args)
        messages.append(find("make_tool_result_message")(tool, content, call.id))


def run_shell(command: str, cwd: Path | None, *_: object) -> str:
    return ask("shell", command=command, cwd=cwd and str(cwd))


def new_agent(order: dict[str, Any]) -> Any:
    config = find("load_config")()
    named = config.get("model") or ""
    model = named if isinstance(named, str) else named.get("default") or named.get("model") or ""
    runtime = find("resolve_runtime_provider")(requested=None, target_model=model or None)
    if runtime.get("api_mode") == "codex_app_server" or runtime.get("command"):
        raise RuntimeError("this provider runs tools in a program of its own, which a trial cannot confine")
    agent = find("AIAgent")(
        **{
            key: runtime.get(key)
            for key in ("api_key", "base_url", "provider", "api_mode", "credential_pool")
        },
        model=model,
        enabled_toolsets=sorted(find("_get_platform_tools")(config, "cli")) if order["tools"] else [],
        max_iterations=order["max_model_calls"],
        quiet_mode=True,
        platform="cli",
        skip_memory=True,
        skip_context_files=True,
    )
    agent.suppress_status_output = True
    # A tool from a plugin or an MCP server is not loaded here, but a case may have its results.
    for name in sorted(set(order["recorded_tools"]) - set(agent.valid_tool_names)):
        schema = {"name": name, "description": name, "parameters": {"type": "object", "properties": {}}}
        agent.tools = [*agent.tools, {"type": "function", "function": schema}]
        agent.valid_tool_names.add(name)
    return agent


def watch(agent: Any) -> Meter:
    """Tells the desk of each request before it is made."""
    meter = agent.meter = Meter(agent)

    def asking(*_: object) -> None:
        ask("asking", tokens=meter.tokens)
        meter.asking()

    agent.step_callback = asking
    return meter


def note_unknown_tools() -> None:
    """These never reach `run_tools`, and a case may forbid a tool that the gateway has and a trial does not."""

    def noting(agent: Any, name: str) -> str | None:
        known: str | None = repair(agent, name)
        if not known:
            agent.meter.answered([])
            refusal = json.dumps({"error": f"There is no tool {name} here."})
            send("note", tool=str(name), args={}, result=refusal, by="refused")
        return known

    repair = patch("_repair_tool_call", noting)


def forget_skills() -> None:
    find("clear_skills_system_prompt_cache")(clear_snapshot=True)
    find("_SKILLS_CACHE").clear()


def play(order: dict[str, Any]) -> None:
    os.environ["TERMINAL_CWD"] = order["cwd"]
    forget_skills()
    agent = new_agent(order)
    meter = watch(agent)
    send("started")
    with confine.sealed():
        if order["preload"]:
            agent.ephemeral_system_prompt, _, missing = find("build_preloaded_skills_prompt")(
                [order["preload"]]
            )
            if missing:
                cause = f"Hermes could not load {order['preload']}."
                return send("done", reply="", error=None, gave_up=cause, model_calls=0, tokens=0)
        result = agent.run_conversation(order["request"])
        agent.release_clients()
    error, gave_up = meter.ending(result)
    reply = str(result.get("final_response") or "")
    send(
        "done", reply=reply, error=error, gave_up=gave_up, model_calls=meter.model_calls, tokens=meter.tokens
    )


def main() -> None:
    threading.Thread(target=listen, daemon=True).start()
    logging.disable(logging.CRITICAL)
    scratch.enter(Path(sys.argv[1]), Path(sys.argv[2]))
    # What is missing stops the trial now, before a token is spent.
    for name in FOR_TRIALS:
        find(name)
    confine.confine(run_tools, run_shell)
    note_unknown_tools()
    while True:
        play(_from_desk.get())


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        send("broken", error=str(error) or type(error).__name__)
        os._exit(1)
