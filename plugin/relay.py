"""Hermes's hooks, relayed to the desk. Whenever the desk gives no answer, Hermes goes on as it would have."""

import re
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from . import facts, wire
from .bridge import Bridge, Json
from .notes import Notes

# Hermes skips its end-of-turn hook when a provider fails, so old turns are dropped by number.
MAX_TURNS = 256


@dataclass
class Turn:
    session_id: str
    serving: bool
    standby: bool
    resumable: bool
    began: float = field(default_factory=time.monotonic)
    call: Json | None = None
    result: Json | None = None
    note: str | None = None
    signature: str | None = None
    report: str | None = None
    lost_engine: bool = False
    issued: int = 0
    model_calls: int = 0
    tokens: int = 0
    preloads: list[str] | None = None


class Relay:
    def __init__(self, bridge: Bridge, notes: Notes, applies: Callable[[], bool]) -> None:
        self._bridge = bridge
        self._notes = notes
        self._applies = applies
        self._turns: dict[str, Turn] = {}
        self._lock = threading.Lock()
        # The tools that the desk last asked to hear about, before they run and after.
        self._watch: Json = {"before": [], "after": []}
        self._sender: ContextVar[Json | None] = ContextVar("reflex_desk_sender", default=None)
        self._is_gateway = False

    def _ask(self, op: str, fields: Json, deadline: str = "turn") -> Json | None:
        return self._bridge.ask(op, fields, deadline) if self._applies() else None

    def warm_up(self) -> None:
        if self._applies():
            self._bridge.tell("hello", {})

    def begin_turn(
        self, turn_id: str = "", session_id: str = "", user_message: Any = None, **given: Any
    ) -> Json | None:
        if not turn_id or not self._applies():
            return None
        request = {
            "turn": turn_id,
            "session_id": session_id,
            "message": user_message if isinstance(user_message, str) else None,
            "platform": given.get("platform") or "",
            "sender": str(given.get("sender_id") or "") or None,
            "session_key": facts.session_key(),
            "cwd": facts.folder(),
            "review": facts.is_review(),
        }
        reply = self._ask("turn", request) or {}
        self._watch = reply.get("watch", self._watch)
        with self._lock:
            self._turns[turn_id] = Turn(
                session_id,
                bool(reply.get("serve")),
                bool(reply.get("standby")),
                resumable=request["platform"] != "cron",
                lost_engine=not reply,
            )
            if len(self._turns) > MAX_TURNS:
                del self._turns[next(iter(self._turns))]
        return {"context": reply["context"]} if reply.get("context") else None

    def stand_in_for_model(
        self,
        request: Json,
        next_call: Callable[[Json], Any],
        turn_id: str = "",
        api_mode: str = "",
        **given: Any,
    ) -> Any:
        turn = self._turns.get(turn_id)
        if not turn:
            return next_call(self._for_model(request, None))
        if turn.report:
            # Hermes may press on after an answer, as to have written code verified.
            return wire.answer(api_mode, turn.report)
        if turn.preloads is None:
            turn.preloads = wire.preloaded_skills(request)
        if turn.serving and (served := self._serve(turn_id, turn, request, api_mode, given)):
            return served
        standby, turn.standby = turn.standby, False
        try:
            response = next_call(self._for_model(request, turn))
        except Exception as error:
            # Hermes wraps what the call raised, which may be its own signal to stop the turn.
            failed = standby and not isinstance(error.__cause__, InterruptedError)
            if failed and (served := self._serve(turn_id, turn, request, api_mode, given)):
                return served
            raise
        turn.model_calls += 1
        turn.tokens += facts.tokens_used(response, given.get("provider") or "", api_mode) or 0
        return response

    def _for_model(self, request: Json, turn: Turn | None) -> Json:
        notes = self._notes.recall(wire.result_ids(request))
        if turn and turn.call:
            request = wire.handed_over(request)
            notes |= {turn.call["call_id"]: turn.note} if turn.note else {}
        return wire.with_notes(request, notes)

    def _serve(self, turn_id: str, turn: Turn, request: Json, api_mode: str, given: Json) -> Any:
        """The desk's next order as a response of the model's, or None if the model is to go on."""
        # Set again only as a step is issued, so neither an error here nor an API retry resumes a run.
        turn.serving = False
        order = self._next_order(turn_id, turn, request, api_mode)
        if order["do"] == "call":
            turn.call, turn.result, turn.serving = order, None, True
            turn.issued += 1
            self._notes.forget(order["call_id"])
            facts.forget_reads(given.get("task_id") or "")
            return wire.tool_call(api_mode, order["call_id"], order["tool"], order["args"])
        if order["do"] == "answer":
            turn.report = order["text"] if order.get("final") else None
            return wire.answer(api_mode, order["text"])
        turn.note, turn.signature = order.get("note"), order.get("signature")
        if turn.call and turn.note and turn.resumable:
            self._notes.keep(turn.call["call_id"], turn.note)
        return None

    def _next_order(self, turn_id: str, turn: Turn, request: Json, api_mode: str) -> Json:
        if turn.call:
            done = {
                "call_id": turn.call["call_id"],
                "result": turn.result,
                "steered": wire.was_steered(request),
            }
            order = self._ask("step", {"turn": turn_id, **done}, "step")
        else:
            tools = wire.offered_tools(request)
            hides_some = any(name.endswith("tool_call") for name in tools)
            offer = {
                "api_mode": api_mode,
                "can_stand_in": api_mode in wire.MODES,
                "tools": tools,
                "hidden_tools": (hides_some and facts.hidden_tools()) or [],
                "asks_first": facts.asks_first(),
                "backend": facts.terminal_backend(),
            }
            order = self._ask("start", {"turn": turn_id, "offer": offer}, "step")
        if order:
            return order
        turn.lost_engine = True
        return self._standing_order(turn)

    @staticmethod
    def _standing_order(turn: Turn) -> Json:
        """What the desk said to do, when it issued the last step, should it not be there afterwards."""
        if not turn.call:
            return {"do": "model"}
        if_lost = turn.call["if_lost"]
        result = turn.result or {"text": "", "blocked": False}
        if result["blocked"] or re.search(if_lost["stop_on"], result["text"]):
            return {"do": "answer", "text": if_lost["report"], "final": True}
        return {"do": "model", "note": if_lost["note"]}

    def _turn_that_issued(self, call_id: str) -> Turn | None:
        return next((t for t in list(self._turns.values()) if t.call and t.call["call_id"] == call_id), None)

    def before_tool(
        self, tool_name: str = "", args: Any = None, tool_call_id: str = "", **given: Any
    ) -> Json | None:
        if tool_name in self._watch["before"]:
            cwd = facts.shell_folder(tool_name, given.get("task_id") or "") or facts.folder()
            reply = self._ask("before_tool", {"tool": tool_name, "args": args or {}, "cwd": cwd})
            if reply and reply["block"]:
                return {"action": "block", "message": reply["block"]}
        turn = self._turn_that_issued(tool_call_id)
        if turn and turn.call and turn.call["confirm"]:
            # The key is this call's own, so an answer of "always" does not cover the next run.
            return {
                "action": "approve",
                "message": turn.call["confirm"],
                "rule_key": f"reflex:{tool_call_id}",
            }
        return None

    def after_tool(self, tool_call_id: str = "", result: Any = None, **given: Any) -> None:
        if turn := self._turn_that_issued(tool_call_id):
            blocked = given.get("status") == "blocked"
            turn.result = {"text": str(result), "blocked": blocked, "duration_ms": given.get("duration_ms")}

    def annotate_result(
        self, tool_name: str = "", args: Any = None, result: Any = None, **_: Any
    ) -> str | None:
        if tool_name not in self._watch["after"] or not isinstance(result, str):
            return None
        reply = self._ask("after_tool", {"tool": tool_name, "args": args or {}})
        return f"{result}\n\n{reply['append']}" if reply and reply["append"] else None

    def sign_reply(
        self, response_text: str = "", session_id: str = "", platform: str = "", **_: Any
    ) -> str | None:
        turn = next((t for t in reversed(list(self._turns.values())) if t.session_id == session_id), None)
        if not turn or not turn.signature or wire.means_silence(response_text, platform):
            return None
        return f"{response_text}\n\n{turn.signature}"

    def end_turn(self, turn_id: str = "", interrupted: bool = False, **_: Any) -> None:
        with self._lock:
            turn = self._turns.pop(turn_id, None)
        if not turn:
            return
        report = {
            "turn": turn_id,
            "interrupted": bool(interrupted),
            "lost_engine": turn.lost_engine,
            "issued": turn.issued,
            "model_calls": turn.model_calls,
            "tokens": turn.tokens,
            "duration_ms": round((time.monotonic() - turn.began) * 1000),
            "preloads": turn.preloads or [],
        }
        # Waited for, because `hermes -z` exits the moment that the turn is over.
        self._bridge.ask("end", report)

    def note_sender(self, event: Any = None, **_: Any) -> None:
        """A command's handler is given only its words, so note who is speaking as the gateway receives them."""
        self._is_gateway = True
        self._sender.set(None)
        source = event.source
        sender = str(source.user_id) if source.user_id else None
        self._sender.set(
            {"platform": source.platform.value, "sender": sender, "shared_chat": source.chat_type != "dm"}
        )

    def command(self, words: str = "") -> str:
        local = {"platform": "cli", "sender": None, "shared_chat": False}
        reply = self._ask(
            "command", {"words": words, "from": self._sender.get() if self._is_gateway else local}, "step"
        )
        if not reply:
            return (
                "Reflex Desk did not answer, so this may not have taken effect. Until it answers, the model"
                " takes every request. Try again, or run `reflex-desk doctor`."
            )
        return str(reply["text"])
