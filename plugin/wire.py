"""Requests and replies in each of Hermes's API modes."""

import json
import re
import unicodedata
from types import SimpleNamespace
from typing import Any

from .bridge import Json

MODES = ("chat_completions", "anthropic_messages", "codex_responses")
PRELOADED = re.compile(r'The user launched this CLI session with the "([^"\n]+)" skill preloaded')
STEERED = "[OUT-OF-BAND USER MESSAGE"
SILENCE_MARKS = ("[SILENT]", "SILENT", "NO_REPLY", "NO REPLY")
LONGEST_CHAT_SILENCE = 64
# Gemini 3 refuses a history with an unsigned call; this is Google's value for calls that it did not make.
UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


# These replies carry no `usage`, so Hermes counts no model call, and no item id, which it would replay.
def answer(mode: str, text: str) -> SimpleNamespace:
    if mode == "anthropic_messages":
        return SimpleNamespace(stop_reason="end_turn", content=[SimpleNamespace(type="text", text=text)])
    if mode == "codex_responses":
        item = SimpleNamespace(type="message", content=[SimpleNamespace(type="output_text", text=text)])
        return SimpleNamespace(status="completed", output=[item])
    message = SimpleNamespace(content=text, tool_calls=None)
    return SimpleNamespace(choices=[SimpleNamespace(finish_reason="stop", message=message)])


def tool_call(mode: str, model: str, call_id: str, tool: str, args: Json) -> SimpleNamespace:
    if mode == "anthropic_messages":
        block = SimpleNamespace(type="tool_use", id=call_id, name=tool, input=args)
        return SimpleNamespace(stop_reason="tool_use", content=[block])
    arguments = json.dumps(args, ensure_ascii=False)
    if mode == "codex_responses":
        item = SimpleNamespace(type="function_call", call_id=call_id, name=tool, arguments=arguments)
        return SimpleNamespace(status="completed", output=[item])
    call = SimpleNamespace(id=call_id, function=SimpleNamespace(name=tool, arguments=arguments))
    if "gemini" in model.lower():
        call.extra_content = UNSIGNED
    message = SimpleNamespace(content=None, tool_calls=[call])
    return SimpleNamespace(choices=[SimpleNamespace(finish_reason="tool_calls", message=message)])


def _is_silence_mark(text: str) -> bool:
    return " ".join(text.upper().split()) in SILENCE_MARKS


def means_silence(reply: str, platform: str) -> bool:
    """Hermes delivers such a reply to nobody, if nothing is added. Only cron allows a note by the mark."""
    text = reply.strip()
    if platform != "cron":
        punctuation = "".join(c for c in set(text) - set("[]") if unicodedata.category(c).startswith("P"))
        return len(text) <= LONGEST_CHAT_SILENCE and _is_silence_mark(text.strip(punctuation))
    lines = text.splitlines() or [""]
    return text.upper().startswith("[SILENT]") or _is_silence_mark(lines[0]) or _is_silence_mark(lines[-1])


def offered_tools(request: Json) -> list[str]:
    return [str((tool.get("function") or tool).get("name", "")) for tool in request.get("tools") or []]


def _history_key(request: Json) -> str:
    return "messages" if "messages" in request else "input"


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def preloaded_skills(request: Json) -> list[str]:
    first = (request.get(_history_key(request)) or [{}])[0]
    in_history = first.get("content") if first.get("role") in ("system", "developer") else ""
    return PRELOADED.findall(_text(request.get("system") or request.get("instructions") or in_history))


def was_steered(request: Json) -> bool:
    """Hermes appends what a person types during a turn to the latest tool result."""
    return STEERED in str(request.get(_history_key(request), [])[-1:])


def _noted(item: Any, call_id: str, note: str) -> Any:
    if not isinstance(item, dict):
        return item
    is_output = item.get("type") == "function_call_output"
    if call_id == (item.get("call_id") if is_output else item.get("tool_call_id") or item.get("tool_use_id")):
        key = "output" if is_output else "content"
        old = item.get(key) or ""
        part = {"type": "input_text" if is_output else "text", "text": note}
        return {**item, key: [*old, part] if isinstance(old, list) else f"{old}\n\n{note}"}
    if isinstance(item.get("content"), list):
        return {**item, "content": [_noted(part, call_id, note) for part in item["content"]]}
    return item


def handed_over(request: Json, call_id: str, note: str | None) -> Json:
    """A copy of the request in which the last step's result ends with the note for the model, if any."""
    key = _history_key(request)
    # With thinking on, Anthropic wants a thinking block before the turn's tool calls, and ours have none.
    rest = {name: value for name, value in request.items() if name != "thinking"}
    return {**rest, key: [_noted(item, call_id, note) for item in request[key]]} if note else rest
