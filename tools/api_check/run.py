"""Starts a server with a pack and a run in it, and has Schemathesis call its routes. `tools/check-api` runs this."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
STAGE = HERE.parent.parent / "tests" / "formats" / "stage-1.toml"
# The server stops by itself after this long.
LIFETIME_SECONDS = "900"


def tiltway(binary: str, *arguments: str) -> dict[str, Any]:
    printed = subprocess.run([binary, *arguments, "--json"], check=True, stdout=subprocess.PIPE, text=True).stdout
    answer: dict[str, Any] = json.loads(printed.splitlines()[-1])
    return answer


def fill(binary: str, url: str) -> dict[str, str]:
    """Gives the tokens, and the names of what it stored."""
    Path("stage.toml").write_bytes(STAGE.read_bytes())
    tiltway(binary, "run", "stage.toml", "--camera", "--tilt=0,1", "-o", "stage.replay")
    tiltway(binary, "pack", "stage.toml")
    pack = tiltway(binary, "publish", "stage.tiltpack", "--server", url)["id"]
    receipt = tiltway(binary, "submit", "stage.replay", "--server", url)
    tokens = {role: tiltway(binary, "token", role)["token"] for role in ("operator", "inbox")}
    player = tiltway(binary, "player")["id"]
    return {"pack": pack, "run": receipt["run"], "digest": receipt["digest"], "player": player, **tokens}


def check(binary: str) -> int:
    options = ["--listen", "127.0.0.1:0", "--rate-factor", "10000", "--seconds", LIFETIME_SECONDS, "--json"]
    with subprocess.Popen([binary, "serve", *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout is not None
            url = json.loads(server.stdout.readline())["url"]
            os.environ["TILTWAY_KNOWN"] = json.dumps(fill(binary, url))
            os.environ["SCHEMATHESIS_HOOKS"] = str(HERE / "hooks.py")
            command = ["schemathesis", "--config-file", str(HERE / "schemathesis.toml"), "run"]
            return subprocess.run([*command, f"{url}/api/openapi.json"], check=False).returncode
        finally:
            server.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.chdir(home)
        os.environ["TILTWAY_HOME"] = home
        status = check(sys.argv[1])
    sys.exit(status)


if __name__ == "__main__":
    main()
