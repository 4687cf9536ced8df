"""A slice of studio.py for checking other Hermes versions."""

import runpy
from pathlib import Path

from hermes_cli import __version__

from dsl import cron_run, session

S = runpy.run_path(str(Path(__file__).with_name("studio.py")))
FILES, SKILLS, HOME_FILES = S["FILES"], S["SKILLS"], S["HOME_FILES"]
EVENTS = [S["BRIEF"], S["BREAKING_EDIT"], *S["COMMON"], *(S["MODERN"] if int(__version__.split(".")[1]) >= 19 else [])]
EVENTS += [cron_run(d + 7 / 24, "Morning brief", S["brief"]()) for d in (40, 41, 42)]
EVENTS += [
    session(d + 0.5, S["invoice"](via)) for d, via in enumerate(["slash", "skill_view", "skill_view", "skill_view"], 1)
]
EVENTS += [
    session(6.5, S["deploy"]()),
    session(7.5, S["bank"](45)),
    session(8.5, S["thumbs"]("heic"), source="telegram"),
    session(9.5, *S["update"]("No, that's wrong.")),
    session(44.5, S["deploy"]("bad")),
    session(45.5, S["deploy"]("bad")),
]
