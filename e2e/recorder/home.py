"""The home that Hermes writes during a recording, and its export."""

import shutil
import sqlite3
from pathlib import Path
from typing import Any

HOME = Path.home() / ".hermes"
WORK = Path.home() / "work"
EXPORTED = ["config.yaml", "skills", "skill-bundles", "pending", "cron", "scripts", ".skills_prompt_snapshot.json"]


def write_files(root: Path, files: dict[str, str]) -> None:
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        path.chmod(0o755 if content.startswith("#!") else 0o644)


def query(sql: str, *args: object) -> list[Any]:
    db = sqlite3.connect(HOME / "state.db", timeout=10)
    try:
        return db.execute(sql, args).fetchall()
    finally:
        db.close()


def export_home(out: Path) -> None:
    out.mkdir(parents=True)
    for name in EXPORTED:
        if (HOME / name).is_dir():
            shutil.copytree(HOME / name, out / name, ignore=shutil.ignore_patterns("*.lock", "executions.db*"))
        elif (HOME / name).exists():
            shutil.copy(HOME / name, out / name)
    db = sqlite3.connect(out / "state.db", isolation_level=None)
    sqlite3.connect(HOME / "state.db").backup(db)
    db.execute("update sessions set system_prompt = null")
    if db.execute("select 1 from sqlite_master where name = 'system_prompts'").fetchone():
        db.execute("update system_prompts set prompt = ''")
    db.execute("vacuum")
    db.execute("pragma wal_checkpoint(truncate)")
    db.close()
