"""What the add-on keeps in a .blend file, as `scene.tiltway` and `object.tiltway`."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from .mechanics import MECHANICS, Field, Mechanic, label


def group(name: str, properties: dict[str, Any]) -> type:
    return type(f"Tiltway{name}", (bpy.types.PropertyGroup,), {"__annotations__": properties})


def choice(name: str, words: Iterable[str]) -> Any:
    """The first is the default. A file stores a choice by its place, so a new one goes last."""
    return EnumProperty(name=name, items=[(word, label(word), "") for word in words])


def field_property(field: Field) -> Any:
    words = {"name": label(field.key), "description": field.help}
    match field.default:
        case bool():
            return BoolProperty(**words, default=field.default)
        case int():
            return IntProperty(**words, default=field.default, min=int(field.least), max=int(field.most))
        case float():
            return FloatProperty(**words, default=field.default, min=field.least, max=field.most, precision=3)
        case str():
            return StringProperty(**words, default=field.default)
        case tuple():
            return FloatVectorProperty(**words, default=field.default, subtype="XYZ")
        case None:
            return PointerProperty(**words, type=bpy.types.Object)


def mechanic_group(mechanic: Mechanic) -> type:
    properties = {"enabled": BoolProperty(name=label(mechanic.key), description=mechanic.help)}
    for field in mechanic.fields:
        properties[field.key] = field_property(field)
        if field.optional:
            properties[f"use_{field.key}"] = BoolProperty(name=f"Set {label(field.key)}", description=field.help)
    return group(label(mechanic.key).replace(" ", ""), properties)


MECHANIC_GROUPS = {mechanic.key: mechanic_group(mechanic) for mechanic in MECHANICS}

SHAPES = [
    ("mesh", "Its Faces", "The faces that you see, with modifiers and materials"),
    ("sphere", "True Sphere", "A perfect sphere round the origin, as wide as the object"),
    ("none", "None", "Only a place. Use it for a stand-in that the game should not have"),
]
BODIES = [
    ("auto", "Automatic", "Hard, unless it is a volume or a prop"),
    ("trigger", "Trigger", "The ball passes through, and rules hear it enter and exit"),
    ("none", "Scenery", "Only seen"),
]
PLAYS = [
    ("scene", "With the Scene", "Loop the scene's frame range, as Blender plays it"),
    ("once", "Once", "Stop at the end of this object's keyframes and NLA strips"),
    ("loop", "Loop", "Start again at the end of this object's keyframes and NLA strips"),
    ("ping-pong", "Ping-Pong", "Turn back at the end of this object's keyframes and NLA strips"),
]

# From 4.5, Blender warns of a path relative to the .blend file unless the property allows it.
FILE_PATH = {
    "subtype": "FILE_PATH",
    "options": {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set(),
}

Rule = group(
    "Rule",
    {
        "when": choice("When", ("touch", "enter", "exit", "collect", "start", "release", "end", "rewound")),
        "action": choice("Action", ("play", "pause", "reverse", "reset", "show", "hide", "toggle")),
        "group": StringProperty(name="Group", description="The group whose members it acts on"),
        "delay": FloatProperty(name="Delay", description="In seconds", min=0, max=3600),
        "speed": FloatProperty(name="Speed", description="Below 0 it plays backwards", default=1, min=-100, max=100),
        "once": BoolProperty(name="Once", description="It acts only one time in a run"),
        "restart": BoolProperty(name="Restart", description="Sending it again starts its delay again"),
        "state": choice("If", ("always", "at_start", "at_end", "moving", "stopped", "shown", "hidden")),
        "state_of": StringProperty(name="Groups", description="The groups that must be so, with commas between"),
    },
)

ObjectSettings = group(
    "Object",
    {
        "shape": EnumProperty(name="Shape", items=SHAPES),
        "body": EnumProperty(name="Body", items=BODIES),
        "invisible": BoolProperty(name="Invisible", description="It is there, but is not drawn"),
        "play": EnumProperty(name="Play", items=PLAYS),
        "offset": FloatProperty(name="Offset", description="Seconds added to its animation's clock"),
        "spin": FloatVectorProperty(name="Spin", description="Degrees a second about its own axes", subtype="XYZ"),
        "group": StringProperty(name="Groups", description="With commas between. A member's motion waits for a rule"),
        "hidden": BoolProperty(name="Hidden at Start", description="It and its children wait for a rule to show them"),
        "rules": CollectionProperty(type=Rule),
        **{key: PointerProperty(type=kind) for key, kind in MECHANIC_GROUPS.items()},
    },
)

StageSettings = group(
    "Stage",
    {
        "title": StringProperty(name="Name", description="Empty: the name of the file"),
        "author": StringProperty(name="Author"),
        "hint": StringProperty(name="Hint", description="A line that is shown as the stage starts"),
        "time_limit": FloatProperty(name="Time Limit", description="In seconds", default=60, min=1, max=3600),
        "world": choice("World", ("breakfast", "harbour", "amber", "polar", "atlas", "pond", "foundry", "fair")),
        "world_file": StringProperty(name="World File", description="In place of World: a file beside the stage"),
        "start": PointerProperty(name="Start", description="The ball's centre. It faces +Y", type=bpy.types.Object),
        "more": PointerProperty(name="More TOML", description="A text that is added as it is", type=bpy.types.Text),
        "path": StringProperty(name="File", description="Empty: beside the .blend file", **FILE_PATH),
    },
)

CLASSES = (Rule, *MECHANIC_GROUPS.values(), ObjectSettings, StageSettings)


def marked(settings: Any) -> list[Mechanic]:
    """The mechanics that an object has."""
    return [mechanic for mechanic in MECHANICS if getattr(settings, mechanic.key).enabled]
