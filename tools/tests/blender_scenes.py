"""Runs inside Blender: builds scenes, exports them, and writes what Blender itself saw to seen.json."""

import json
import math
import os
import sys
from pathlib import Path

import bpy

FOLDER = Path(sys.argv[-1])
FRAMES = (11, 38, 83)
HAS_SLOTS = bpy.app.version >= (4, 4)


def new_scene(name):
    for things in (bpy.data.objects, bpy.data.meshes):
        bpy.data.batch_remove(things)
    scene = bpy.context.scene
    scene.frame_end, scene.tiltway.path, scene.tiltway.title = 96, str(FOLDER / name), ""
    scene.frame_set(1)
    marker("start", (0, 0, 0.5))
    return scene


def box(name, size, location, **rest):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, **rest)
    bpy.context.object.name, bpy.context.object.scale = name, size
    return bpy.context.object


def marker(kind, location):
    bpy.ops.tiltway.add(kind=kind)
    bpy.context.object.location = location
    return bpy.context.object


def adopt(parent, child):
    """As Ctrl+P does: the child stays where it is."""
    bpy.context.view_layer.update()
    child.parent, child.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    return child


def animate(thing, channel, values, interpolation="BEZIER"):
    for frame, value in values.items():
        setattr(thing, channel, value)
        thing.keyframe_insert(channel, frame=frame)
    action = thing.animation_data.action
    # Blender 4.4 and later keep curves in layers, with a bag for each slot.
    for curve in (action.layers[0].strips[0].channelbags[-1] if HAS_SLOTS else action).fcurves:
        for key in curve.keyframe_points:
            key.interpolation = interpolation
    bpy.context.scene.frame_set(1)


def export():
    """The message, if it is refused."""
    try:
        bpy.ops.tiltway.export()
    except RuntimeError as error:
        return str(error)
    return None


def in_game_axes(point):
    return [point.x, point.z, -point.y]


def state():
    data, context = bpy.data, bpy.context
    names = [sorted(things.keys()) for things in (data.objects, data.meshes, data.collections)]
    return [*names, context.scene.frame_current, context.mode, context.object.name, context.collection.name]


def export_and_watch(scene):
    before, error = state(), export()
    seen = {"error": error, "before": before, "after": state(), "positions": {}}
    for frame in FRAMES:
        scene.frame_set(frame)
        places = {it.name: in_game_axes(it.matrix_world.translation) for it in scene.objects if it.name != "Start"}
        seen["positions"][(frame - 1) / scene.render.fps] = places
    return seen


def ferry():
    scene = new_scene("ferry")
    scene.tiltway.title = 'Fähre "one"\\'
    box("Road", (6, 16, 1), (0, 6, -0.5))
    deck = box("Deck", (8, 6, 1), (0, 16, -0.55))
    adopt(deck, marker("goal", (0.5, 17, -0.05))).rotation_euler.z = 0.3
    animate(deck, "location", {1: (0, 16, -0.55), 49: (1.5, 16.5, -0.9), 97: (0, 16, -0.55)})
    animate(deck, "rotation_euler", {1: (0, 0, 0), 40: (0.05, -0.04, 0.5), 97: (0, 0, 0)})
    wind = marker("wind", (0, 7, 1))
    wind.rotation_euler.z, wind.tiltway.wind.velocity = math.radians(90), (0, -9, 0)
    scene.frame_set(30)
    return export_and_watch(scene)


def motions():
    scene = new_scene("motions")
    wheel = box("Wheel", (1, 3, 2), (5, 0, 0))
    adopt(wheel, box("Spoke", (1, 1, 1), (6, 4, 1), rotation=(0.3, 0.2, 0.1)))
    animate(wheel, "rotation_euler", {1: (0, 0, 0.5), 97: (2 * math.tau, 0, 0.5)}, "LINEAR")
    tumbler = box("Tumbler", (-1, 2, 1), (-5, 0, 0))
    adopt(tumbler, marker("pickup", (-6, 3, 1)))
    animate(tumbler, "rotation_euler", {1: (0.1, 0.2, 0.3), 97: (5, -4, 7)})
    bellows = box("Bellows", (2, 1, 1), (0, 9, 0))
    adopt(bellows, box("Handle", (1, 1, 1), (2, 10, 1), rotation=(0, 0, 0.7)))
    animate(bellows, "scale", {1: (2, 1, 1), 60: (5, 1, 0.5)})
    animate(box("Blinker", (1, 1, 1), (0, 0, 9)), "location", {1: (0, 0, 9), 25: (7, 0, 9)}, "CONSTANT")
    box("Follower", (1, 1, 1), (0, 0, 0)).constraints.new("COPY_LOCATION").target = scene.objects["Spoke"]
    return export_and_watch(scene)


def geometry():
    scene = new_scene("geometry")
    slab = box("Slab", (-3, 1, 0.5), (1, 2, 3), rotation=(0.2, 0.4, 0.6))
    slab.modifiers.new("Array", "ARRAY").count = 3
    slab.data.materials.append(bpy.data.materials.new("Paint"))
    box("Skewed", (1, 1, 1), (0, 9, 4), rotation=(0, 0, 0.8)).parent = slab
    bpy.ops.curve.primitive_bezier_circle_add(radius=3, location=(0, -12, 0))
    bpy.context.object.data.bevel_depth = 0.5
    pillar = box("Pillar", (1, 1, 4), (0, 0, -9))
    bpy.context.collection.objects.unlink(pillar)
    bpy.data.collections.new("Kit").objects.link(pillar)
    bpy.ops.object.collection_instance_add(collection="Kit", location=(14, 0, 0))
    points, triangles = [], 0
    for drawn in bpy.context.evaluated_depsgraph_get().object_instances:
        if drawn.object.type == "MESH" and drawn.object.data.polygons:
            points += [in_game_axes(drawn.matrix_world @ vertex.co) for vertex in drawn.object.data.vertices]
            triangles += sum(len(face.vertices) - 2 for face in drawn.object.data.polygons)
    box("Draft", (1, 1, 1), (99, 0, 0)).hide_set(True)
    bpy.context.view_layer.objects.active = slab
    bpy.ops.object.mode_set(mode="EDIT")
    seen = export_and_watch(scene)
    bpy.ops.object.mode_set(mode="OBJECT")
    axes = list(zip(*points, strict=True))
    return {**seen, "min": list(map(min, axes)), "max": list(map(max, axes)), "triangles": triangles}


def mechanics():
    from tiltway_blender.mechanics import MECHANICS

    scene = new_scene("mechanics")
    scene.tiltway.start.rotation_euler.z = math.radians(90)
    scene.tiltway.more = bpy.data.texts.new("More")
    scene.tiltway.more.write('id = "mine/all"\n[physics]\ngravity = 20\n')
    for index, mechanic in enumerate(MECHANICS):
        getattr(box(mechanic.key, (2, 2, 1), (10 * index, 9, 0)).tiltway, mechanic.key).enabled = True
    things = {thing.name: thing.tiltway for thing in scene.objects}
    things["wormhole"].wormhole.to = marker("wormhole", (0, 30, 0))
    bpy.context.object.tiltway.wormhole.to = scene.objects["wormhole"]
    things["surface"].surface.use_drag, things["surface"].surface.drag = True, 0
    things["bumper"].shape, things["bumper"].spin = "sphere", (0, 0, 30)
    things["sticky"].group, things["sticky"].hidden, things["sticky"].invisible = "secret", True, True
    things["roll"].wave.enabled, things["roll"].wave.amplitude = True, (0, 2, 0)
    scene.objects["roll"].rotation_euler.z = math.radians(90)
    things["touch"].play = "ping-pong"
    animate(scene.objects["touch"], "location", {1: (0, -9, 0), 25: (0, -9, 4)}, "LINEAR")
    switch = box("Switch", (2, 2, 2), (0, -20, 0)).tiltway
    bpy.ops.tiltway.add_rule()
    switch.body, rule = "trigger", switch.rules[0]
    rule.when, rule.action, rule.group, rule.delay = "enter", "show", "secret", 0.5
    things["touch"].group = "lifts, all"
    rule = switch.rules.add()
    rule.when, rule.action, rule.group, rule.delay = "exit", "toggle", "lifts", 2
    rule.speed, rule.once, rule.restart, rule.state, rule.state_of = 3, True, True, "stopped", "lifts, all"
    seen = {"error": export(), "keys": [mechanic.key for mechanic in MECHANICS]}
    scene.tiltway.more = None
    return seen


def rising(name, last_frame, action=None):
    """A box that rises 4 m, from frame 1 to this one, in a lap of its own."""
    thing = box(name, (1, 1, 1), (0, 0, 0))
    thing.tiltway.play = "loop"
    if action:
        thing.animation_data_create().action = action
        thing.animation_data.action_slot = action.slots.new("OBJECT", name)
    animate(thing, "location", {1: (0, 0, 0), last_frame: (0, 0, 4)}, "LINEAR")
    return thing


def push_down(thing, start=1):
    """Moves its action into a strip on a new NLA track."""
    animation = thing.animation_data
    track = animation.nla_tracks.new()
    strip = track.strips.new("Strip", start, animation.action)
    animation.action = None
    return track, strip


def laps():
    scene = new_scene("laps")
    push_down(rising("Strip", 25))
    push_down(rising("Late", 25), start=13)
    push_down(rising("Repeated", 25))[1].repeat = 2
    push_down(rising("Scaled", 25))[1].scale = 1.01
    push_down(rising("Long", 241))
    for name in ("Stashed", "Muted", "Solo", "Both"):
        thing = rising(name, 49)
        track, strip = push_down(thing)
        animate(thing, "location", {1: (0, 0, 0), 73 if name == "Solo" else 25: (0, 0, 4)}, "LINEAR")
        track.mute, strip.mute = name == "Stashed", name == "Muted"
        if name == "Solo":
            track.is_solo = True
    tweaked = rising("Tweaked", 49)
    track, strip = push_down(tweaked)
    strip.scale, strip.select, tweaked.animation_data.nla_tracks.active = 0.5, True, track
    tweaked.animation_data.use_tweak_mode = True
    action = rising("Manual", 49).animation_data.action
    action.use_frame_range, action.frame_start, action.frame_end = True, 1, 37
    if HAS_SLOTS:
        rising("Long slot", 73, rising("Short slot", 25).animation_data.action)
    scene.frame_set(1)
    return {"error": export(), "has_slots": HAS_SLOTS}


def kit(name, *things):
    """A collection that is not in the scene."""
    collection = bpy.data.collections.new(name)
    for thing in things:
        bpy.context.collection.objects.unlink(thing)
        collection.objects.link(thing)
    return collection


def instance(name, collection, location, **rest):
    bpy.ops.object.collection_instance_add(collection=collection.name, location=location, **rest)
    bpy.context.object.name = name
    return bpy.context.object


def instances():
    scene = new_scene("instances")
    base, arm = box("Base", (2, 2, 1), (1, 0, 0)), box("Arm", (3, 1, 1), (1, 0, 2))
    tip = adopt(arm, box("Tip", (1, 1, 1), (3, 0, 3)))
    animate(arm, "rotation_euler", {1: (0, 0, 0), 97: (0, 0, 5)})
    bpy.ops.curve.primitive_bezier_circle_add(location=(0, 0, 5))
    ring = bpy.context.object
    ring.name, ring.data.bevel_depth = "Ring", 0.2
    animate(ring, "location", {1: (0, 0, 5), 97: (2, 0, 6)})
    mill = kit("Mill", base, arm, tip, ring)
    mill.instance_offset = (1, 0, 0)
    instance("East", mill, (10, 0, 0), rotation=(0, 0.2, 1)).scale = (-2, 2, 2)
    animate(instance("West", mill, (-10, 0, 0)), "location", {1: (-10, 0, 0), 97: (-10, 8, 0)})
    cart = instance("Cart", mill, (0, 0, 0))
    animate(cart, "location", {1: (0, 0, 0), 97: (3, 0, 0)})
    instance("Yard", kit("Carts", cart, instance("Shed", mill, (0, 9, 0))), (0, 30, 0))
    before, error = state(), export()
    seen = {"error": error, "before": before, "after": state(), "positions": {}}
    for frame in (1, *FRAMES):
        scene.frame_set(frame)
        places, points = [], []
        for drawn in bpy.context.evaluated_depsgraph_get().object_instances:
            if drawn.is_instance and drawn.object.type == "MESH":
                points += [in_game_axes(drawn.matrix_world @ vertex.co) for vertex in drawn.object.data.vertices]
                places.append([drawn.object.name, in_game_axes(drawn.matrix_world.translation)])
        seen["positions"][(frame - 1) / scene.render.fps] = places
        if frame == 1:
            axes = list(zip(*points, strict=True))
            seen |= {"min": list(map(min, axes)), "max": list(map(max, axes))}
    return seen


def lift():
    """An instance whose only faces are those of a member that moves."""
    new_scene("lift")
    deck = box("Deck", (30, 30, 1), (0, 0, -0.5), rotation=(0, 0, math.radians(90)))
    deck.tiltway.play = "once"
    animate(deck, "location", {1: (0, 0, -0.5), 25: (0, 0, 1.5)}, "LINEAR")
    fan = box("Fan", (1, 1, 1), (0, 40, 0))
    fan.tiltway.spin = (0, 0, 30)
    settings = instance("Lift", kit("Decks", deck, fan), (0, 0, 0)).tiltway
    settings.touch.enabled, settings.conveyor.enabled = True, True
    rule = settings.rules.add()
    rule.group = "platform"
    return {"error": export()}


def left_out():
    new_scene("left_out")
    box("Floor", (9, 9, 1), (0, 0, -0.5))
    jelly = box("Jelly", (1, 1, 1), (0, 0, 0))
    jelly.shape_key_add()
    key = jelly.shape_key_add()
    key.data[0].co.z -= 1
    for frame, value in ((1, 0), (25, 1), (49, 0)):
        key.value = value
        key.keyframe_insert("value", frame=frame)
    trap = box("Trap", (1, 1, 1), (3, 0, 0))
    trap.tiltway.bumper.enabled = True
    instance("Dessert", kit("Jellies", jelly, trap), (0, 5, 0))
    return {"error": export()}


def refusals():
    scene, said = new_scene("refused"), {}
    said["nothing to roll on"] = export()
    floor = box("Floor", (9, 1, 1), (0, 0, -0.5))
    scene.tiltway.path = str(FOLDER / "mine.toml")
    said["not part of an earlier export"] = export()
    scene.tiltway.path = ""
    said["Save the .blend file"] = export()
    scene.tiltway.path = str(FOLDER / "refused")
    hole = marker("wormhole", (0, 3, 0))
    said["choose a visible object"] = export()
    hole.tiltway.wormhole.enabled, hole.tiltway.wind.enabled = False, True
    said["Wind needs a shape"] = export()
    hole.tiltway.wind.enabled, hole.parent = False, floor
    animate(hole, "rotation_euler", {1: (0, 0, 0), 9: (0, 0, 1)})
    said["skewed at frame"] = export()
    animate(floor, "scale", {1: (1, 1, 1), 9: (1, 0, 1)})
    said["scale of zero at frame"] = export()
    scene.frame_end = 100_000
    said["past the limit"] = export()
    bpy.data.objects.remove(scene.tiltway.start)
    said["no start"] = export()
    return said


bpy.ops.preferences.addon_install(filepath=str(FOLDER / "tiltway_blender.zip"))
bpy.ops.preferences.addon_enable(module="tiltway_blender")
scenes = (ferry, motions, geometry, mechanics, laps, instances, lift, left_out, refusals)
results = {make.__name__: make() for make in scenes}
results["again"] = ferry()
bpy.ops.preferences.addon_disable(module="tiltway_blender")
(FOLDER / "seen.json").write_text(json.dumps(results))
# The `bpy` module of 4.2 crashes as Python shuts down after any glTF export, with or without the add-on.
sys.stdout.flush()
os._exit(0)
