"""The tables of the stage file."""

import math
from collections.abc import Container
from typing import Any

import bpy
from mathutils import Vector

from .keys import animation_keys, placement
from .mechanics import Field, Mechanic, Needs, label
from .motion import TO_GAME, Motion
from .problem import Problem
from .properties import marked

Table = dict[str, object]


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
        "look.world": settings.world,
        "start.position": list(start.translation),
        "start.yaw": round(math.degrees(math.atan2(-forward.x, -forward.z)), 3),
    }
    return {key: value for key, value in table.items() if value}


def nearest_ancestor(thing: Any, exported: Container[Any]) -> Any:
    parent = thing.parent
    return parent if parent is None or parent in exported else nearest_ancestor(parent, exported)


def place(thing: Any, motion: Motion) -> Table:
    settings, parent = thing.tiltway, nearest_ancestor(thing, motion.tracks)
    matrices = motion.within(parent, thing)
    table: Table = {"parent": parent.name_full} if parent else {}
    table |= placement(matrices[0])
    if settings.spin.length:
        table["spin"] = motion.tracks[thing].direction(settings.spin)
    if keys := animation_keys(motion.times(thing), matrices):
        offset = {"offset": settings.offset} if settings.offset else {}
        table["animation"] = {"play": "loop" if settings.play == "scene" else settings.play, **offset, "keys": keys}
    return table


def body(thing: Any, mesh: Table | None) -> Table:
    settings = thing.tiltway
    shape = {"sphere": max(thing.dimensions) / 2} if settings.shape == "sphere" and any(thing.dimensions) else mesh
    if shape is None:
        for mechanic in marked(settings):
            if mechanic.needs != Needs.PLACE:
                raise Problem(f"'{thing.name}' has no faces, and {label(mechanic.key)} needs a shape. Put it on a mesh")
        return {}
    table: Table = {"shape": shape}
    if settings.body != "auto":
        table["body"] = settings.body
    if settings.invisible:
        table["look"] = {"invisible": True}
    return table


def mechanic_table(thing: Any, mechanic: Mechanic, motion: Motion) -> Table:
    settings = getattr(thing.tiltway, mechanic.key)

    def value(field: Field) -> object:
        chosen = getattr(settings, field.key)
        if field.default is None and chosen not in motion.tracks:
            raise Problem(f"'{thing.name}': choose a visible object for {label(mechanic.key)} > {label(field.key)}")
        if isinstance(chosen, bpy.types.Object):
            return chosen.name_full
        return motion.tracks[thing].direction(chosen) if isinstance(chosen, Vector) else chosen

    given = (field for field in mechanic.fields if not field.optional or getattr(settings, f"use_{field.key}"))
    return {field.key: value(field) for field in given}


def logic(thing: Any) -> Table:
    settings = thing.tiltway
    rules = [{key: getattr(rule, key) for key in ("when", "action", "group", "delay")} for rule in settings.rules]
    if not all(rule["group"] for rule in rules):
        raise Problem(f"A rule of '{thing.name}' names no group")
    table: Table = {"group": settings.group, "hidden": settings.hidden, "on": rules}
    return {key: value for key, value in table.items() if value}


def describe(thing: Any, motion: Motion, mesh: Table | None) -> Table:
    mechanics = {mechanic.key: mechanic_table(thing, mechanic, motion) for mechanic in marked(thing.tiltway)}
    return {"id": thing.name_full, **place(thing, motion), **body(thing, mesh), **mechanics, **logic(thing)}
