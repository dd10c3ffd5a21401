"""Plays a stage in a window, as on a tester's machine: no checkout, no cargo and no saved files."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from . import Failure, output_of

# A software renderer compiles its shaders slowly.
PATIENCE_SECONDS = 300
# The ball starts fast enough to finish by itself, so that no platform needs a way to press keys.
STAGE = """\
format = 1
name = "Release Trial"
start = { position = [0, 0.5, 0], velocity = [0, 0, -12] }

[[object]]
id = "road"
position = [0, 0, 2]
shape.track = { width = 5, rails = 0.6, path = [{ straight = 20 }] }

[[object]]
parent = "road"
at = 10
goal.model = "gate"
"""
# Bevy plays on without an asset or a shader that it cannot load, and only logs it.
FAULT = re.compile(r"panicked|ERROR.*(bevy_asset|pipeline_cache)")


def start(stack: ExitStack, *command: str | Path, **options: Any) -> "subprocess.Popen[str]":
    process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **options))
    stack.callback(process.terminate)
    return process


def display(stack: ExitStack) -> dict[str, str]:
    """Starts a virtual screen where there is no real one."""
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return {}
    options = ("-displayfd", "1", "-screen", "0", "640x360x24", "-nolisten", "tcp")
    server = start(stack, "Xvfb", *options, stderr=subprocess.DEVNULL)
    assert server.stdout
    return {"DISPLAY": f":{server.stdout.readline().strip()}"}


def ending(game: "subprocess.Popen[str]") -> dict[str, Any]:
    """The event that ends the run, or nothing if the game quits or is out of time first."""
    assert game.stdout
    deadline = threading.Timer(PATIENCE_SECONDS, game.kill)
    deadline.start()
    try:
        events = (json.loads(line) for line in game.stdout if line.startswith("{"))
        return next((event for event in events if event.get("event") in ("ended", "error")), {})
    finally:
        deadline.cancel()


def play(program: Path, scratch: Path) -> None:
    scratch.mkdir()
    stage, log = scratch / "trial.toml", scratch / "log.txt"
    stage.write_text(STAGE)
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("CARGO", "BEVY", "TILTWAY"))}
    environment["TILTWAY_HOME"] = str(scratch / "home")
    with ExitStack() as stack:
        environment |= display(stack)
        arguments = ("play", str(stage), "--json", "--window", "640x360", "--quality", "low")
        errors = stack.enter_context(log.open("w"))
        end = ending(start(stack, program, *arguments, cwd=program.parent, env=environment, stderr=errors))
        said = log.read_text(encoding="utf-8", errors="replace")
        if end.get("outcome") != "goal":
            what = end.get("outcome") or end.get("message") or "it quit or hung"
            raise Failure(f"the unpacked game did not reach the goal: {what}.\n{said}")
        if FAULT.search(said):
            raise Failure(f"the unpacked game reported a fault.\n{said}")
        output_of(program, "verify", end["replay"], "--stage", stage, folder=program.parent, environment=environment)
