"""Has Hermes load the plugin in a scratch home, says what it found there, and then asks it one request."""

import json
import os
import sys
from pathlib import Path

from .. import internals


def main(home: str, report: str, request: str) -> None:
    os.environ["HERMES_HOME"] = home
    found = {
        "source": str(internals.source_folder()),
        "isolated": internals.isolates_plugins(),
        "refusal": internals.why_not_loaded("reflex-desk"),
        "missing": internals.missing(internals.FOR_ROUTING),
    }
    Path(report).write_text(json.dumps(found), encoding="utf-8")
    if not found["isolated"] and not found["refusal"]:
        internals.run_command("chat", "-Q", "-q", request)


if __name__ == "__main__":
    main(*sys.argv[1:])
