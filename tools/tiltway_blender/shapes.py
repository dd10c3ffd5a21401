"""Writes the glTF file: for each object one node, at the origin, with all its faces in the object's frame."""

from collections.abc import Container, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy

from .instances import drawn_things, exported_as
from .motion import Track
from .problem import Problem


def drawn_meshes(context: Any, owners: Container[Any]) -> Iterator[tuple[Any, Any]]:
    """Each mesh that is drawn, and the object that it belongs to. Curves, text and collections come as instances."""
    for thing, drawn in drawn_things(context.evaluated_depsgraph_get()):
        owner = exported_as(thing, owners)
        if owner in owners and drawn.object.type == "MESH" and drawn.show_self and drawn.object.data.polygons:
            yield owner, drawn


def copy_meshes(context: Any, tracks: Mapping[Any, Track], cleanup: ExitStack) -> list[tuple[Any, Any]]:
    copies = []
    for owner, drawn in drawn_meshes(context, tracks):
        mesh = drawn.object.data.copy()
        cleanup.callback(bpy.data.meshes.remove, mesh)
        for index, slot in enumerate(drawn.object.material_slots[: len(mesh.materials)]):
            mesh.materials[index] = slot.material and slot.material.original
        matrix = tracks[owner].first.inverted() @ drawn.matrix_world
        mesh.transform(matrix)
        if matrix.is_negative:
            mesh.flip_normals()
        copies.append((owner, mesh))
    return copies


def write_glb(context: Any, tracks: Mapping[Any, Track], path: Path) -> dict[Any, str]:
    """Returns the name of the node of each object that has faces. It leaves nothing behind in the .blend file."""
    if "io_scene_gltf2" not in context.preferences.addons:
        raise Problem("Turn on the add-on 'glTF 2.0 format' in Edit > Preferences > Add-ons")
    layer = context.view_layer
    nodes: dict[Any, Any] = {}
    with ExitStack() as cleanup:
        collection = bpy.data.collections.new("Tiltway export")
        cleanup.callback(bpy.data.collections.remove, collection)
        for owner, mesh in copy_meshes(context, tracks, cleanup):
            copy = bpy.data.objects.new(f"{owner.name} shape", mesh)
            cleanup.callback(bpy.data.objects.remove, copy)
            collection.objects.link(copy)
            if nodes.setdefault(owner, copy) != copy:
                copy.parent = nodes[owner]
        if not nodes:
            raise Problem("There is nothing to roll on. Add a mesh, or show a hidden one")
        context.scene.collection.children.link(collection)
        cleanup.callback(setattr, layer, "active_layer_collection", layer.active_layer_collection)
        layer.active_layer_collection = layer.layer_collection.children[collection.name]
        bpy.ops.export_scene.gltf(
            filepath=str(path),
            export_format="GLB",
            use_active_scene=True,
            use_active_collection=True,
            export_animations=False,
            export_current_frame=True,
            export_morph=False,
            export_skins=False,
        )
        return {owner: node.name for owner, node in nodes.items()}
