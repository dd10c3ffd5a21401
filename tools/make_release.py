#!/usr/bin/env python3
"""Makes a release archive for this platform, and its checksum, once a stage has been played from the unpacked copy."""

import argparse
import hashlib
import json
import os
import platform
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from string import Template

from releasing import ROOT, Failure, licences, output_of, trial

PROGRAM = "tiltway.exe" if os.name == "nt" else "tiltway"


def build(channel: str, target: Path) -> Path:
    print("Building. From cold, this takes half an hour or more on two cores.", file=sys.stderr)
    # A panic names its source file, which for a dependency lies in the builder's home.
    flags = json.dumps([f"--remap-path-prefix={Path.home()}=~"], ensure_ascii=False)
    command = ("cargo", "build", "--release", "--locked", "--bin", "tiltway", "--config", f"build.rustflags={flags}")
    output_of(*command, folder=ROOT, environment={**os.environ, "TILTWAY_CHANNEL": channel}, show_errors=True)
    return target / "release" / PROGRAM


def describe(binary: Path, version: str, channel: str) -> str:
    """What the binary calls itself, which must agree with the archive's name."""
    said = output_of(binary, "--version").strip()
    if not {version, channel} <= set(re.split(r"[\s(),]+", said)):
        raise Failure(f"{binary} is '{said}', not version {version} on the channel '{channel}'. See --channel")
    return said


def zip_add_on(folder: Path) -> None:
    with zipfile.ZipFile(folder / "tiltway_blender.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for source in sorted((ROOT / "tools" / "tiltway_blender").glob("*.py")):
            archive.write(source, source.relative_to(ROOT / "tools"))


def fill(folder: Path, binary: Path, build_name: str, notices: str) -> None:
    folder.mkdir()
    shutil.copyfile(binary, folder / PROGRAM)
    (folder / PROGRAM).chmod(0o755)
    for licence in ("LICENSE-MIT", "LICENSE-APACHE"):
        shutil.copyfile(ROOT / licence, folder / licence)
    (folder / "THIRD-PARTY-LICENSES.txt").write_text(notices, encoding="utf-8")
    page = Template((ROOT / "tools" / "releasing" / "testers.txt").read_text(encoding="utf-8"))
    (folder / "README.txt").write_text(page.substitute(build=build_name, program=PROGRAM), encoding="utf-8")
    zip_add_on(folder)


def publish(archive: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    published = Path(shutil.move(archive, folder / archive.name))
    (folder / f"{archive.name}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    return published


def release(channel: str, binary: Path | None, folder: Path) -> Path:
    metadata = licences.metadata()
    version = licences.root_package(metadata)["version"]
    notices = licences.notices(metadata)
    binary = binary.resolve() if binary else build(channel, Path(metadata["target_directory"]))
    system = platform.system().replace("Darwin", "macos")
    name = f"tiltway-{version}-{channel}-{system}-{platform.machine()}".lower()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        fill(work / name, binary, describe(binary, version, channel), notices)
        kind = "zip" if os.name == "nt" else "gztar"
        archive = Path(shutil.make_archive(str(work / name), kind, work, name, owner="root", group="root"))
        print("Playing a stage from the unpacked archive.", file=sys.stderr)
        shutil.unpack_archive(archive, work / "unpacked")
        trial.play(work / "unpacked" / name / PROGRAM, work / "trial")
        return publish(archive, folder)


def channel_name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", text):
        raise argparse.ArgumentTypeError("use lower-case letters, digits, dots and hyphens, such as beta.2")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/release", description=__doc__)
    parser.add_argument("--channel", type=channel_name, default="beta", help="shown beside the version (beta)")
    parser.add_argument("--binary", type=Path, metavar="FILE", help="pack this build of the game, and build nothing")
    parser.add_argument("--into", type=Path, default=ROOT / "dist", metavar="FOLDER", help="instead of dist/")
    options = parser.parse_args()
    try:
        print(release(options.channel, options.binary, options.into))
    except (Failure, OSError) as failure:
        sys.exit(f"No release was made: {failure}")


if __name__ == "__main__":
    main()
