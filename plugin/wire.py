"""Requests and replies in each of Hermes's API modes."""

import json
import re
import unicodedata
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from .bridge import Json

MODES = ("chat_completions", "anthropic_messages", "codex_responses")
PRELOADED = re.compile(r'The user launched this CLI session with the "([^"\n]+)" skill preloaded')
STEERED = "[OUT-OF-BAND USER MESSAGE"
BRACKETED_MARKS = ("[SILENT]", "[静默]", "[沉默]")
SILENCE_MARKS = (*BRACKETED_MARKS, "SILENT", "静默", "沉默", "NO_REPLY", "NO REPLY")
LONGEST_MARK = 64
# Gemini 3 refuses a history with an unsigned call; this is Google's value for calls that it did not make.
# Any model may fall back to Gemini in mid-turn, and Hermes strips it for the others.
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


def tool_call(mode: str, call_id: str, tool: str, args: Json) -> SimpleNamespace:
    if mode == "anthropic_messages":
        block = SimpleNamespace(type="tool_use", id=call_id, name=tool, input=args)
        return SimpleNamespace(stop_reason="tool_use", content=[block])
    arguments = json.dumps(args, ensure_ascii=False)
    if mode == "codex_responses":
        item = SimpleNamespace(type="function_call", call_id=call_id, name=tool, arguments=arguments)
        return SimpleNamespace(status="completed", output=[item])
    function = SimpleNamespace(name=tool, arguments=arguments)
    call = SimpleNamespace(id=call_id, function=function, extra_content=UNSIGNED)
    message = SimpleNamespace(content=None, tool_calls=[call])
    return SimpleNamespace(choices=[SimpleNamespace(finish_reason="tool_calls", message=message)])


def _is_silence_mark(line: str) -> bool:
    text = line.strip()
    punctuation = "".join(c for c in set(text) - set("[]") if unicodedata.category(c).startswith("P"))
    return len(text) <= LONGEST_MARK and " ".join(text.strip(punctuation).upper().split()) in SILENCE_MARKS


def means_silence(reply: str, platform: str) -> bool:
    """Hermes delivers such a reply to nobody, if nothing is added. Only cron allows a note by the mark."""
    text = reply.strip()
    if platform != "cron":
        return _is_silence_mark(text)
    lines = text.splitlines() or [""]
    return text.upper().startswith(BRACKETED_MARKS) or any(map(_is_silence_mark, (text, lines[0], lines[-1])))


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
    """What a person types during a turn ends the latest tool result, or (from 0.21) follows it."""
    return STEERED in str(request.get(_history_key(request), [])[-1:])


def _answers(item: Json) -> str:
    """The id of the call whose result this is, if it is one."""
    is_output = item.get("type") == "function_call_output"
    return str(
        item.get("call_id") if is_output else item.get("tool_call_id") or item.get("tool_use_id") or ""
    )


def _result_ids(items: object) -> Iterator[str]:
    for item in items if isinstance(items, list) else []:
        if isinstance(item, dict):
            yield from [_answers(item)] if _answers(item) else _result_ids(item.get("content"))


def result_ids(request: Json) -> Iterator[str]:
    return _result_ids(request.get(_history_key(request)))


def _ending_with(content: Any, note: str, text_type: str) -> Any:
    """The same text, whether or not Hermes has made the result a list so as to mark it for caching."""
    if not isinstance(content, list):
        return f"{content or ''}\n\n{note}"
    if content and isinstance(last := content[-1], dict) and "text" in last:
        return [*content[:-1], {**last, "text": f"{last['text']}\n\n{note}"}]
    return [*content, {"type": text_type, "text": note}]


def _noted(item: Any, notes: dict[str, str]) -> Any:
    if not isinstance(item, dict):
        return item
    if note := notes.get(_answers(item)):
        is_output = item.get("type") == "function_call_output"
        key, text_type = ("output", "input_text") if is_output else ("content", "text")
        return {**item, key: _ending_with(item.get(key), note, text_type)}
    if isinstance(item.get("content"), list):
        return {**item, "content": [_noted(part, notes) for part in item["content"]]}
    return item


def with_notes(request: Json, notes: dict[str, str]) -> Json:
    """The request, or a copy in which the results of these calls end with their notes for the model."""
    key = _history_key(request)
    return {**request, key: [_noted(item, notes) for item in request[key]]} if notes else request


def handed_over(request: Json) -> Json:
    """With thinking `enabled`, Anthropic wants a thinking block before the turn's calls, and ours have none.

    Any other value stays: `adaptive` wants no block, and without `disabled` a model may think by default.
    """
    thinking = request.get("thinking")
    if isinstance(thinking, dict) and thinking.get("type") == "enabled":
        return {name: value for name, value in request.items() if name != "thinking"}
    return request
