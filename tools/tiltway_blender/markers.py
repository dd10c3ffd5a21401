"""Ready-made objects at their true size. Those with no faces are only places in the game."""

import math
from itertools import pairwise
from typing import Any

import bmesh
import bpy

from .mechanics import label
from .properties import choice

Line = list[tuple[float, float, float]]


def circle(radius: float) -> list[tuple[float, float]]:
    return [(radius * math.cos(step * math.tau / 24), radius * math.sin(step * math.tau / 24)) for step in range(25)]


def ball(radius: float) -> list[Line]:
    ring = circle(radius)
    return [[(a, b, 0) for a, b in ring], [(a, 0, b) for a, b in ring], [(0, a, b) for a, b in ring]]


ARROW: list[Line] = [[(0, 0, 0), (0, 1.5, 0)], [(-0.3, 1.1, 0), (0, 1.5, 0), (0.3, 1.1, 0)]]
OPENING: Line = [(-1.5, 0, 0), (-1.5, 0, 2.5), (1.5, 0, 2.5), (1.5, 0, 0), (-1.5, 0, 0)]
OUTLINES: dict[str, list[Line]] = {
    "start": [*ball(0.5), *ARROW],
    "goal": [OPENING],
    "pickup": ball(0.3),
    "checkpoint": [[(a, b, height) for a, b in circle(2.5)] for height in (0, 3)],
    "wormhole": [OPENING, *ARROW],
}
VOLUMES = ("wind", "gravity_volume", "fall_out")
# These mark the ball's centre, which is this far above the floor.
LIFTS = {"start": 0.5, "pickup": 0.5}


def marker_mesh(kind: str) -> Any:
    draft = bmesh.new()
    if kind in VOLUMES:
        bmesh.ops.create_cube(draft, size=4)
    for line in OUTLINES.get(kind, []):
        for ends in pairwise([draft.verts.new(point) for point in line]):
            draft.edges.new(ends)
    mesh = bpy.data.meshes.new(label(kind))
    draft.to_mesh(mesh)
    draft.free()
    return mesh


class AddMarker(bpy.types.Operator):
    """Add the start, a goal, a pickup or a volume, at the 3D cursor"""

    bl_idname = "tiltway.add"
    bl_label = "Add"
    bl_options = {"REGISTER", "UNDO"}
    __annotations__ = {"kind": choice("Kind", (*OUTLINES, *VOLUMES))}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "OBJECT")

    def execute(self, context: Any) -> set[str]:
        marker = bpy.data.objects.new(label(self.kind), marker_mesh(self.kind))
        marker.location = context.scene.cursor.location
        marker.location.z += LIFTS.get(self.kind, 0)
        marker.display_type, marker.show_name = "WIRE", True
        context.collection.objects.link(marker)
        if self.kind == "start":
            context.scene.tiltway.start = marker
        else:
            getattr(marker.tiltway, self.kind).enabled = True
        bpy.ops.object.select_all(action="DESELECT")
        marker.select_set(True)
        context.view_layer.objects.active = marker
        return {"FINISHED"}
