#!/usr/bin/env python3
"""Makes a release archive, and its checksum, once a stage has been played from the unpacked copy."""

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
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from string import Template

from releasing import ROOT, Failure, licences, output_of, trial, windows
from releasing.machine import Machine, plain_environment, wine


@dataclass(frozen=True)
class Target:
    """What an archive is for."""

    system: str
    processor: str
    rust_name: str
    # Whether it is built on another system. Only Windows is, on Linux.
    is_cross: bool = False

    @property
    def is_windows(self) -> bool:
        return self.system == "windows"

    @property
    def program(self) -> str:
        return "tiltway.exe" if self.is_windows else "tiltway"


WINDOWS_FROM_LINUX = Target("windows", "x86_64", "x86_64-pc-windows-gnu", is_cross=True)


def choose_target(wanted: str | None) -> Target:
    system = platform.system().lower().replace("darwin", "macos")
    if wanted in (None, system):
        return Target(system, platform.machine().lower().replace("amd64", "x86_64"), licences.host_target())
    if (wanted, system) != ("windows", "linux"):
        raise Failure(f"the archive for {wanted} cannot be made on {system}")
    return WINDOWS_FROM_LINUX


def build_command(target: Target) -> list[str]:
    # A panic names its source file, which for a dependency lies in the builder's home.
    flags = [f"--remap-path-prefix={Path.home()}=~"]
    if target.rust_name.endswith("-msvc"):
        # Otherwise a tester must install Visual C++'s runtime.
        flags.append("-Ctarget-feature=+crt-static")
    command = ["cargo", "build", "--release", "--locked", "--bin", "tiltway"]
    if target.is_cross:
        command += ["--target", target.rust_name]
    return [*command, "--config", f"build.rustflags={json.dumps(flags, ensure_ascii=False)}"]


def build(target: Target, channel: str, server: str | None, builds: Path) -> Path:
    print("Building. From cold, this takes half an hour or more on two cores.", file=sys.stderr)
    environment = {**os.environ, "TILTWAY_CHANNEL": channel, "TILTWAY_SERVER": server or ""}
    output_of(*build_command(target), folder=ROOT, environment=environment, show_errors=True)
    return (builds / target.rust_name if target.is_cross else builds) / "release" / target.program


def start_machine(stack: ExitStack, target: Target, options: argparse.Namespace, work: Path) -> Machine:
    """Where the game is tried. Wine and a screenshot have a virtual screen even if there is a real one."""
    environment = plain_environment()
    if not options.no_window and (target.is_cross or options.screenshot or not trial.has_screen()):
        environment.pop("WAYLAND_DISPLAY", None)
        environment["DISPLAY"] = stack.enter_context(trial.virtual_screen(is_for_wine=target.is_cross))
    if not target.is_cross:
        return Machine(environment)
    print("Starting Wine.", file=sys.stderr)
    return stack.enter_context(wine(work / "wine", environment))


def describe(machine: Machine, binary: Path, version: str, options: argparse.Namespace) -> str:
    """What the binary calls itself, which must agree with the archive's name."""
    command = machine.command(binary, "--version")
    said = output_of(*command, environment=machine.environment, seconds=options.patience).strip()
    channel = options.channel
    if not {version, channel} <= set(re.split(r"[\s(),]+", said)):
        raise Failure(f"{binary} is '{said}', not version {version} on the channel '{channel}'. See --channel")
    return said


def zip_add_on(folder: Path) -> None:
    with zipfile.ZipFile(folder / "tiltway_blender.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for source in sorted((ROOT / "tools" / "tiltway_blender").glob("*.py")):
            archive.write(source, source.relative_to(ROOT / "tools"))


def fill(folder: Path, target: Target, binary: Path, build_name: str, notices: str) -> None:
    folder.mkdir()
    shutil.copyfile(binary, folder / target.program)
    (folder / target.program).chmod(0o755)
    page = Template((ROOT / "tools" / "releasing" / "testers.txt").read_text(encoding="utf-8"))
    texts = {name: (ROOT / name).read_text(encoding="utf-8") for name in ("LICENSE-MIT", "LICENSE-APACHE")}
    texts["THIRD-PARTY-LICENSES.txt"] = notices
    texts["README.txt"] = page.substitute(build=build_name, program=target.program)
    for name, text in texts.items():
        # Notepad in an early Windows 10 shows other line endings as one long line.
        (folder / name).write_text(text, encoding="utf-8", newline="\r\n" if target.is_windows else "\n")
    zip_add_on(folder)


def try_out(machine: Machine, program: Path, scratch: Path, options: argparse.Namespace) -> None:
    scratch.mkdir()
    attempt = trial.Trial(machine, program, scratch, options.patience)
    if options.no_window:
        print(
            "Running a stage from the unpacked archive. Its window, picture and sound are not tried.", file=sys.stderr
        )
        attempt.play_with_no_window()
    else:
        print("Playing a stage from the unpacked archive.", file=sys.stderr)
        attempt.play(options.screenshot)


def publish(archive: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    published = Path(shutil.move(archive, folder / archive.name))
    (folder / f"{archive.name}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    return published


def release(options: argparse.Namespace) -> Path:
    target = choose_target(options.target)
    metadata = licences.metadata(target.rust_name)
    version = licences.root_package(metadata)["version"]
    notices = licences.notices(metadata)
    if target.is_cross:
        notices += licences.mingw_notices()
    builds = Path(metadata["target_directory"])
    binary = options.binary.resolve() if options.binary else build(target, options.channel, options.server, builds)
    if target.is_windows:
        windows.check(binary)
    name = f"tiltway-{version}-{options.channel}-{target.system}-{target.processor}".lower()
    with ExitStack() as stack:
        # Windows may hold a program's file for a moment after it ends.
        work = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        machine = start_machine(stack, target, options, work)
        fill(work / name, target, binary, describe(machine, binary, version, options), notices)
        kind = "zip" if target.is_windows else "gztar"
        archive = Path(shutil.make_archive(str(work / name), kind, work, name, owner="root", group="root"))
        shutil.unpack_archive(archive, work / "unpacked")
        try_out(machine, work / "unpacked" / name / target.program, work / "trial", options)
        return publish(archive, options.into)


def channel_name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", text):
        raise argparse.ArgumentTypeError("use lower-case letters, digits, dots and hyphens, such as beta.2")
    return text


def server_address(text: str) -> str:
    if not re.fullmatch(r"https?://([A-Za-z0-9.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?/?", text):
        raise argparse.ArgumentTypeError("give only the server's address, such as https://tiltway.example")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/release", description=__doc__)
    parser.add_argument(
        "--target", choices=["windows"], help="make that system's archive on Linux, and play it in Wine"
    )
    parser.add_argument("--channel", type=channel_name, default="beta", help="shown beside the version (beta)")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--binary", type=Path, metavar="FILE", help="pack this build of the game, and build nothing")
    source.add_argument("--server", type=server_address, metavar="URL", help="offer testers this server and its inbox")
    parser.add_argument("--into", type=Path, default=ROOT / "dist", metavar="FOLDER", help="instead of dist/")
    parser.add_argument(
        "--patience",
        type=float,
        default=trial.PATIENCE_SECONDS,
        metavar="SECONDS",
        help="how long to wait for the game (%(default)s)",
    )
    window = parser.add_mutually_exclusive_group()
    window.add_argument("--screenshot", type=Path, metavar="FILE", help="keep a picture of how the run ends (Linux)")
    window.add_argument("--no-window", action="store_true", help="only simulate the stage, where nothing can draw it")
    options = parser.parse_args()
    if options.screenshot and sys.platform != "linux":
        parser.error("--screenshot works only on Linux")
    if options.screenshot and not options.screenshot.parent.is_dir():
        parser.error(f"the screenshot's folder, {options.screenshot.parent}, is missing")
    try:
        print(release(options))
    except (Failure, OSError) as failure:
        sys.exit(f"No release was made: {failure}")


if __name__ == "__main__":
    main()
