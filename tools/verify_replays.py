#!/usr/bin/env python3
"""Verifies every shipped replay with one build of the game, and checks that it refuses two false ones.

tools/check-platforms makes the builds, and calls this.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from releasing import ROOT, Failure, output_of, replays
from releasing.machine import Machine, plain_environment, wine

# For one replay under an emulator, or for all of them in Node.
PATIENCE_SECONDS = 900
# Where Debian's cross compiler keeps ARM64's C library.
ARM64_LIBRARIES = "/usr/aarch64-linux-gnu"


class Claim(NamedTuple):
    stage: Path
    replay: Path


# For each claim, why it is refused, or "".
Verifier = Callable[[list[Claim]], list[str]]


def ask_program(machine: Machine, program: Path, claim: Claim) -> str:
    command = machine.command(program, "verify", claim.replay, "--stage", claim.stage, "--json")
    try:
        printed = output_of(*command, environment=machine.environment, seconds=PATIENCE_SECONDS)
    except Failure as failure:
        return str(failure).strip()
    # A launcher may exit with 0 though the program never ran.
    return "" if '"hash"' in printed else f"it printed no result, but {printed!r}"


def verify_with_program(machine: Machine, program: Path, claims: list[Claim]) -> list[str]:
    """`tiltway verify` takes one replay at a time."""
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return list(pool.map(partial(ask_program, machine, program), claims))
    finally:
        pool.shutdown(cancel_futures=True)


def verify_with_site(site: Path, claims: list[Claim]) -> list[str]:
    pairs = [(claim.stage.relative_to(replays.STAGES).as_posix(), str(claim.replay)) for claim in claims]
    script = ROOT / "tools" / "page" / "verify-replays.js"
    words = (word for pair in pairs for word in pair)
    done = subprocess.run(["node", script, site, *words], stdout=subprocess.PIPE, timeout=PATIENCE_SECONDS)
    if done.returncode != 0:
        raise Failure(f"{script.name} failed, with the status {done.returncode}")
    reasons: list[str] = json.loads(done.stdout.splitlines()[-1])
    return reasons


def start_verifier(stack: ExitStack, platform: str, build: Path, scratch: Path) -> Verifier:
    if platform == "wasm32":
        return partial(verify_with_site, build)
    environment = {key: value for key, value in plain_environment().items() if not key.endswith("DISPLAY")}
    if platform == "windows":
        machine = stack.enter_context(wine(scratch / "wine", environment))
    elif platform == "arm64":
        machine = Machine(environment, ("qemu-aarch64", "-L", ARM64_LIBRARIES))
    else:
        machine = Machine(environment)
    return partial(verify_with_program, machine, build)


def forge(source: Path, scratch: Path) -> list[Claim]:
    contents = replays.Contents(source)
    files = {
        scratch / "quicker-time.replay": contents.with_a_quicker_time(),
        scratch / "other-input.replay": contents.with_another_input(),
    }
    for path, data in files.items():
        path.write_bytes(data)
    return [Claim(replays.stage_of(source), path) for path in files]


def check(verify: Verifier, folder: Path, scratch: Path) -> str:
    """Gives a summary, if all is well."""
    versions = {path: replays.Contents(path).physics for path in replays.shipped(folder)}
    if not versions:
        raise Failure(f"there are no replays in {folder}")
    exact = [path for path, version in versions.items() if version == max(versions.values())]
    true_claims = [Claim(replays.stage_of(path), path) for path in versions]
    false_claims = forge(exact[0], scratch)
    claims = true_claims + false_claims
    reasons = dict(zip(claims, verify(claims), strict=True))
    if refused := [claim for claim in true_claims if reasons[claim]]:
        details = "".join(f"\n{claim.replay}: {reasons[claim]}" for claim in refused)
        raise Failure(f"{len(refused)} of {len(true_claims)} replays do not verify.{details}")
    for claim in false_claims:
        if "diverged" not in reasons[claim]:
            raise Failure(f"the false {claim.replay.name} was not found to diverge: {reasons[claim] or 'it verified'}")
    older = len(versions) - len(exact)
    return (
        f"all {len(versions)} replays verify: {len(exact)} bit for bit, and {older} of older physics by their results."
        " A changed time and a changed input are refused."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platform", choices=["native", "wasm32", "arm64", "windows"])
    parser.add_argument("build", type=Path, help="the program, or for wasm32 the site's folder")
    parser.add_argument("--only", default="", metavar="FOLDER", help="one folder of stages/, such as gallery")
    options = parser.parse_args()
    try:
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            verify = start_verifier(stack, options.platform, options.build.resolve(strict=True), scratch)
            print(f"{options.platform}: {check(verify, replays.STAGES / options.only, scratch)}")
    except (Failure, OSError) as failure:
        sys.exit(f"{options.platform}: {failure}")
    except subprocess.TimeoutExpired:
        sys.exit(f"{options.platform}: the replays were not verified in {PATIENCE_SECONDS} s")


if __name__ == "__main__":
    main()
