"""The parts of the release tool, and of the check of other platforms."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Failure(Exception):
    """Why a tool stopped, in words for the person who ran it."""


def output_of(
    *command: str | Path,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    show_errors: bool = False,
    seconds: float | None = None,
) -> str:
    errors = None if show_errors else subprocess.PIPE
    line = " ".join(map(str, command))
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"`{line}` did not end in {seconds} s") from None
    if done.returncode != 0:
        raise Failure(f"`{line}` failed, with the status {done.returncode}.\n{done.stderr or ''}")
    return done.stdout
