"""What each turn was meant to be, checked against the rows that Hermes wrote."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dsl import Turn
from home import query
from provider import Provider


def looks_failed(content: str) -> bool:
    """Only used to check that the real tools did what the scenario intended."""
    try:
        result = json.JSONDecoder().raw_decode(content)[0]
        return bool(
            result.get("error")
            or result.get("success") is False
            or (result.get("exit_code") and not result.get("exit_code_meaning"))
        )
    except (ValueError, AttributeError):
        return content.startswith(("Error", "[Tool execution", "Tool '"))


@dataclass
class Truth:
    turns: list[dict[str, Any]] = field(default_factory=list)
    edits: list[dict[str, Any]] = field(default_factory=list)
    problems: list[dict[str, Any]] = field(default_factory=list)
    jobs: dict[str, str] = field(default_factory=dict)

    def add(self, turn: Turn, source: str, floor: int, provider: Provider) -> None:
        """`floor` is the last row before the turn."""
        rows = query(
            "select m.id, session_id, content from messages m join sessions s on s.id = session_id where m.id > ? and role = 'user' and source = ? order by m.id",
            floor,
            source,
        )
        needle = turn["text"][:30]
        message_id, session_id, _ = next(
            (r for r in (rows if turn.get("compacts") else reversed(rows)) if needle in r[2]), (None, None, None)
        )
        problems = ["no user row"] if message_id is None else []
        problems += ["unplayed steps"] if [s for s in provider.steps if "http" not in s] else []
        problems += ["capture missed"] if "MISSING" in provider.values.values() else []
        for made in provider.calls:
            found = query("select content from messages where id > ? and tool_call_id = ?", floor, made["id"])
            if not turn.get("probe") and (not found or looks_failed(found[0][0]) != made["fails"]):
                problems.append(f"{made['tool']}: {found[0][0][:200] if found else 'no result row'}")
        self.problems += [{"instruction": turn["text"], "problem": p} for p in problems]
        self.turns.append(
            {
                "session_id": session_id,
                "user_message_id": message_id,
                "source": source,
                "instruction": turn.get("words", turn["text"]),
                "skills": [{"name": n, "via": turn["via"]} for n in turn["skills"]],
                "outcome": turn["outcome"],
                "reason": turn.get("reason"),
                "corrects_previous": turn.get("corrects_previous", False),
                "undone": "/undo" in turn.get("after", []),
                "retry": turn.get("retry", False),
                "probe": turn.get("probe", False),
                "family": turn["family"],
                "slots": turn["slots"],
                "derived": provider.values,
                "calls": provider.calls,
            }
        )

    def write(self, out: Path, scenario_name: str) -> None:
        from hermes_cli import __version__

        truth = {
            "hermes_version": __version__,
            "scenario": scenario_name,
            "problems": self.problems,
            "skill_edits": self.edits,
            "cron_jobs": self.jobs,
            "turns": self.turns,
        }
        (out / "truth.json").write_text(re.sub(r'(\{"session_id)', r"\n\1", json.dumps(truth)) + "\n")
