/** What every exported script starts with: a reflex's guards and checks, in Python's standard library alone. */
export const PYTHON_RUNTIME = String.raw`import argparse
import calendar
import datetime
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import urllib.parse
from pathlib import Path

done = []


def require(condition, problem):
    if not condition:
        sys.exit(f"Stopped: {problem}. Steps that already ran: {', '.join(done) or 'none'}.")


def safe(value):
    """Refuses a value that a program could take for another folder."""
    require(value and not re.search(r"^~(/|$)|(^|[\\/])\.\.([\\/]|$)", value), f"{value!r} is not a safe value")
    return value


def no_option(value):
    require(not value.startswith("-"), f"{value!r} would be read as an option")
    return value


def unchanged(path, sha256):
    file = Path(path)
    require(file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == sha256, f"{path} has changed since the export")


def digits(value):
    require(re.fullmatch(r"[0-9]+([.:T_-][0-9]+)*", value), f"{value!r} is not a number or a date")
    return value


def word(value):
    return shlex.quote(safe(value))


def in_single(value):
    return safe(value).replace("'", "'\\''")


def in_double(value):
    return re.sub(r'([\\$\x60"])', r"\\\1", safe(value))


def json_safe(value):
    require(json.dumps(value, ensure_ascii=False)[1:-1] == value, f"{value!r} would reshape the JSON around it")
    return value


def clock(form, days, months, start_of, zone):
    if zone:
        import zoneinfo
    now = datetime.datetime.now(zoneinfo.ZoneInfo(zone) if zone else None)
    year, month = divmod(now.year * 12 + now.month - 1 + months, 12)
    day = min(now.day, calendar.monthrange(year, month + 1)[1])
    date = now.replace(year, month + 1, day)
    if start_of == "week":
        date -= datetime.timedelta(date.weekday())
    elif start_of:
        date = date.replace(year, month + 1 - month % {"month": 1, "quarter": 3, "year": 12}[start_of], 1)
    date += datetime.timedelta(days)
    return date.strftime(re.sub("%(%|-?q)", lambda field: "%%" if field[1] == "%" else str((date.month + 2) // 3), form))


def shell(step, command, exit_code):
    ran = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    done.append(step)
    output = ran.stdout.decode(errors="replace").strip()
    require(ran.returncode == exit_code, f"{step} exited with {ran.returncode}: {output}")
    return output


def read_file(step, path):
    file = Path(path).expanduser()
    require(file.is_file(), f"there is no file {path}")
    done.append(step)
    return file.read_text("utf-8").rstrip()


def write_file(step, path, content):
    file = Path(path).expanduser()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content, "utf-8")
    done.append(step)
    return f"Wrote {path}"


def number(text):
    """As the desk reads one: 12.0 is 12, and an id too long for a double is missing."""
    value = float(text)
    return value if not value.is_integer() else int(value) if abs(value) < 2**53 else None


def json_at(output, path):
    try:
        value = json.loads(output, parse_int=number, parse_float=number)
        for key in re.findall(r"[^.\[\]]+", re.sub(r"^\$(?=$|[.\[])", "", path)):
            value = value[int(key) if isinstance(value, list) and key.isdigit() else key]
    except (ValueError, LookupError, TypeError):
        value = None
    require(value not in (None, ""), f"the output has no JSON {path}")
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def field(output, number, separator):
    value = "".join(output.split(separator)[number - 1 : number]).strip()
    require(value and "\n" not in output, f"the output has no single field {number}")
    return value


def sole_match(output, pattern):
    found = {match.group(min(1, match.re.groups)) for match in re.finditer(pattern, output, re.M)}
    require(len(found) == 1 and all(found), f"the output does not match {pattern} in one way")
    return found.pop()
`;
