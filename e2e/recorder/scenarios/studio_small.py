"""A slice of studio.py for checking other Hermes versions."""

import runpy
from pathlib import Path

from hermes_cli import __version__

from dsl import cron_job, cron_run, session, sh, turn

S = runpy.run_path(str(Path(__file__).with_name("studio.py")))
FILES, SKILLS, HOME_FILES = S["FILES"], S["SKILLS"], S["HOME_FILES"]
MINOR = int(__version__.split(".")[1])
EVENTS = [S["BRIEF"], S["BREAKING_EDIT"], *S["COMMON"], *(S["MODERN"] if MINOR >= 19 else [])]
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
if MINOR >= 22:
    WATCH = "Tell me if the balance has changed."
    HOME_FILES = HOME_FILES | {"scripts/statement.sh": "#!/bin/sh\necho line >> ~/statement; wc -l < ~/statement\n"}
    EVENTS += [
        cron_job(
            0.14,
            "Balance watch",
            prompt=WATCH,
            schedule="0 9 * * *",
            context_from="self",
            monitor_script="statement.sh",
            notepad={"account": "current"},
        ),
        *(
            cron_run(day + 9 / 24, "Balance watch", turn(WATCH, [sh("bin/books balance"), reply], outcome))
            for day, reply, outcome in [
                (46, "The balance is as the books have it.", "success"),
                (47, "[SILENT]", "success"),
                (48, "[CRON_FAILURE]\nThe statement and the books disagree.", "failure"),
            ]
        ),
        session(
            49.5,
            turn(
                "Rebuild the site",
                [{**sh("sleep 4; bin/site build"), "steer": "no, stop, wrong branch"}, "Stopping here."],
                "interrupted",
                ["deploy-site"],
                reason="steered",
            ),
        ),
    ]
