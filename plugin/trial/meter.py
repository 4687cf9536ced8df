"""What one request has cost, and how it ended."""

from __future__ import annotations

import json
from typing import Any

from ..internals import system_prompts

# Hermes words these endings itself, and would pass its words off as the model's answer.
PROVIDER_FAULTS = ("error", "partial_stream", "retries_exhausted")
UNKNOWN_TOOL = "Model generated invalid tool call"


class Meter:
    def __init__(self, agent: Any) -> None:
        self._agent = agent
        self._request = 0
        self._reported_before = 0
        self._estimated = 0
        # Hermes's own count takes in its retries of empty and malformed replies.
        self._answered: set[int] = set()

    @property
    def tokens(self) -> int:
        return int(self._agent.session_total_tokens) + self._estimated

    @property
    def model_calls(self) -> int:
        return len(self._answered)

    def asking(self) -> None:
        self._request += 1
        self._reported_before = self._agent.session_total_tokens

    def answered(self, messages: list[Any]) -> None:
        """Some providers report no usage, and the budget must hold for them too: four characters a token."""
        agent = self._agent
        if self._request not in self._answered and agent.session_total_tokens == self._reported_before:
            system = system_prompts(agent)
            self._estimated += (
                len(json.dumps([system, agent.tools, messages], default=str, ensure_ascii=False)) // 4
            )
        self._answered.add(self._request)

    def ending(self, result: dict[str, Any]) -> tuple[str | None, str | None]:
        """The provider's failure, which counts against nothing, and the agent's own, which does."""
        reason = str(result.get("turn_exit_reason")).partition("(")[0]
        said = str(result.get("error") or result.get("final_response") or "")
        if said.startswith(UNKNOWN_TOOL) and result.get("partial"):
            return None, "It kept calling a tool that Hermes does not have."
        if result.get("failed") or result.get("partial") or result.get("error"):
            return said or "the provider failed", None
        if reason == "max_iterations_reached":
            # Mostly retries, or mostly work?
            if 2 * self.model_calls < self._request:
                return "the model's replies were empty or malformed", None
            return None, f"It had not finished after {self._request} model calls."
        if "empty" in reason or not said:
            return "the model's reply was empty", None
        if any(fault in reason for fault in PROVIDER_FAULTS):
            return f"the model's reply was cut short or malformed ({reason})", None
        self.answered(result.get("messages") or [])
        return None, None
