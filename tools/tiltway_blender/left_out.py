"""Warnings about what Blender shows and the stage will not have."""

from array import array
from collections.abc import Iterable, Mapping
from typing import Any
from zlib import crc32

from .instances import Member
from .motion import Track
from .properties import marked
from .shapes import drawn_meshes

# Shares of the scene's frame range. They are uneven, so that a short loop is not met at the same pose each time.
MOMENTS = (0.03, 0.17, 0.41, 0.73, 1)
METRES = 0.001

# For each of an object's meshes: a checksum of its points, and its transform within the object.
Form = list[tuple[int, Any]]


def checksum(mesh: Any) -> int:
    points = array("f", [0]) * (3 * len(mesh.vertices))
    mesh.vertices.foreach_get("co", points)
    return crc32(points)


def forms(context: Any, tracks: Mapping[Any, Track]) -> dict[Any, Form]:
    found: dict[Any, Form] = {thing: [] for thing in tracks}
    inverses = {thing: thing.matrix_world.inverted_safe() for thing in tracks}
    for owner, drawn in drawn_meshes(context, tracks):
        found[owner].append((checksum(drawn.object.data), inverses[owner] @ drawn.matrix_world))
    return found


def differ(one: Form, other: Form) -> bool:
    if [points for points, _ in one] != [points for points, _ in other]:
        return True
    changes = (before - after for (_, before), (_, after) in zip(one, other, strict=True))
    return any(row.length > METRES for change in changes for row in change)


def frozen_shapes(context: Any, tracks: Mapping[Any, Track]) -> list[str]:
    """It starts at the scene's first frame, and leaves it at the last."""
    scene, first = context.scene, forms(context, tracks)
    changing: set[str] = set()
    for share in MOMENTS:
        scene.frame_set(scene.frame_start + round(share * (scene.frame_end - scene.frame_start)))
        changing.update(thing.name for thing, form in forms(context, tracks).items() if differ(first[thing], form))
    return [f"The shape of '{name}' is animated. The stage has it as at the first frame" for name in sorted(changing)]


def unused_settings(members: Iterable[Member]) -> list[str]:
    def has_settings(settings: Any) -> bool:
        return bool(marked(settings) or settings.group or settings.hidden or settings.rules)

    names = sorted({member.source.name for member in members if has_settings(member.source.tiltway)})
    advice = "Set them on the instance, or use Object > Apply > Make Instances Real"
    return [
        f"'{name}' is in a collection instance, where its mechanics, group and rules are left out. {advice}"
        for name in names
    ]
