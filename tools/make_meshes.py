#!/usr/bin/env python3
"""Writes the glTF meshes of the shipped stages. Run it after a change to tools/meshes/, and commit what it writes."""

import argparse
from pathlib import Path

from meshes import glb, spoon, toast

STAGES = Path(__file__).resolve().parent.parent / "stages"
MODELS = {"1-breakfast/spoon.glb": spoon.model, "1-breakfast/toast.glb": toast.model}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=STAGES, metavar="FOLDER", help="instead of stages/")
    folder = parser.parse_args().into
    for name, model in MODELS.items():
        path, pieces = folder / name, model()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(glb.encode(path.stem.title(), pieces))
        print(f"{path}: {sum(len(piece.surface.triangles) for piece in pieces)} triangles")


if __name__ == "__main__":
    main()
