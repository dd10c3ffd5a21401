"""Plays a stage in a window, as on a tester's machine: no checkout, no cargo and no saved files."""

import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from . import Failure, output_of
from .machine import Machine

Event = dict[str, Any]

# A software renderer compiles its shaders slowly.
PATIENCE_SECONDS = 900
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


def has_screen() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@contextmanager
def virtual_screen(is_for_wine: bool) -> Iterator[str]:
    """Gives the value for DISPLAY."""
    # Without -noreset, the server drops everything whenever its last client leaves.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x480x24", "-nolisten", "tcp", "-noreset"]
    if is_for_wine:
        # Through RandR, Wine would report this screen's mode with no refresh rate, on which winit panics.
        command += ["-extension", "RANDR"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as server:
        try:
            assert server.stdout
            number = server.stdout.readline().strip()
            if not number:
                raise Failure("the virtual screen, Xvfb, did not start")
            yield f":{number}"
        finally:
            server.terminate()


def read_events(output: IO[str], events: list[Event]) -> None:
    """Reads until the run ends, or the game quits."""
    for line in output:
        if line.startswith("{"):
            events.append(json.loads(line))
            if events[-1].get("event") in ("ended", "error"):
                return


@dataclass(frozen=True)
class Trial:
    machine: Machine
    program: Path
    # An empty folder.
    scratch: Path
    patience: float

    @property
    def environment(self) -> dict[str, str]:
        return {**self.machine.environment, "TILTWAY_HOME": self.machine.path(self.scratch / "home")}

    def write_stage(self) -> Path:
        stage = self.scratch / "trial.toml"
        stage.write_text(STAGE)
        return stage

    def output_of(self, *arguments: str | Path) -> str:
        command = self.machine.command(self.program, *arguments)
        return output_of(*command, folder=self.program.parent, environment=self.environment, seconds=self.patience)

    def play_with_no_window(self) -> None:
        stage, replay = self.write_stage(), self.scratch / "trial.replay"
        outcome = json.loads(self.output_of("run", stage, "--output", replay, "--json"))["outcome"]
        if outcome != "goal":
            raise Failure(f"the unpacked game did not reach the goal: {outcome}")
        self.output_of("verify", replay, "--stage", stage)

    def play(self, screenshot: Path | None) -> None:
        stage, log = self.write_stage(), self.scratch / "log.txt"
        with log.open("w") as errors:
            events, stop = self.watch_run(stage, errors, screenshot)
        said = log.read_text(encoding="utf-8", errors="replace")
        end = events[-1] if events else {}
        if end.get("outcome") != "goal":
            what = end.get("outcome") or end.get("message") or stop
            reached = ", ".join(str(event.get("event")) for event in events) or "none"
            raise Failure(f"the unpacked game did not reach the goal: {what}. Its events were: {reached}.\n{said}")
        if FAULT.search(said):
            raise Failure(f"the unpacked game reported a fault.\n{said}")
        self.output_of("verify", end["replay"], "--stage", stage)

    def watch_run(self, stage: Path, errors: IO[str], screenshot: Path | None) -> tuple[list[Event], str]:
        """The game's events, and why there were no more if the run did not end."""
        command = self.machine.command(self.program, "play", stage, "--json", "--window", "640x360", "--quality", "low")
        events: list[Event] = []
        with subprocess.Popen(
            command,
            cwd=self.program.parent,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
            errors="replace",
        ) as game:
            try:
                reader = threading.Thread(target=read_events, args=(game.stdout, events), daemon=True)
                reader.start()
                reader.join(self.patience)
                stop = f"it was still running after {self.patience:g} s" if reader.is_alive() else "it quit"
                if screenshot:
                    output_of("import", "-window", "root", screenshot, environment=self.environment)
            finally:
                game.kill()
        return events, stop
