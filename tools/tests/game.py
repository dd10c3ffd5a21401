"""The binary under test: the one named by $TILTWAY, or else cargo's debug build."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

TOOLS = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", TOOLS.parent / "target"))
BINARY = Path(os.environ.get("TILTWAY", TARGET / "debug" / "tiltway")).resolve()


def tiltway(*arguments, every_line=False):
    """The last line that a command prints as JSON, or else every line. It must succeed."""
    with tempfile.TemporaryDirectory() as home:
        command, environment = [BINARY, *map(str, arguments), "--json"], {**os.environ, "TILTWAY_HOME": home}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    if done.returncode != 0:
        raise AssertionError(f"tiltway {arguments[0]} failed:\n{done.stdout}{done.stderr}")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    return lines if every_line else lines[-1]
