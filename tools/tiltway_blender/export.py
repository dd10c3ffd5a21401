"""Exports the scene as a stage file and a glTF file beside it."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from .describe import describe, header
from .motion import Motion
from .problem import Problem
from .shapes import write_glb
from .text import pairs

SIGNATURE = "# Exported from Blender. The next export replaces this file, so make changes there."
KINDS = {"MESH", "CURVE", "SURFACE", "FONT", "META", "EMPTY"}


def stage_path(scene: Any) -> Path:
    chosen = scene.tiltway.path or "//"
    if chosen.startswith("//") and not bpy.data.filepath:
        raise Problem("Save the .blend file first, or choose a File for the stage")
    path = Path(bpy.path.abspath(chosen)).expanduser().resolve()
    if path.is_dir() or chosen.endswith(("/", "\\")):
        return path / f"{Path(bpy.data.filepath).stem or 'stage'}.toml"
    return path if path.suffix.lower() == ".toml" else path.with_name(f"{path.name}.toml")


def refuse_to_replace_other_work(stage: Path, mesh: Path) -> None:
    if stage.exists() and SIGNATURE.encode() in stage.read_bytes():
        return
    for path in (stage, mesh):
        if path.exists():
            raise Problem(f"{path} is not part of an earlier export. Move it away, or choose another File")


def stage_text(context: Any, stage: Path, mesh: Path) -> str:
    """Also writes the glTF file, to `mesh`."""
    scene, start = context.scene, context.scene.tiltway.start
    if start is None or start not in set(scene.objects):
        raise Problem("The stage has no start. Use Add > Start, or choose an object as its Start")
    shown = (thing for thing in scene.objects if thing.type in KINDS and thing != start and thing.visible_get())
    things = sorted(shown, key=lambda thing: thing.name_full)
    motion = Motion(scene, things)
    nodes = write_glb(context, {it: track for it, track in motion.tracks.items() if it.tiltway.shape == "mesh"}, mesh)
    blocks = [[SIGNATURE, *pairs(header(scene, stage.stem))]]
    if scene.tiltway.more:
        blocks.append([scene.tiltway.more.as_string().strip()])
    for thing in things:
        shape: dict[str, object] | None = {"mesh": mesh.name, "node": nodes[thing]} if thing in nodes else None
        blocks.append(["[[object]]", *pairs(describe(thing, motion, shape))])
    return "\n\n".join("\n".join(lines) for lines in blocks) + "\n"


def export(context: Any) -> Path:
    scene, stage = context.scene, stage_path(context.scene)
    mesh = stage.with_suffix(".glb")
    refuse_to_replace_other_work(stage, mesh)
    stage.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as cleanup:
        if context.mode != "OBJECT":
            cleanup.callback(bpy.ops.object.mode_set, mode=context.object.mode)
            bpy.ops.object.mode_set(mode="OBJECT")
        cleanup.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        drafts = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=stage.parent, prefix=".export-")))
        (drafts / "stage").write_bytes(stage_text(context, stage, drafts / mesh.name).encode())
        # A running game must never read half a file, or a stage whose nodes are not there yet.
        (drafts / mesh.name).replace(mesh)
        (drafts / "stage").replace(stage)
    return stage
