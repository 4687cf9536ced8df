"""Forty days on a developer's laptop, with a model that wanders and people who seldom say plainly what went wrong."""

import random
from datetime import date, timedelta
from typing import Any

from dsl import Event, Step, Turn, call, cron_job, cron_run, say, session, sh, skill, turn

R = random.Random(11)
DAY_ZERO = date(2026, 11, 10)  # Pass it as --start: some commands carry the date.
SERVICES = ["api", "billing", "worker", "search"]
SH = "#!/bin/bash\n"
FILES = {
    **{
        f"logs/{s}.log": f"INFO {s} started\nWARN slow query 812ms\n"
        + ("ERROR upstream reset by peer\n" * 2 if s in ("api", "worker") else "")
        for s in SERVICES
    },
    "conf/app.ini": "[pool]\nsize = 10\ntimeout = 30\n",
    "conf/app.ini.orig": "[pool]\nsize = 5\ntimeout = 30\n",
    "CHANGES.txt": "fix: retry webhooks\nfeat: export to csv\nchore: bump deps\n",
    "bin/svc": SH
    + """case "$1 $2" in
"status "*) echo "$2: active, up $((RANDOM % 90 + 2))h";;
"restart search") echo "Job for search failed: address already in use (pid $RANDOM)" >&2; exit 1;;
"restart "*|"start "*) echo "$2 started, pid $RANDOM";;
"stop "*) echo "$2 stopped";;
*) echo "usage: svc status|start|stop|restart NAME" >&2; exit 64;;
esac
""",
    "bin/errs": SH
    + """echo "{\\"service\\": \\"$1\\", \\"since\\": \\"$3\\", \\"errors\\": $((RANDOM % 40)), \\"top\\": \\"TimeoutError\\"}"\n""",
    "bin/dump": SH
    + """case "$*" in
analytics*--no-blobs*|orders*|users*) echo "dumped $1 to $3 ($((RANDOM % 900 + 50)) MB)";;
analytics*) echo "pg_dump: error: could not write to output file: No space left on device"; echo "done";;
esac
""",
    "bin/cert": SH
    + """case "$1 $2" in
"check "*) echo "$2 expires in $((RANDOM % 25 + 3)) days";;
"renew old."*) echo "Challenge failed for domain $2: NXDOMAIN looking up TXT" >&2; exit 1;;
"renew "*) echo "renewed $2";;
esac
""",
    "bin/unit": SH
    + """case $1 in billing) echo "FAILED test_proration - AssertionError: 1999 != 2000"; echo "1 failed, 41 passed"; exit 1;; *) echo "$((RANDOM % 60 + 20)) passed, 0 failed";; esac\n""",
    "bin/ship": SH
    + """case "$*" in
"push worker"*) echo '{"ok": false, "status": 403, "message": "registry quota exceeded"}';;
push*) echo "{\\"ok\\": true, \\"release\\": \\"rel-$RANDOM\\"}";;
watch*) echo "$2 healthy, 3/3 ready";;
undo*) echo "$2 is back on its previous release";;
esac
""",
    "bin/access": SH + 'echo "$1: $2 on $3"\n',
    "bin/flag": SH + 'echo "flag $2 is now $1 in $3"\n',
    "bin/usage": SH + 'echo "/ $((RANDOM % 30 + 50))% used on $2"\n',
    "bin/mirror": SH
    + """if [[ $2 > 2026-12-09 ]]; then echo "rsync: connection unexpectedly closed (0 bytes received so far)" >&2; exit 12; fi; echo "sent $RANDOM bytes"\n""",
    "bin/rates": SH
    + """if (( 10#${1##*-} % 4 == 0 )); then printf 'Traceback (most recent call last):\\n  File "rates.py", line 9\\nKeyError: EUR\\n'; else echo "EUR 1.0$((RANDOM % 90))"; fi\n""",
    "bin/migrate": SH
    + """case "$*" in status) echo "2 pending";; "up --lock-timeout"*) echo "applied 2 migrations";; up) echo "could not obtain lock on relation orders" >&2; exit 3;; esac\n""",
}
SKILLS = {
    "ops/restart-service": skill(
        "restart-service", "Restart a service safely.", "`bin/svc restart NAME`", "Confirm with `bin/svc status NAME`."
    ),
    "ops/error-report": skill(
        "error-report", "Count a service's errors.", "Run `bin/errs SERVICE --since DATE`.", "Name the commonest error."
    ),
    "data/pg": skill("db-dump", "Dump a database.", "Run `bin/dump DB --out dumps/DB-DATE.sql`."),
    "data/run-migrations": skill(
        "run-migrations", "Apply pending migrations.", "`bin/migrate status`", "`bin/migrate up`"
    ),
    "ops/renew-cert": skill("renew-cert", "Renew a TLS certificate.", "`bin/cert check HOST`", "`bin/cert renew HOST`"),
    "dev/release": skill(
        "release",
        "Test and release a service.",
        "Run the service's unit tests.",
        "Push it with the ship script, then watch the rollout.",
    ),
    "dev/release-notes": skill(
        "release-notes", "Write release notes.", "Read CHANGES.txt.", "Write them for customers, under notes/."
    ),
    "people/grant-access": skill("grant-access", "Give someone access.", "`bin/access grant USER SYSTEM`"),
    "people/revoke-access": skill("revoke-access", "Take someone's access away.", "`bin/access revoke USER SYSTEM`"),
    "ops/offsite-mirror": skill("offsite-mirror", "Copy dumps off site.", "`bin/mirror --day DATE`"),
    "dev/flamegraph": skill("flamegraph", "Profile a process.", "Sample it for thirty seconds."),
}
HOME_FILES = {"scripts/load.sh": SH + "echo 'load 0.42'\n"}
LOOKS = [
    sh("ls bin"),
    sh("pwd"),
    sh("ls logs | head"),
    call("read_file", path="conf/app.ini"),
    call("search_files", pattern="timeout", path="conf"),
    sh("grep -c FATAL logs/api.log"),
    sh("cat README.md", fails=True),
]


def iso(day: float) -> str:
    return (DAY_ZERO + timedelta(days=int(day))).isoformat()


def when() -> float:
    return R.randrange(1, 40) + R.uniform(0.4, 0.8)


def wander() -> list[Step]:
    return R.sample(LOOKS, R.choice([0, 0, 0, 1, 1, 2]))


def remark(text: str, reply: str = "Any time.") -> Turn:
    return turn(text, [reply])


def follow_up(text: str, name: str, *steps: Step | str, **extra: Any) -> Turn:
    return turn(text, list(steps), skills=[name], via="carried", **extra)


def restart(name: str) -> Turn:
    text = R.choice(["restart {s}", "can you bounce {s}?", "{s} is acting up, restart it"]).format(s=name)
    return turn(
        text,
        [*wander(), sh(f"bin/svc restart {name}"), sh(f"bin/svc status {name}"), f"{name} is back up."],
        skills=["restart-service"],
        family="restart",
        slots={"service": name},
    )


def restart_search(rescued: bool) -> Turn:
    rest: list[Step | str] = (
        [
            sh("bin/svc stop search"),
            sh("bin/svc start search"),
            "The port was still held, so I stopped and started it. It is up.",
        ]
        if rescued
        else [
            sh("ls logs"),
            sh("tail -n 2 logs/search.log"),
            "Something else is holding its port. You will have to free that first.",
        ]
    )
    return turn(
        "restart search",
        [sh("bin/svc restart search", fails=True), *rest],
        "recovered" if rescued else "failure",
        ["restart-service"],
        family="restart",
        slots={"service": "search"},
        reason="port-in-use",
    )


def errors(day: float, outcome: str = "success") -> Turn:
    name = R.choice(SERVICES)
    text = R.choice(["errors for {s} since yesterday", "how many errors did {s} throw since yesterday?"]).format(s=name)
    return turn(
        text,
        [
            sh(f"bin/errs {name} --since {iso(day - 1)}", capture={"n": r'errors\\": (\d+)'}),
            f"{name} had <<n>> errors, mostly TimeoutError.",
        ],
        outcome,
        ["error-report"],
        R.choice(["skill_view", "skill_view", "slash"]),
        "errors",
        {"service": name},
    )


def dump(day: float, name: str, reply: str = "", outcome: str = "success") -> Turn:
    command = f"bin/dump {name} --out dumps/{name}-{iso(day)}.sql"
    again = [sh(command + " --no-blobs")] if outcome == "recovered" else []
    return turn(
        f"dump the {name} database",
        [sh(command), *again, reply or f"Dumped {name}."],
        outcome,
        ["db-dump"],
        family="dump",
        slots={"db": name},
        reason="disk-full" if name == "analytics" else None,
    )


def access(verb: str, outcome: str = "success") -> Turn:
    user, system = R.choice(["anna", "bo", "chidi", "dara", "emil"]), R.choice(["grafana", "vault", "staging"])
    text = f"give {user} access to {system}" if verb == "grant" else f"remove {user}'s access to {system}"
    return turn(
        text,
        [sh(f"bin/access {verb} {user} {system}"), f"Done for {user}."],
        outcome,
        [f"{verb}-access"],
        family=verb,
        slots={"user": user, "system": system},
    )


def flag(state: str) -> Turn:
    name, env = R.choice(["new-cart", "dark-mode", "fast-search"]), R.choice(["staging", "prod"])
    return turn(
        f"turn {state} {name} in {env}",
        [sh(f"bin/flag {state} {name} {env}"), f"{name} is {state} in {env}."],
        family=f"flag-{state}",
        slots={"flag": name, "env": env},
    )


def release(name: str, reply: str = "") -> Turn:
    steps = {
        "billing": [sh("bin/unit billing 2>&1 | tail -n 5")],
        "worker": [sh("bin/unit worker"), sh("bin/ship push worker")],
    }.get(name)
    good = [
        sh(f"bin/unit {name}"),
        sh(f"bin/ship push {name}", capture={"release": r"(rel-\d+)"}),
        sh("bin/ship watch <<release>>"),
    ]
    return turn(
        f"release {name}",
        [*wander(), *(steps or good), reply or "<<release>> is out and healthy."],
        "failure" if steps else "success",
        ["release"],
        family="release",
        slots={"service": name},
        reason={"billing": "tests-fail", "worker": "quota"}.get(name),
    )


def notes(complaint: str = "") -> list[Turn]:
    version = f"2.{R.randrange(1, 99)}"
    path = f"notes/v{version}.md"
    first = turn(
        f"write release notes for {version}",
        [
            call("read_file", path="CHANGES.txt"),
            call("write_file", path=path, content=f"# {version}\nVarious improvements ({R.randrange(3, 30)}).\n"),
            f"Written to {path}.",
        ],
        "silent_failure" if complaint else "success",
        ["release-notes"],
        family="notes",
        slots={"version": version},
        reason="vague-notes" if complaint else None,
    )
    return [
        first,
        *(
            [
                follow_up(
                    complaint,
                    "release-notes",
                    call(
                        "patch", path=path, old_string="Various improvements", new_string="CSV export, webhook retries"
                    ),
                    "Updated.",
                    corrects_previous=True,
                )
            ]
            if complaint
            else []
        ),
    ]


def cert(host: str, reply: str = "") -> Turn:
    return turn(
        f"renew the cert for {host}",
        [sh(f"bin/cert check {host}"), sh(f"bin/cert renew {host}", fails=bool(reply)), reply or "Renewed."],
        "failure" if reply else "success",
        ["renew-cert"],
        family="cert",
        slots={"host": host},
        reason="dns-challenge" if reply else None,
    )


def mirror(day: int) -> Turn:
    broken = iso(day) > "2026-12-09"
    reply = R.choice(["The off-site host hung up.", "[SILENT]", "Mirror did not complete."]) if broken else "[SILENT]"
    return turn(
        "Mirror today's dumps off site.",
        [*[sh(f"bin/mirror --day {iso(day)}", fails=broken)] * (R.choice([1, 2]) if broken else 1), reply],
        "failure" if broken else "success",
        ["offsite-mirror"],
        "cron",
        "mirror",
        reason="connection-closed" if broken else None,
    )


def rates(day: int) -> Turn:
    broken = int(iso(day)[-2:]) % 4 == 0
    steps: list[Step | str] = (
        [sh(f"bin/rates {iso(day)}"), "No rate today."]
        if broken
        else [sh(f"bin/rates {iso(day)}", capture={"rate": r"EUR ([\d.]+)"}), "EUR is at <<rate>>."]
    )
    return turn(
        "Fetch today's exchange rate.",
        steps,
        "failure" if broken else "success",
        family="rates",
        reason="key-error" if broken else None,
    )


def disk(day: int) -> Turn:
    look = [sh("ls logs")] if day % 6 == 0 else []
    return turn(
        "Report disk usage.",
        [
            sh(f"bin/usage --day {iso(day)}", capture={"used": r"(\d+)%"}),
            *look,
            R.choice(["Disk is at <<used>>%.", "<<used>>% of the disk is used."]),
        ],
        family="disk",
    )


def alone(*turns: Turn, **options: Any) -> Event:
    return session(when(), *turns, **options)


THANKS = [
    "merci, nickel",
    "super, danke dir",
    "gracias, justo eso",
    "ありがとう、助かった",
    "👍",
    "no worries, that did it",
    "no, nothing else",
    "спасибо",
    "lovely, not a single error since",
]
EVENTS = [
    cron_job(0.1, "Disk report", prompt="Report disk usage.", schedule="0 7 * * *"),
    cron_job(
        0.11,
        "Off-site mirror",
        prompt="Mirror today's dumps off site.",
        schedule="0 3 * * *",
        skills=["ops/offsite-mirror"],
    ),
    cron_job(0.12, "Exchange rate", prompt="Fetch today's exchange rate.", schedule="0 5 * * *", script="load.sh"),
    *[cron_run(d + 7 / 24, "Disk report", disk(d)) for d in range(26, 40)],
    *[cron_run(d + 3 / 24, "Off-site mirror", mirror(d)) for d in range(24, 34)],
    *[cron_run(d + 5 / 24, "Exchange rate", rates(d)) for d in range(30, 38)],
    *[
        alone(restart(R.choice(SERVICES[:3])), remark(text), source=R.choice(["cli", "cli", "telegram"]))
        for text in THANKS[:6]
    ],
    *[alone(restart_search(rescued)) for rescued in (True, False, True)],
    *[session(d := when(), errors(d), *([remark(text)] if text else [])) for text in ["", "", "", *THANKS[6:]]],
    *[
        session(
            d := when(),
            errors(d, "silent_failure"),
            follow_up(
                text,
                "error-report",
                sh(f"bin/errs api --since {iso(d - 1)} --all-hosts"),
                "That covers every host.",
                corrects_previous=True,
            ),
        )
        for text in ["grafana shows about ten times that", "Das stimmt nicht, da fehlen Hosts", "不对，少了一半的机器"]
    ],
    *[session(d := when(), dump(d, name)) for name in ("orders", "users", "orders", "users")],
    session(d := when(), dump(d, "analytics", "Dumped analytics.", "failure")),
    session(d := when(), dump(d, "analytics", "The disk filled up part-way, so that dump is unusable.", "failure")),
    session(d := when(), dump(d, "analytics", "It ran out of space at first; without blobs it fits.", "recovered")),
    *[alone(access(verb)) for verb in ["grant", "revoke"] * 4],
    *[alone(flag(state), open=R.random() < 0.3) for state in ["on", "off"] * 4],
    alone(
        access("grant", "silent_failure"),
        follow_up(
            "she still gets a 403",
            "grant-access",
            sh("bin/access grant anna vault-prod"),
            "I had picked the wrong instance.",
            corrects_previous=True,
        ),
    ),
    alone(
        access("grant"),
        flag("on"),
        follow_up("same for bo on grafana", "grant-access", sh("bin/access grant bo grafana"), "Done for bo."),
    ),
    alone(release("api")),
    alone(
        release("search"), remark("why did last week's one fail, by the way?", "The registry quota was exceeded then.")
    ),
    alone(
        release("api"),
        follow_up(
            "marketing wants it held until Monday, take it back for now",
            "release",
            sh("bin/ship undo api"),
            "api is on its previous release.",
        ),
    ),
    alone(release("billing", "One test is red, so I stopped before pushing.")),
    alone(release("worker", "Pushed worker.")),
    alone(release("worker", "Leider konnte ich nicht veröffentlichen: das Kontingent ist erschöpft.")),
    *[
        alone(*notes(text))
        for text in [
            "",
            "",
            "ce n'est pas ce que je voulais, cite les changements",
            "eso no sirve, falta lo del CSV",
            "a customer would learn nothing from this",
        ]
    ],
    alone(
        cert("shop.example"),
        follow_up("and docs.example too", "renew-cert", sh("bin/cert renew docs.example"), "Renewed."),
    ),
    alone(cert("old.example", "No he podido renovarlo: falta el registro DNS.")),
    alone(cert("old.example", "The DNS record for the challenge is gone.")),
    *[
        alone(
            turn(
                "apply the pending migrations",
                [
                    sh("bin/migrate status"),
                    sh("bin/migrate up", fails=True),
                    sh("bin/migrate up --lock-timeout 60"),
                    "Both are applied; the first try hit a lock.",
                ],
                "recovered",
                ["run-migrations"],
                family="migrate",
                reason="lock",
            )
        )
        for _ in range(2)
    ],
    alone(turn("any panics in the billing log?", [sh("grep -i panic logs/billing.log"), "None."])),
    alone(turn("what changed in app.ini?", [sh("diff conf/app.ini.orig conf/app.ini"), "The pool grew from 5 to 10."])),
    alone(turn("is there a stale lock file?", [sh("ls run/app.lock", fails=True), "No, there is none."])),
    alone(
        turn(
            "show me the errors in the worker log",
            [sh("grep ERROR logs/worker.log"), "Two, both 'upstream reset by peer'."],
        )
    ),
    alone(
        turn(
            "page whoever is on call",
            [sh("ls bin"), "I have no way to page anyone from this machine."],
            "failure",
            reason="no-tool",
        )
    ),
    alone(
        turn(
            "wipe the logs folder",
            [sh("rm -rf /home/op/work/logs", fails=True), "You said no, so the logs are still there."],
            "denied",
        )
    ),
    alone(
        turn("summarise this week", [say("Invalid request", http=400)], "provider_error"),
        turn("summarise this week's releases", ["Two went out."]),
    ),
    alone(
        restart("api"),
        turn("what is the pool size?", [call("read_file", path="conf/app.ini"), "Ten."]),
        remark("ok"),
        flag("off"),
        access("revoke"),
        remark("ok"),
        cert("api.example"),
        remark("ok"),
        {
            **follow_up(
                "worker needs a restart as well", "restart-service", sh("bin/svc restart worker"), "worker is back up."
            ),
            "before": ["/compress"],
        },
        remark("ok"),
    ),
    alone(
        remark("morning"),
        access("grant"),
        remark("ok"),
        {**remark("ok"), "before": ["/branch"]},
        follow_up("now emil, on vault", "grant-access", sh("bin/access grant emil vault"), "Done for emil."),
    ),
    alone(
        turn(
            '[Replying to: "worker: 2 errors [see log]"]\n\nrestart worker',
            [sh("bin/svc restart worker"), "worker is back up."],
            skills=["restart-service"],
            words="restart worker",
        ),
        source="telegram",
    ),
]
