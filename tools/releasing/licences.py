"""The licences of the crates and fonts that are compiled into the game."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from . import ROOT, Failure, output_of

Json = dict[str, Any]

LICENCE_NAME = re.compile(r"licen[cs]e|^copying|^copyright|^notice", re.IGNORECASE)
PREFACE = """\
Tiltway includes the Rust standard library (MIT OR Apache-2.0) and the crates below, with the fonts that they hold.
Their source is at the addresses given. The texts that each crate ships follow the list; where it ships none, the
licence's standard text applies.

Two crates hold a font and no licence for it. Both fonts are under the SIL Open Font License 1.1, whose text is below:
Fira Mono (in bevy_text), copyright 2012-2015 The Mozilla Foundation and Telefonica S.A., and Cantarell (in
sctk-adwaita, on Linux), copyright 2009-2011 Understanding Limited and 2010-2011 Jakub Steiner.
"""
MINGW_PREFACE = """\
This build also holds parts of the MinGW-w64 runtime (https://www.mingw-w64.org), and GCC's runtime library under the
GCC Runtime Library Exception. These are the notices of all of MinGW-w64, most of which is not in the game.
"""
# Where Debian and Ubuntu, Fedora and Arch keep them.
MINGW_NOTICES = ("doc/mingw-w64-common/copyright", "licenses/mingw64-crt/*", "licenses/mingw-w64-crt/*")
RULE = "=" * 100


def host_target() -> str:
    return output_of("rustc", "--print", "host-tuple", folder=ROOT).strip()


def metadata(target: str | None = None) -> Json:
    """The crates for one of Rust's targets, which need not be installed, or else for this machine."""
    command = ("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target or host_target())
    found: Json = json.loads(output_of(*command, folder=ROOT))
    return found


def root_package(metadata: Json) -> Json:
    packages: list[Json] = metadata["packages"]
    return next(package for package in packages if package["id"] == metadata["resolve"]["root"])


def included(metadata: Json) -> list[Json]:
    """What the game depends on, at any depth, other than to be built or tested."""
    needs = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    reached, waiting = set(), [metadata["resolve"]["root"]]
    while waiting:
        for need in needs[waiting.pop()]:
            if need["pkg"] not in reached and any(use["kind"] is None for use in need["dep_kinds"]):
                reached.add(need["pkg"])
                waiting.append(need["pkg"])
    return sorted((package for package in metadata["packages"] if package["id"] in reached), key=title)


def title(package: Json) -> str:
    return f"{package['name']} {package['version']}"


def licence_files(package: Json) -> list[Path]:
    """A font's licence is not its crate's: it lies beside the font, under any name."""
    folder = Path(package["manifest_path"]).parent
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".rs"]
    font_folders = {path.parent for path in files if path.suffix in (".ttf", ".otf")}
    found = {path for path in files if LICENCE_NAME.search(path.name) or LICENCE_NAME.match(path.parent.name)}
    found |= {path for path in files if path.parent in font_folders and path.suffix == ".txt"}
    return sorted(found | ({folder / package["license_file"]} if package["license_file"] else set()))


def credit(package: Json) -> str:
    if not (package["license"] or package["license_file"]):
        raise Failure(f"{title(package)} states no licence, so it cannot be shipped")
    facts = (package["license"] or "its own licence", ", ".join(package["authors"]), package["repository"])
    return f"{title(package)}: " + "; ".join(filter(None, facts))


def notices(metadata: Json) -> str:
    """The list of crates, and each different text once."""
    packages = included(metadata)
    owners: dict[str, list[str]] = defaultdict(list)
    for package in packages:
        for path in licence_files(package):
            text = path.read_text(encoding="utf-8", errors="replace").strip("\n")
            owners[text].append(f"{title(package)} ({path.name})")
    texts = ("\n".join((RULE, *names, "", text, "")) for text, names in owners.items())
    return "\n".join((PREFACE, *map(credit, packages), "", *texts))


def mingw_notices(shared: Path = Path("/usr/share")) -> str:
    """A Windows program that is linked on Linux holds C code that is in no crate."""
    files = sorted(path for pattern in MINGW_NOTICES for path in shared.glob(pattern))
    if not files:
        raise Failure(f"MinGW-w64's licence must be shipped, and {shared} has none of {', '.join(MINGW_NOTICES)}")
    return "\n".join(("", RULE, MINGW_PREFACE, *(path.read_text(encoding="utf-8", errors="replace") for path in files)))
