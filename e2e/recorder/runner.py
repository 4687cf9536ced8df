"""Plays sessions and cron runs through the installed Hermes."""

import base64
import os
import random
import threading
import time
from collections.abc import Callable
from typing import Any

import openai  # noqa: F401  (pydantic must see the real datetime class)

try:
    import hermes_yaml as yaml
except ImportError:  # before 0.22
    import yaml

from clock import Clock
from dsl import Event, Step, Turn
from home import HOME, WORK, query, write_files
from provider import Provider
from truth import Truth

TOOLSETS = ["terminal", "file", "skills", "code_execution", "delegation", "todo", "web"]
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


class Runner:
    def __init__(self, scenario: dict[str, Any], start: float) -> None:
        self.start, self.rng = start, random.Random(2)
        self.clock = Clock(start)
        self.provider = Provider(self.on_step)
        self.truth = Truth()
        self.current_agent: Callable[[], Any] = lambda: None
        write_files(WORK, scenario["FILES"])
        write_files(
            HOME, {f"skills/{k}/SKILL.md": v for k, v in scenario["SKILLS"].items()} | scenario.get("HOME_FILES", {})
        )
        os.chdir(WORK)
        os.environ.update(
            HERMES_HOME=str(HOME), HERMES_INTERACTIVE="1", TERMINAL_CWD=str(WORK), SEARXNG_URL=self.provider.url
        )
        self.configure({"gate": True})
        import cli
        import hermes_state

        self.cli_module, self.db = cli, hermes_state.SessionDB()

    def configure(self, event: Event) -> None:
        (HOME / "config.yaml").write_text(
            yaml.safe_dump(
                {
                    "model": {
                        "default": "mock-model",
                        "provider": "custom",
                        "base_url": self.provider.url + "/v1",
                        "api_key": "mock",
                        "context_length": 200000,
                        "supports_vision": True,
                    },
                    "agent": {"verify_on_stop": False, "image_input_mode": "native"},
                    "skills": {"write_approval": event.get("gate", True), "creation_nudge_interval": 0},
                    "memory": {"nudge_interval": 0},
                    "terminal": {"cwd": str(WORK)},
                    "curator": {"enabled": False},
                    "lsp": {"enabled": False},
                    "approvals": {"mode": "manual", "destructive_slash_confirm": False},
                    "security": {"tirith_enabled": False, "allow_lazy_installs": False},
                    "compression": {"protect_last_n": 4},
                    "web": {"search_backend": "searxng"},
                    "platform_toolsets": {"cli": TOOLSETS, "cron": TOOLSETS[:3]},
                }
            )
        )

    def on_step(self, step: Step) -> None:
        self.clock.shift(self.rng.uniform(1.5, 6))  # model latency
        if step.get("steer"):
            threading.Timer(0.5, lambda: self.current_agent().steer(step["steer"])).start()
        if step.get("interrupt"):
            threading.Timer(2.5, lambda: self.current_agent().interrupt()).start()

    def play(self, event: Event) -> None:
        self.clock.move_to(max(time.time() + 30, self.start + event["day"] * 86400))
        getattr(self, event["kind"])(event)

    def cron_job(self, event: Event) -> None:
        from cron.jobs import create_job

        fields = dict(event["fields"])
        notepad = fields.pop("notepad", {})
        job_id = self.truth.jobs[event["name"]] = create_job(name=event["name"], **fields)["id"]
        for key, value in notepad.items():
            from cron.notepad import set_note

            set_note(job_id, key, value)

    def cron_run(self, event: Event) -> None:
        from cron import jobs, scheduler

        job_id = self.truth.jobs[event["name"]]

        def fire() -> None:
            saved = dict(os.environ)
            os.environ.pop("HERMES_INTERACTIVE")
            if hasattr(scheduler, "run_one_job"):
                scheduler.run_one_job(jobs.get_job(job_id))
            else:
                ok, output, _, error = scheduler.run_job(jobs.get_job(job_id))
                jobs.save_job_output(job_id, output)
                jobs.mark_job_run(job_id, ok, error)
            os.environ.clear()
            os.environ.update(saved)

        def fire_in_thread() -> None:  # keeps cron's context variables away from later CLI sessions
            thread = threading.Thread(target=fire)
            thread.start()
            thread.join()

        if event["turn"]:
            self.record(event["turn"], "cron", fire_in_thread)
        else:
            fire_in_thread()

    def session(self, event: Event) -> None:
        from agent import skill_commands

        self.configure(event)
        self.provider.title = " ".join(event["turns"][0]["text"].split()[:5]) + f" ({len(self.truth.turns)})"
        if event["source"] != "cli":
            return self.platform_session(event)
        cli = self.cli_module.HermesCLI(toolsets=TOOLSETS, compact=True)
        cli._approval_callback = lambda *a, **k: "deny"
        self.current_agent = lambda: cli.agent
        first = event["turns"][0]
        if first["via"] == "preload":  # what `hermes --skills` does at start-up
            cli.system_prompt, cli.preloaded_skills, _ = skill_commands.build_preloaded_skills_prompt(
                first["skills"], task_id=cli.session_id
            )
        cli._ensure_runtime_credentials()
        for turn in event["turns"]:
            for command in turn.get("before", []):
                cli.agent.compression_in_place = not event.get("rotate")
                cli.process_command(command)
            if turn.get("review"):
                cli.agent._skill_nudge_interval = 1
            self.record(turn, "cli", lambda: self.type_into(cli, turn))
            for command in turn.get("after", []):
                cli.process_command(command)
            while turn.get("side") and self.deliver_notification(cli):
                pass
        if not event.get("open"):
            self.db.end_session(cli.agent.session_id, "cli_close")
        if event.get("edit"):
            self.truth.edits.append({**event["edit"], "at": time.time(), "session_id": cli.session_id})
        cli._session_db.close()

    def deliver_notification(self, cli: Any) -> bool:
        """Feeds a finished background job back as the CLI's idle loop would. Not a human turn."""
        from tools.process_registry import process_registry as registry

        if not hasattr(cli, "_drain_process_notifications") or registry.completion_queue.empty():
            return False
        cli._drain_process_notifications("cli-idle")
        if cli._pending_input.empty():
            return False
        self.provider.load([{"say": "The background work has finished."}])
        cli.chat(cli._pending_input.get())
        return True

    def type_into(self, cli: Any, turn: Turn) -> None:
        text, images = turn["text"], None
        if turn.get("retry") or turn["via"] in ("slash", "stacked", "bundle"):
            names = [turn["bundle"]] if turn["via"] == "bundle" else turn["skills"]
            cli.process_command("/retry" if turn.get("retry") else " ".join(f"/{n}" for n in names) + " " + text)
            text = cli._pending_input.get_nowait()
        if turn.get("image"):
            images = [WORK / "shot.png"]
            images[0].write_bytes(base64.b64decode(PIXEL))
        cli.chat(text, images=images)

    def platform_session(self, event: Event) -> None:
        """AIAgent with a messaging platform name. The gateway itself is not run."""
        from run_agent import AIAgent

        agent = AIAgent(
            model="mock-model",
            provider="custom",
            base_url=self.provider.url + "/v1",
            api_key="mock",
            platform=event["source"],
            enabled_toolsets=TOOLSETS,
            quiet_mode=True,
            session_db=self.db,
        )
        history: list[Any] = []
        for turn in event["turns"]:
            history = self.record(
                turn, event["source"], lambda: agent.run_conversation(turn["text"], conversation_history=history)
            )["messages"]
        self.db.end_session(agent.session_id, "session_reset")

    def record(self, turn: Turn, source: str, action: Callable[[], Any]) -> Any:
        floor = query("select coalesce(max(id), 0) from messages")[0][0]
        self.provider.load(turn["steps"], turn.get("side"))
        result = action()
        for thread in threading.enumerate():
            if thread.name == "auto-title":
                thread.join(5)
        if turn.get("side"):
            for _ in range(100):
                if any(self.provider.side.values()):
                    time.sleep(0.1)
            time.sleep(1.5)
        self.truth.add(turn, source, floor, self.provider)
        self.clock.shift(self.rng.uniform(20, 200))  # the human reads and types
        return result
