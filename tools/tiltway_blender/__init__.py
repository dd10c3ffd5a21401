"""The Blender add-on. docs/blender.md is its manual."""

import bpy

from . import markers, panels, properties

bl_info = {
    "name": "Tiltway",
    "description": "Mark the start, goals and mechanics, and export a Tiltway stage in one click",
    "author": "The Tiltway developers",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Tiltway",
    "category": "Import-Export",
}

CLASSES = (*properties.CLASSES, markers.AddMarker, *panels.CLASSES)


def register() -> None:
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.Scene.tiltway = bpy.props.PointerProperty(type=properties.StageSettings)
    bpy.types.Object.tiltway = bpy.props.PointerProperty(type=properties.ObjectSettings)


def unregister() -> None:
    del bpy.types.Object.tiltway
    del bpy.types.Scene.tiltway
    for kind in reversed(CLASSES):
        bpy.utils.unregister_class(kind)
