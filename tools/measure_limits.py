#!/usr/bin/env python3
"""Writes stages that are right at the limits, and measures the time and memory that each takes to load and to draw."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable, Iterable
from pathlib import Path

from meshes.paint import png_of_rows

OBJECTS, TOML_BYTES, TEXTURE_SIDE = 100_000, 16 << 20, 8192
# A grid of this many squares a side has 4,999,122 triangles.
SQUARES = 1581
MOST_MEGABYTES = 4096


def write_stage(folder: Path, objects: Iterable[str]) -> None:
    """Lays the objects out in rows, and fills the file to its limit."""
    places = (f"position = [{k % 316 * 3}, 0, {k // 316 * -3}]" for k in range(OBJECTS))
    tables = (f"[[object]]\n{place}\n{keys}\n" for place, keys in zip(places, objects, strict=False))
    text = 'format = 1\nname = "Limits"\nstart.position = [0, 3, 0]\n' + "".join(tables) + "#"
    (folder / "stage.toml").write_text(text.ljust(TOML_BYTES))


def write_grid(folder: Path, squares: int, nodes: int, **more: object) -> None:
    """A glTF file with a node of each number, all of one bumpy grid."""
    row = squares + 1
    points = array("f", (part for k in range(row * row) for part in (k % row / 2, k * k % 7 / 50, k // row / -2)))
    cells = (z * row + x for z in range(squares) for x in range(squares))
    corners = array("I", (at + step for at in cells for step in (0, 1, row, 1, row + 1, row)))
    (folder / "grid.bin").write_bytes(points.tobytes() + corners.tobytes())
    halves = [{"attributes": {"POSITION": 0}, "indices": 1 + half, "material": half} for half in (0, 1)]
    indices = {"bufferView": 1, "componentType": 5125, "count": len(corners) // 2, "type": "SCALAR"}
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(nodes))}],
        "nodes": [{"name": str(node), "mesh": node} for node in range(nodes)],
        "meshes": [{"primitives": halves}] * nodes,
        "materials": [{}, {}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": row * row, "type": "VEC3"},
            *({**indices, "byteOffset": half * 2 * len(corners)} for half in (0, 1)),
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 4 * len(points)},
            {"buffer": 0, "byteOffset": 4 * len(points), "byteLength": 4 * len(corners)},
        ],
        "buffers": [{"uri": "grid.bin", "byteLength": 4 * (len(points) + len(corners))}],
    }
    (folder / "grid.gltf").write_text(json.dumps(tree | more))


def terrain(folder: Path) -> None:
    rows = bytes((TEXTURE_SIDE + 1) * TEXTURE_SIDE)
    (folder / "paint.png").write_bytes(png_of_rows(TEXTURE_SIDE, TEXTURE_SIDE, ["#c8783c"] * 2, rows))
    materials = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": half}}} for half in (0, 1)]
    textures = [{"source": half} for half in (0, 1)]
    write_grid(folder, SQUARES, 1, materials=materials, textures=textures, images=[{"uri": "paint.png"}] * 2)
    write_stage(folder, ['shape.mesh = "grid.gltf"', *[""] * (OBJECTS - 1)])


def nodes(folder: Path) -> None:
    write_grid(folder, 5, OBJECTS)
    write_stage(folder, (f'shape = {{ mesh = "grid.gltf", node = "{k}" }}' for k in range(OBJECTS)))


def crowd(keys: Callable[[int], str]) -> Callable[[Path], None]:
    return lambda folder: write_stage(folder, map(keys, range(OBJECTS)))


DRUM = "shape.cylinder = { radius = 1, height = 1, sides = 12 }"
STAGES: dict[str, Callable[[Path], None]] = {
    "terrain": terrain,
    "nodes": nodes,
    "drums": crowd(lambda _: DRUM),
    "movers": crowd(lambda _: f"{DRUM}\nspin = [0, 30, 0]"),
    "spheres": crowd(lambda _: "shape.sphere = 20"),
    "pickups": crowd(lambda _: "pickup = {}"),
    "winds": crowd(lambda _: "shape.box = [20, 20, 20]\nwind = { velocity = [9, 0, 0], density = 0.01 }"),
    "wormholes": crowd(lambda k: f'id = "w{k}"\nwormhole.to = "w{k ^ 1}"'),
    "props": crowd(lambda _: f"{DRUM}\nprop = {{}}"),
}


def measure(command: list[str | Path]) -> tuple[str, bool]:
    began = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert process.stderr
    said = process.stderr.read().decode(errors="replace")
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        print(said[-2000:], file=sys.stderr)
        return f"failed after {time.monotonic() - began:.0f} s", False
    megabytes = usage.ru_maxrss // 1024
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {megabytes} MB", megabytes <= MOST_MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the game, such as target/release/tiltway")
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=f"of {', '.join(STAGES)} (default: all)")
    options, all_fit = parser.parse_args(), True
    if not set(options.stages) <= set(STAGES):
        parser.error(f"the stages are {', '.join(STAGES)}")
    print("| Stage | `check` | `shot` |\n|---|---|---|")
    for name in options.stages or STAGES:
        with tempfile.TemporaryDirectory() as scratch:
            stage = Path(scratch) / "stage.toml"
            STAGES[name](stage.parent)
            picture = ("-o", stage.with_suffix(".png"), "--window", "320x180", "--quality", "low")
            commands = ([options.binary, "check", stage], [options.binary, "shot", stage, *picture])
            (loaded, loads), (drawn, draws) = map(measure, commands)
            print(f"| {name} | {loaded} | {drawn} |", flush=True)
            all_fit &= loads and draws
    return 0 if all_fit else 1


if __name__ == "__main__":
    sys.exit(main())
