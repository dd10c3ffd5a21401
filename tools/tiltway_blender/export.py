"""Exports the scene as a stage file and a glTF file beside it."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from .describe import Table, describe_all, header
from .instances import members, outermost
from .left_out import frozen_shapes, unused_settings
from .motion import Motion, may_move_within_instance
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


def stage_text(context: Any, stage: Path, mesh: Path) -> tuple[str, list[str]]:
    """The text, and warnings. It also writes the glTF file, to `mesh`."""
    scene, start = context.scene, context.scene.tiltway.start
    if start is None or start not in set(scene.objects):
        raise Problem("The stage has no start. Use Add > Start, or choose an object as its Start")
    scene.frame_set(scene.frame_start)
    shown = [thing for thing in scene.objects if thing.type in KINDS and thing != start and thing.visible_get()]
    inside = members(context.evaluated_depsgraph_get(), {thing for thing in shown if thing.tiltway.shape == "mesh"})
    moving = [member for member in inside if member.source.type in KINDS and may_move_within_instance(member)]
    motion = Motion(scene, sorted([*shown, *moving], key=lambda thing: thing.name_full))
    meshed = {thing: track for thing, track in motion.tracks.items() if outermost(thing).tiltway.shape == "mesh"}
    nodes = write_glb(context, meshed, mesh)
    meshes: dict[Any, Table] = {thing: {"mesh": mesh.name, "node": node} for thing, node in nodes.items()}
    blocks = [[SIGNATURE, *pairs(header(scene, stage.stem))]]
    if scene.tiltway.more:
        blocks.append([scene.tiltway.more.as_string().strip()])
    blocks.extend(["[[object]]", *pairs(table)] for table in describe_all(motion, meshes))
    text = "\n\n".join("\n".join(lines) for lines in blocks) + "\n"
    return text, [*frozen_shapes(context, meshed), *unused_settings(inside)]


def export(context: Any) -> tuple[Path, list[str]]:
    """The stage's path, and warnings about what it leaves out."""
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
        text, warnings = stage_text(context, stage, drafts / mesh.name)
        (drafts / "stage").write_bytes(text.encode())
        # A running game must never read half a file, or a stage whose nodes are not there yet.
        (drafts / mesh.name).replace(mesh)
        (drafts / "stage").replace(stage)
    return stage, warnings
