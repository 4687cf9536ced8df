"""Lends a trial the operator's sign-in. A refresh token works once, so renewing a copy would sign them out."""

import copy
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import internals

Json = dict[str, Any]
ANTHROPIC_FILE = ".anthropic_oauth.json"
# What Hermes notes beside a token: rate limits, counts and order.
BOOKKEEPING = (
    "last_status",
    "last_error",
    "last_auth_error",
    "status_",
    "request_count",
    "model_cooldowns",
    "priority",
    "label",
)


def _tokens(record: object) -> tuple[Any, Any]:
    held = (record.get("tokens") or record) if isinstance(record, dict) else {}
    return held.get("refresh_token"), held.get("access_token")


def _renewed(old: Json | None, new: Json, on_disk: str) -> Json | None:
    """The record with its new token, or None if it has none. Hermes also copies tokens between its files."""
    refresh, access = _tokens(new)
    if not refresh or not access:
        return None
    if old and _tokens(old)[0]:
        is_new = _tokens(old) != (refresh, access)
    else:
        is_new = json.dumps(refresh) not in on_disk
    if not is_new:
        return None
    return old | {key: value for key, value in new.items() if not key.startswith(BOOKKEEPING)} if old else new


def with_renewals(stored: Json, wanted: Json, on_disk: str) -> Json:
    """The stored auth.json, with the renewed tokens of the one that Hermes wants to save and nothing else."""
    result = copy.deepcopy(stored)
    for provider, state in (wanted.get("providers") or {}).items():
        if record := _renewed((stored.get("providers") or {}).get(provider), state, on_disk):
            result.setdefault("providers", {})[provider] = record
    for provider, entries in (wanted.get("credential_pool") or {}).items():
        known = {old.get("id"): old for old in (result.get("credential_pool") or {}).get(provider, [])}
        for entry in entries:
            old = known.get(entry.get("id"))
            if not (record := _renewed(old, entry, on_disk)):
                continue
            if old:
                old.update(record)
            else:
                result.setdefault("credential_pool", {}).setdefault(provider, []).append(record)
    return result


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig") if file.exists() else ""


def lend(home: Path) -> None:
    root = home.parent.parent if home.parent.name == "profiles" else home
    files = [folder / name for folder in (home, root) for name in ("auth.json", ANTHROPIC_FILE)]
    if not any(file.exists() for file in files):
        return

    def save_renewals(wanted: Json, target_path: Path | None = None) -> Path:
        """Hermes holds the file's lock here."""
        file = target_path or home / "auth.json"
        stored = json.loads(_text(file) or "{}")
        renewed = with_renewals(stored, wanted, "".join(map(_text, files)))
        return file if renewed == stored else save(renewed, target_path)

    save: Callable[[Json, Path | None], Path] = internals.patch("_save_auth_store", save_renewals)
    internals.patch("_auth_file_path", lambda: home / "auth.json")
    internals.patch("_get_hermes_oauth_file", lambda: home / ANTHROPIC_FILE)
    if root != home:
        internals.patch("_global_auth_file_path", lambda: root / "auth.json")
        if (root / ANTHROPIC_FILE).exists() and internals.lends_anthropic_sign_in():
            internals.patch("_root_hermes_oauth_file", lambda: root / ANTHROPIC_FILE)
    # Profiles share a copy of the Nous token, which must be renewed with it.
    os.environ.setdefault("HERMES_SHARED_AUTH_DIR", str(root / "shared"))
