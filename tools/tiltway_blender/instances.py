"""The objects inside collection instances. One that can move becomes an object of the stage."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import bpy
from mathutils import Matrix

# Blender fills the unused end of an instance's `persistent_id` with this.
UNUSED = 2**31 - 1


@dataclass(frozen=True)
class Member:
    """An object of a collection, as one instance shows it. It has those attributes of an object that place it."""

    # The object of the scene, or the member, that is an instance of the collection.
    instance: Any
    source: Any

    @property
    def name(self) -> str:
        return f"{self.instance.name}/{self.source.name}"

    @property
    def name_full(self) -> str:
        return f"{self.instance.name_full}/{self.source.name_full}"

    @property
    def parent(self) -> Any:
        return Member(self.instance, self.source.parent) if self.source.parent else self.instance

    @property
    def matrix_world(self) -> Any:
        offset = source_of(self.instance).instance_collection.instance_offset
        # An object that is not itself in the scene has its animation only in its evaluated copy.
        evaluated = self.source.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return self.instance.matrix_world @ Matrix.Translation(-offset) @ evaluated.matrix_world


def source_of(thing: Any) -> Any:
    """The Blender object that has its animation."""
    return thing.source if isinstance(thing, Member) else thing


def outermost(thing: Any) -> Any:
    """The object of the scene that it is, or is inside."""
    return outermost(thing.instance) if isinstance(thing, Member) else thing


def exported_as(thing: Any, exported: Container[Any]) -> Any:
    """A member that is not exported by itself is a part of the instance round it."""
    return exported_as(thing.instance, exported) if isinstance(thing, Member) and thing not in exported else thing


def instance_path(drawn: Any) -> tuple[Any, ...]:
    """The object of the scene, and then the index of each instance on the way in."""
    indices = list(takewhile(lambda index: index != UNUSED, drawn.persistent_id))
    return (drawn.parent.original, *reversed(indices))


def drawn_things(depsgraph: Any) -> Iterator[tuple[Any, Any]]:
    """All that Blender draws, each with the innermost object or member that it belongs to."""
    sources = {instance_path(it): it.object.original for it in depsgraph.object_instances if it.is_instance}
    for drawn in depsgraph.object_instances:
        if not drawn.is_instance:
            yield drawn.object.original, drawn
            continue
        path = instance_path(drawn)
        thing = path[0]
        for length in range(2, len(path) + 1):
            if source_of(thing).instance_type != "COLLECTION" or path[:length] not in sources:
                break
            thing = Member(thing, sources[path[:length]])
        yield thing, drawn


def members(depsgraph: Any, instances: Container[Any]) -> set[Member]:
    found = (thing for thing, _ in drawn_things(depsgraph))
    return {thing for thing in found if isinstance(thing, Member) and outermost(thing) in instances}
