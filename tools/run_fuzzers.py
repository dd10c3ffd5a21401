#!/usr/bin/env python3
"""Builds the targets in tests/fuzz, seeds them from the repository's own files, and runs each for a while."""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FUZZ = ROOT / "tests" / "fuzz"
LONGEST_INPUT = 8192
# A replay's signature, version and checksum.
REPLAY_HEADER = 20
# Words for the fuzzer to try, besides the keys in its seeds.
EXTREMES = ("1e308", "-1e308", "1e-320", "1e30", "1e-30", "nan", "inf", "-1", "65536", "4294967295", "<script")
ARITHMETIC = ("copy", "row", "column", "end", " / 0", " ^ ", " % ", "sqrt(", "tan(", "min(")


def plain(name: str, data: bytes) -> bytes:
    """A replay without the compression and the checksum, which the target puts back."""
    return zlib.decompress(data[REPLAY_HEADER:], wbits=-15) if name.endswith(".replay") else data


def members(path: Path) -> bytes:
    """A zip file's members, as tests/fuzz/src/wrap.rs takes them."""
    with zipfile.ZipFile(path) as archive:
        return b"".join(
            b"\n>>>%s\n%s" % (name.encode(), plain(name, archive.read(name))) for name in archive.namelist()
        )


def chunks(glb: bytes) -> bytes:
    """The JSON and the buffer of a .glb, without their lengths."""
    end = 20 + int.from_bytes(glb[12:16], "little")
    return glb[20:end] + b"\0" + glb[end + 8 :]


def with_kit(stage: Path) -> bytes:
    """A stage, and the first kit that it names."""
    text = stage.read_bytes()
    for name in re.findall(rb"[\w./-]+\.toml", text):
        kit: Path = stage.parent / name.decode()
        if kit.is_file():
            return text.replace(name, b"kit.toml") + b"\0" + kit.read_bytes()
    return text


def with_picture(world: Path) -> bytes:
    """A world, and a picture for its floor."""
    return world.read_bytes() + b"\0" + (ROOT / "tests" / "formats" / "floor-1.png").read_bytes()


# Where each target's seeds are, and how to unwrap one. Each is a seed as it stands, too.
TARGETS: dict[str, tuple[list[str], Callable[[Path], bytes]]] = {
    "stage": (["stages/**/*.toml", "tests/stages/*.toml", "tests/formats/*.toml"], with_kit),
    "gltf": (["tests/fuzz/seeds/*.glb"], lambda path: chunks(path.read_bytes())),
    "world": (["tests/formats/world-*.toml", "stages/gallery/dusk.toml"], with_picture),
    "music": (["tests/formats/score-*.toml", "tests/formats/*.ogg"], Path.read_bytes),
    "replay": (["tests/formats/*.replay"], lambda path: plain(path.name, path.read_bytes())),
    "pack": (["tests/formats/*.tiltpack"], members),
    "report": (["tests/formats/*.report", "tests/formats/*.playtest"], members),
    "save": (["tests/formats/records-*.json"], lambda path: b"{\0" + path.read_bytes()),
}


def seeds(target: str) -> Iterator[bytes]:
    patterns, unwrap = TARGETS[target]
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        yield from (path.read_bytes(), unwrap(path))


def prepare(target: str, work: Path) -> list[str]:
    """Writes a target's seeds and dictionary, and gives the arguments that name them."""
    corpus, dictionary, words = work / "corpus" / target, work / f"{target}.dict", {*EXTREMES, *ARITHMETIC}
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in (seed for seed in seeds(target) if len(seed) <= LONGEST_INPUT):
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        words.update(word.decode() for word in re.findall(rb'([A-Za-z_]{2,30})(?: =|":)', seed))
    dictionary.write_text("".join(f'"{word}"\n' for word in sorted(words)))
    return [str(corpus), f"-dict={dictionary}"]


def fuzz(target: str, work: Path, seconds: int) -> bool:
    program, log, found = next(work.glob(f"*/debug/{target}")), work / f"{target}.log", FUZZ / "artifacts"
    found.mkdir(exist_ok=True)
    limits = [f"-max_total_time={seconds}", f"-max_len={LONGEST_INPUT}", "-timeout=300", "-rss_limit_mb=4096"]
    command = [
        str(program),
        *prepare(target, work),
        *limits,
        f"-artifact_prefix={found}/{target}-",
        "-print_final_stats=1",
    ]
    # Saving waits for the disk, unless the disk is memory.
    scratch = {"TMPDIR": "/dev/shm"} if Path("/dev/shm").is_dir() else {}
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | scratch)
        _, status, usage = os.wait4(process.pid, 0)
    said = log.read_text(errors="replace")
    runs, edges = (re.findall(pattern, said) or ["no"] for pattern in (r"executed_units: (\d+)", r"cov: (\d+)"))
    outcome = "nothing found" if status == 0 else f"FAILED: see {log}"
    print(
        f"{target}: {runs[-1]} runs, {edges[-1]} edges, {usage.ru_utime + usage.ru_stime:.0f} s of CPU, {outcome}",
        flush=True,
    )
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default: 600)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at once (default: one a core)")
    parser.add_argument("--work", type=Path, default=FUZZ / "target", help="where the build, corpus and logs are kept")
    options = parser.parse_args()
    if not set(options.targets) <= set(TARGETS) or options.seconds < 1 or options.jobs < 1:
        parser.error(f"the targets are {', '.join(TARGETS)}, and --seconds and --jobs are at least 1")
    # The same versions of its libraries as the game has.
    shutil.copy(ROOT / "Cargo.lock", FUZZ)
    work = options.work.resolve()
    # The readers have no unsafe code for a sanitiser to check, and without one stable Rust can build them.
    build = [
        "cargo",
        "fuzz",
        "build",
        "--dev",
        "--sanitizer=none",
        "--codegen-units=16",
        f"--fuzz-dir={FUZZ}",
        f"--target-dir={work}",
    ]
    if subprocess.run(build, cwd=ROOT).returncode != 0:
        return 1
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda target: fuzz(target, work, options.seconds), options.targets or TARGETS))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
