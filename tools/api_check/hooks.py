"""Has Schemathesis sign its requests, and aim half of them at things that the server has."""

import hashlib
import json
import os
import re
import secrets
import time
from typing import Any
from urllib.parse import urlsplit

import schemathesis
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

KNOWN: dict[str, str] = json.loads(os.environ["TILTWAY_KNOWN"])
# What the `{id}` after each of these is of.
OWNERS = {"packs": "pack", "downloads": "pack", "runs": "run", "players": "player"}
# schemathesis.toml gives these headers, and a check that tests for refusals takes them away or spoils them.
SIGN_HERE = "sign here"
TOKEN_HERE = "Bearer here"


def is_chosen(name: object) -> bool:
    """It is so for half of the ids and digests that are well formed."""
    return isinstance(name, str) and re.fullmatch(r"([0-9a-f]{15}|[0-9a-f]{63})[0-7]", name) is not None


def signature(key: Ed25519PrivateKey, request: Any) -> str:
    body = request.body or b""
    body_hash = hashlib.sha256(body.encode() if isinstance(body, str) else body).hexdigest()
    now = str(int(time.time()))
    nonce = secrets.token_hex(16)
    lines = ["Tiltway request 1", request.method, urlsplit(request.url).netloc, request.path_url, now, nonce, body_hash]
    return ".".join([key.public_key().public_bytes_raw().hex(), now, nonce, key.sign("\n".join(lines).encode()).hex()])


def before_call(_context: Any, case: Any, kwargs: dict[str, Any]) -> None:
    key = Ed25519PrivateKey.generate()
    parameters = case.path_parameters or {}
    owner = OWNERS.get(case.path.removeprefix("/api/").split("/")[0])
    if is_chosen(parameters.get("digest")):
        parameters["digest"] = KNOWN["digest"]
    if owner and is_chosen(parameters.get("id")):
        own_id = hashlib.sha256(key.public_key().public_bytes_raw()).hexdigest()[:16]
        parameters["id"] = own_id if owner == "player" and case.method.upper() != "GET" else KNOWN[owner]

    def authorise(request: Any) -> Any:
        if request.headers.get("tiltway-signature") == SIGN_HERE:
            request.headers["tiltway-signature"] = signature(key, request)
        if request.headers.get("Authorization") == TOKEN_HERE:
            request.headers["Authorization"] = f"Bearer {KNOWN['inbox' if '/inbox' in case.path else 'operator']}"
        return request

    kwargs["auth"] = authorise


schemathesis.hook(before_call)
