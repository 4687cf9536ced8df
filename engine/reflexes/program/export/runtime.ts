/** What every exported script starts with: a reflex's guards and checks, in Python's standard library alone. */
export const PYTHON_RUNTIME = String.raw`import argparse
import calendar
import datetime
import decimal
import hashlib
import json
import math
import os
import re
import shlex
import subprocess
import sys
import urllib.parse
from pathlib import Path

SPACE = " \t\n\v\f\r\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
MOST_SHOWN = 50_000


class Stopped(Exception):
    pass


def require(condition, problem):
    if not condition:
        raise Stopped(problem)


class Values(dict):
    def __missing__(self, name):
        raise Stopped(f"there is no single value for {name}")


v = Values()
done = []


def transcript():
    told = [f"Steps that already ran: {', '.join(step for step, _, _ in done) or 'none'}."]
    for _, call, output in done:
        if len(output) > MOST_SHOWN:
            output = f"{output[: MOST_SHOWN // 2]}\n[cut here]\n{output[-MOST_SHOWN // 2 :]}"
        told += ["", call, output or "(no output)"]
    return "\n".join(told)


def as_command(main):
    try:
        answer = main()
    except Stopped as problem:
        sys.exit(f"Stopped: {problem}. {transcript()}")
    print("\n".join(output for _, _, output in done) if answer is None else answer)


def as_wake_gate(main):
    """Hermes skips the model if the last line says so, and otherwise puts all that is printed before the job's prompt."""
    try:
        answer = main()
    except Exception as problem:
        print(f"This run is not like the usual ones: {problem}.")
    else:
        if answer == "[SILENT]":
            return print('{"wakeAgent": false}')
        if answer:
            print(f"Every check held. The reply to give is:\n\n{answer}\n")
    print(f"Go on from here, and repeat no step. {transcript()}\n")
    print('{"wakeAgent": true}')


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
    output = ran.stdout.decode(errors="replace").strip(SPACE)
    done.append((step, f"$ {command}", output))
    require(ran.returncode == exit_code, f"{step} exited with {ran.returncode}")
    return output


def read_file(step, path):
    file = Path(path).expanduser()
    require(file.is_file(), f"there is no file {path}")
    output = file.read_text("utf-8").rstrip(SPACE)
    done.append((step, f"read_file {path}", output))
    return output


def write_file(step, path, content):
    file = Path(path).expanduser()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content, "utf-8")
    done.append((step, f"write_file {path}", f"Wrote {path}"))
    return f"Wrote {path}"


def within(value, low, high):
    return low <= value <= high


def tidy(line):
    return re.sub(f"[{SPACE}]+", " ", line.strip(SPACE))


def text_lines(output):
    return [line for line in map(tidy, re.sub(r"\x1b\[[0-9;]*[mK]", "", output).split("\n")) if line]


def json_text(value):
    if isinstance(value, float):
        require(value == 0 or 1e-6 <= abs(value) < 1e21, f"the number {value} is too large or too small to check")
        return format(decimal.Decimal(repr(value + 0.0)).normalize(), "f")
    return json.dumps(value, ensure_ascii=False)


def unpacked(text):
    """A string that holds JSON is that JSON, and one of several lines is a list of them."""
    try:
        if text[:1] in ("[", "{"):
            return json.loads(text, parse_int=float)
    except ValueError:
        pass
    return [line for line in map(tidy, text.split("\n")) if line] if "\n" in text else text


def json_fields(value, path=""):
    value = unpacked(value) if isinstance(value, str) else value
    if not (value and isinstance(value, dict)):
        yield path, value
        return
    for key in sorted(value, key=lambda key: key.encode("utf-16-be", "replace")):
        name = key if re.fullmatch(r"[\w@$-]+", key) else json_text(key)
        yield from json_fields(value[key], f"{path}{path and '.'}{name}")


def json_rows(value, item_of=None):
    """A line for each field, but one line for all the fields of a list's item."""
    fields = list(json_fields(value))
    own = [f"{path}{path and ': '}{json_text(each)}" for path, each in fields if not (each and isinstance(each, list))]
    yield from own if item_of is None else own and [f"{item_of}[] {', '.join(own)}"]
    for path, items in fields:
        for item in items if isinstance(items, list) else []:
            yield from json_rows(item, path if item_of is None else f"{item_of}[]{path and '.'}{path}")


def json_lines(step, output):
    try:
        value = json.loads(output, parse_int=float)
    except ValueError:
        value = None
    require(isinstance(value, (dict, list)), f"{step} did not print JSON")
    return [tidy(line) for line in json_rows(value)]


def measure(text, decimal_comma):
    plain = text.translate(str.maketrans(".,", ",.")) if decimal_comma else text
    readable = re.fullmatch(r"-?([0-9]+|[0-9]{1,3}(,[0-9]{3})+)(\.[0-9]+)?", plain)
    return float(plain.replace(",", "")) if readable else math.nan


def in_range(text, low, high, decimal_comma):
    return within(measure(text, decimal_comma), low, high)


def read_shapes(step, lines, shapes, ranges, equals, at_most, longest, ordered=False):
    """Gives each line the first shape that takes it, those that must come first. Returns what stood in their places."""
    shapes = shapes if ordered else sorted(shapes, key=lambda shape: shape[3] == 0)
    counts, found, reached = [0] * len(shapes), {}, 0
    for line in lines:
        for index, (_, pattern, names, _, most) in enumerate(shapes):
            match = counts[index] < most and len(line) <= longest and re.match(pattern, line)
            texts = list(zip(names, match.groups())) if match else []
            if match and all(in_range(text, *ranges[name]) for name, text in texts if name in ranges):
                break
        else:
            raise Stopped(f"no check of {step} accepts the line {line[:300]!r}")
        require(not ordered or index >= reached, f"{step} printed the line {line[:300]!r} out of its order")
        counts[index], reached = counts[index] + 1, index
        for name, text in texts:
            found.setdefault(name, []).append(text)
    for (shape, _, _, fewest, _), count in zip(shapes, counts):
        require(count >= fewest, f"{step} printed too few lines like {shape!r}")
    for name, other in equals.items():
        wanted = found[other][0] if other in found else v.get(other)
        require(all(text == wanted for text in found.get(name, [])), f"{name} differs from {other}")
    for name, other in at_most.items():
        comma = ranges[name][2]
        most = measure(found[other][0] if other in found else str(v.get(other)), comma)
        require(all(measure(text, comma) <= most for text in found.get(name, [])), f"{name} is more than {other}")
    return found


def keep(step, found):
    v.update({f"{step}.{name}": texts[0] for name, texts in found.items() if len(set(texts)) == 1})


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
