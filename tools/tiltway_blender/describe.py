"""The tables of the stage file."""

import math
from collections.abc import Container, Mapping
from typing import Any

import bpy
from mathutils import Vector

from .instances import outermost, source_of
from .keys import animation_keys, placement
from .mechanics import Field, Mechanic, Needs, label
from .motion import TO_GAME, Motion
from .problem import Problem
from .properties import marked

Table = dict[str, object]
SHAPE_EVENTS = ("touch", "release", "enter", "exit")
OWN_EVENTS = ("collect", "start", "end", "rewound")


def header(scene: Any, fallback_name: str) -> Table:
    """Dotted keys, so that the designer's own TOML can add to `start` and `look`."""
    settings = scene.tiltway
    start = TO_GAME @ settings.start.matrix_world
    forward = start.col[1]
    table: Table = {
        "format": 1,
        "name": settings.title or fallback_name,
        "author": settings.author,
        "hint": settings.hint,
        "time_limit": settings.time_limit,
        "look.world": settings.world_file.strip() or settings.world,
        "start.position": list(start.translation),
        "start.yaw": round(math.degrees(math.atan2(-forward.x, -forward.z)), 3),
    }
    return {key: value for key, value in table.items() if value}


def nearest_ancestor(thing: Any, exported: Container[Any]) -> Any:
    parent = thing.parent
    return parent if parent is None or parent in exported else nearest_ancestor(parent, exported)


def place(thing: Any, motion: Motion) -> Table:
    settings, parent = source_of(thing).tiltway, nearest_ancestor(thing, motion.tracks)
    matrices = motion.within(parent, thing)
    table: Table = {"parent": parent.name_full} if parent else {}
    table |= placement(matrices[0])
    if settings.spin.length:
        table["spin"] = motion.tracks[thing].direction(settings.spin, motion.tracks[thing])
    if keys := animation_keys(motion.times(thing), matrices):
        offset = {"offset": settings.offset} if settings.offset else {}
        table["animation"] = {"play": "loop" if settings.play == "scene" else settings.play, **offset, "keys": keys}
    return table


def shape_of(thing: Any, mesh: Table | None) -> Table | None:
    is_sphere = outermost(thing).tiltway.shape == "sphere" and any(thing.dimensions)
    return {"sphere": max(thing.dimensions) / 2} if is_sphere else mesh


def refuse_mechanics_with_no_shape(shapes: Mapping[Any, Table | None]) -> None:
    shaped = {outermost(thing) for thing, shape in shapes.items() if shape}
    for thing in map(outermost, shapes):
        for mechanic in marked(thing.tiltway):
            if mechanic.needs != Needs.PLACE and thing not in shaped:
                raise Problem(f"'{thing.name}' has no faces, and {label(mechanic.key)} needs a shape. Put it on a mesh")


def body(settings: Any, shape: Table | None) -> Table:
    if shape is None:
        return {}
    table: Table = {"shape": shape}
    if settings.body != "auto":
        table["body"] = settings.body
    if settings.invisible:
        table["look"] = {"invisible": True}
    return table


def mechanic_table(thing: Any, mechanic: Mechanic, motion: Motion) -> Table:
    owner = outermost(thing)
    settings = getattr(owner.tiltway, mechanic.key)

    def value(field: Field) -> object:
        chosen = getattr(settings, field.key)
        if field.default is None and chosen not in motion.tracks:
            raise Problem(f"'{thing.name}': choose a visible object for {label(mechanic.key)} > {label(field.key)}")
        if isinstance(chosen, bpy.types.Object):
            return chosen.name_full
        if not isinstance(chosen, Vector):
            return chosen
        direction = motion.tracks[thing].direction(chosen, motion.tracks[owner])
        if not field.in_parent:
            return direction
        first = motion.within(nearest_ancestor(thing, motion.tracks), thing)[0]
        return list(first.to_3x3().normalized() @ Vector(direction))

    given = (field for field in mechanic.fields if not field.optional or getattr(settings, f"use_{field.key}"))
    return {field.key: value(field) for field in given}


def group_names(text: str) -> str | list[str]:
    """One name, or a list of those that commas part."""
    return [name.strip() for name in text.split(",") if name.strip()] if "," in text else text


def rule_table(rule: Any, owner: Any) -> Table:
    if not rule.group or (rule.state != "always" and not group_names(rule.state_of)):
        raise Problem(f"A rule of '{owner.name}' names no group")
    table: Table = {key: getattr(rule, key) for key in ("when", "action", "group", "delay")}
    if rule.speed != 1:
        table["speed"] = rule.speed
    table |= {key: True for key in ("once", "restart") if getattr(rule, key)}
    if rule.state != "always":
        table["if"] = {rule.state: group_names(rule.state_of)}
    return table


def logic(thing: Any, events: Container[str]) -> Table:
    """Of its rules, it has those for these events."""
    owner = outermost(thing)
    settings = owner.tiltway
    tables = [rule_table(rule, owner) for rule in settings.rules]
    rules = [rule for rule in tables if rule["when"] in events]
    table: Table = {"group": group_names(settings.group), "hidden": settings.hidden and thing == owner, "on": rules}
    return {key: value for key, value in table.items() if value}


def describe(thing: Any, motion: Motion, shape: Table | None, has_members: bool) -> Table:
    """A member has the settings of its instance, but for those that belong to the instance's origin."""
    settings, is_own = outermost(thing).tiltway, thing == outermost(thing)
    kept = [mechanic for mechanic in marked(settings) if (is_own if mechanic.needs == Needs.PLACE else shape)]
    table: Table = {"id": thing.name_full, **place(thing, motion), **body(settings, shape)}
    table |= {mechanic.key: mechanic_table(thing, mechanic, motion) for mechanic in kept}
    if settings.touch.enabled and not shape:
        table["group"] = settings.touch.group
    # Where the members have all the faces, the ball meets only them.
    is_met = bool(shape or kept or (is_own and not has_members))
    events = [*(SHAPE_EVENTS if is_met else ()), *(OWN_EVENTS if is_own else ())]
    return table | logic(thing, events)


def describe_all(motion: Motion, meshes: Mapping[Any, Table]) -> list[Table]:
    shapes = {thing: shape_of(thing, meshes.get(thing)) for thing in motion.tracks}
    refuse_mechanics_with_no_shape(shapes)
    with_members = {outermost(thing) for thing in shapes if thing != outermost(thing)}
    return [describe(thing, motion, shape, thing in with_members) for thing, shape in shapes.items()]
