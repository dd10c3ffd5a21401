"""The Tiltway tab of the sidebar, and what its buttons do."""

from typing import Any

import bpy

from .export import export
from .mechanics import MECHANICS, Mechanic
from .problem import Problem


class Export(bpy.types.Operator):
    """Write the stage file and its glTF. A running `tiltway play` shows them at once"""

    bl_idname = "tiltway.export"
    bl_label = "Export Stage"

    def execute(self, context: Any) -> set[str]:
        try:
            stage, warnings = export(context)
        except (Problem, OSError) as problem:
            self.report({"ERROR"}, str(problem))
            return {"CANCELLED"}
        self.report({"INFO"}, f"Exported {stage}")
        for warning in warnings:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}


class AddRule(bpy.types.Operator):
    """Act on a group when something happens to this object"""

    bl_idname = "tiltway.add_rule"
    bl_label = "Add Rule"
    bl_options = {"UNDO", "INTERNAL"}

    def execute(self, context: Any) -> set[str]:
        context.object.tiltway.rules.add()
        return {"FINISHED"}


class RemoveRule(bpy.types.Operator):
    """Remove this rule"""

    bl_idname = "tiltway.remove_rule"
    bl_label = "Remove Rule"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"index": bpy.props.IntProperty()}

    def execute(self, context: Any) -> set[str]:
        context.object.tiltway.rules.remove(self.index)
        return {"FINISHED"}


def draw_properties(layout: Any, settings: Any, *names: str) -> None:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        column.prop(settings, name)


def draw_mechanic(layout: Any, mechanic: Mechanic, settings: Any) -> None:
    if not settings.enabled:
        layout.prop(settings, "enabled")
        return
    box = layout.box()
    box.prop(settings, "enabled")
    for field in mechanic.fields:
        if field.optional:
            draw_properties(box, settings, f"use_{field.key}")
        if not field.optional or getattr(settings, f"use_{field.key}"):
            draw_properties(box, settings, field.key)


class Tab:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Tiltway"


class ObjectTab(Tab):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None


class StagePanel(Tab, bpy.types.Panel):
    bl_idname = "TILTWAY_PT_stage"
    bl_label = "Stage"

    def draw(self, context: Any) -> None:
        row = self.layout.row()
        row.scale_y = 1.4
        row.operator(Export.bl_idname, icon="EXPORT")
        self.layout.operator_menu_enum("tiltway.add", "kind", icon="ADD")
        names = ("path", "start", "title", "author", "hint", "time_limit", "world", "world_file", "more")
        draw_properties(self.layout, context.scene.tiltway, *names)


class MechanicsPanel(ObjectTab, bpy.types.Panel):
    bl_idname = "TILTWAY_PT_mechanics"
    bl_label = "Mechanics"

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        for mechanic in MECHANICS:
            draw_mechanic(column, mechanic, getattr(context.object.tiltway, mechanic.key))


class BodyPanel(ObjectTab, bpy.types.Panel):
    bl_idname = "TILTWAY_PT_body"
    bl_label = "Body and Motion"

    def draw(self, context: Any) -> None:
        draw_properties(self.layout, context.object.tiltway, "shape", "body", "invisible", "play", "offset", "spin")


class RulesPanel(ObjectTab, bpy.types.Panel):
    bl_idname = "TILTWAY_PT_rules"
    bl_label = "Group and Rules"

    def draw(self, context: Any) -> None:
        draw_properties(self.layout, context.object.tiltway, "group", "hidden")
        for index, rule in enumerate(context.object.tiltway.rules):
            row = self.layout.box().row()
            names = ["when", "action", "group", "delay", "speed", "once", "restart", "state"]
            draw_properties(row, rule, *names, *(["state_of"] if rule.state != "always" else []))
            row.operator(RemoveRule.bl_idname, text="", icon="X", emboss=False).index = index
        self.layout.operator(AddRule.bl_idname, icon="ADD")


CLASSES = (Export, AddRule, RemoveRule, StagePanel, MechanicsPanel, BodyPanel, RulesPanel)
