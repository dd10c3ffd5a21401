"""The parts of the release tool."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Failure(Exception):
    """Why there is no release, in words for the person who asked for it."""


def output_of(
    *command: str | Path,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    show_errors: bool = False,
) -> str:
    errors = None if show_errors else subprocess.PIPE
    done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8")
    if done.returncode != 0:
        raise Failure(f"`{' '.join(map(str, command))}` failed.\n{done.stderr or ''}")
    return done.stdout
