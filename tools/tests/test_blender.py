"""Installs the add-on in a headless Blender, exports the scenes of blender_scenes.py, and asks the game about them."""

import json
import math
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from make_release import zip_add_on

from .game import tiltway

BLENDER = shutil.which(os.environ.get("BLENDER", "blender"))
# A Python that has the `bpy` module. If it is set, it is used in place of Blender.
BPY_PYTHON = os.environ.get("BPY_PYTHON")
OWN_WORK = "# Written by hand\n"


@unittest.skipUnless(BLENDER or BPY_PYTHON, "Blender is not installed, so the add-on is not tested")
class AddOn(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        zip_add_on(cls.folder)
        (cls.folder / "mine.toml").write_text(OWN_WORK)
        environment = {**os.environ, "BLENDER_USER_SCRIPTS": f"{cls.folder}/user", "BLENDER_USER_CONFIG": scratch.name}
        script = Path(__file__).with_name("blender_scenes.py")
        if BPY_PYTHON:
            command = [BPY_PYTHON, script, cls.folder]
        else:
            command = [BLENDER, "-b", "--factory-startup", "--python-exit-code", "1", "-P", script, "--", cls.folder]
            # Debian's Blender uses the library of the first Python on the path, and needs the system's, with its numpy.
            environment["PATH"] = os.pathsep.join((str(Path(BLENDER).parent), os.defpath))
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
        if done.returncode != 0:
            raise AssertionError(done.stdout + done.stderr)
        cls.seen = json.loads((cls.folder / "seen.json").read_text())
        cls.warnings = re.findall(r"^Warning: (.*'.*)", done.stdout + done.stderr, re.MULTILINE)

    def stage(self, name):
        self.assertIsNone(self.seen[name]["error"])
        return self.folder / f"{name}.toml"

    def entry(self, name, object_id):
        entries = self.stage(name).read_text(encoding="utf-8").split("[[object]]\n")
        return next(entry for entry in entries if entry.startswith(f'id = "{object_id}"\n'))

    def assert_positions_match(self, name):
        self.assertEqual(len(self.seen[name]["positions"]), 3)
        for seconds, in_blender in self.seen[name]["positions"].items():
            objects = tiltway("check", self.stage(name), "--at", seconds)["objects"]
            in_game = {thing["id"]: thing["position"] for thing in objects}
            for thing, position in in_blender.items():
                self.assertLess(math.dist(in_game[thing], position), 0.005, f"{thing} at {seconds} s")

    def test_a_goal_on_an_animated_parent_is_where_blender_has_it(self):
        self.assertGreater(math.dist(*[at["Goal"] for at in self.seen["ferry"]["positions"].values()][:2]), 0.5)
        self.assert_positions_match("ferry")

    def test_turning_growing_mirrored_and_constrained_objects_are_where_blender_has_them(self):
        self.assert_positions_match("motions")

    def test_the_solver_proves_the_stage(self):
        proof = self.folder / "ferry.replay"
        self.assertTrue(tiltway("solve", self.stage("ferry"), "-o", proof, "--budget", 120)["solved"])
        self.assertEqual(tiltway("verify", proof, "--stage", self.stage("ferry"))["outcome"], "goal")

    def test_the_wind_blows_the_way_that_it_points_in_blender(self):
        ticks = tiltway("run", self.stage("ferry"), "--tilt=0,1", "--seconds", 1.5, "--trace", every_line=True)[:-1]
        self.assertAlmostEqual(ticks[60]["position"][0], 0, places=3)
        self.assertGreater(ticks[-1]["velocity"][0], 0.2)

    def test_modifiers_curves_instances_and_skew_come_out_as_drawn(self):
        in_game, in_blender = tiltway("check", self.stage("geometry")), self.seen["geometry"]
        self.assertEqual(in_game["triangles"], in_blender["triangles"])
        for corner in ("min", "max"):
            self.assertLess(math.dist(in_game["bounds"][corner], in_blender[corner]), 0.001)
        self.assertIn(b'"name":"Paint"', (self.folder / "geometry.glb").read_bytes())

    def test_the_game_accepts_every_mechanic(self):
        self.assertTrue(tiltway("check", self.stage("mechanics"))["ok"])
        for key in self.seen["mechanics"]["keys"]:
            self.assertIn(f"\n{key} = {{", self.entry("mechanics", key))
        self.assertIn("spring = { velocity = [0, 20, 0] }", self.entry("mechanics", "spring"))
        self.assertIn("surface = { drag = 0 }", self.entry("mechanics", "surface"))
        self.assertIn('start.yaw = 90\n\nid = "mine/all"', self.stage("mechanics").read_text(encoding="utf-8"))

    def test_a_rule_has_its_further_keys_and_an_object_its_several_groups(self):
        keys = 'delay = 2, speed = 3, once = true, restart = true, if = { stopped = ["lifts", "all"] } }'
        self.assertIn(keys, self.entry("mechanics", "Switch"))
        self.assertIn('group = ["lifts", "all"]', self.entry("mechanics", "touch"))

    def test_a_wave_goes_along_the_objects_own_axis(self):
        objects = tiltway("check", self.stage("mechanics"), "--at", 1)["objects"]
        in_game = {thing["id"]: thing["position"] for thing in objects}
        self.assertLess(math.dist(in_game["wave"], [in_game["swing"][0] - 10, 1, -9]), 0.001)
        self.assertLess(math.dist(in_game["roll"], [in_game["swing"][0] + 10 - 2, 0, -9]), 0.001)

    def test_straight_motion_takes_two_keys_and_a_constant_keyframe_is_a_step(self):
        self.assertIn(
            "[\n  { time = 0, position = [0, 0, 9] },\n  { time = 1, position = [0, 4, 9] },\n]",
            self.entry("mechanics", "touch"),
        )
        self.assertIn("{ time = 4, rotation = [720, 28.6479, 0] }", self.entry("motions", "Wheel"))
        self.assertEqual(self.entry("motions", "Blinker").count('ease = "step"'), 1)
        self.assertNotIn("step", self.entry("motions", "Tumbler") + self.entry("motions", "Wheel"))

    def assert_laps(self, expected):
        for name, seconds in expected.items():
            times = re.findall(r"time = ([\d.]+)", self.entry("laps", name))
            self.assertAlmostEqual(float(times[-1]), seconds, places=4, msg=name)

    def test_a_lap_ends_with_the_last_nla_strip(self):
        self.assert_laps({"Strip": 1, "Late": 1.5, "Repeated": 2, "Scaled": 1.01, "Long": 10, "Both": 2})
        self.assertIn("{ time = 1.01, position = [0, 4, 0] }", self.entry("laps", "Scaled"))

    def test_a_lap_has_only_what_blender_plays(self):
        self.assert_laps({"Stashed": 1, "Muted": 1, "Solo": 2, "Tweaked": 1})

    def test_a_lap_ends_with_a_manual_frame_range(self):
        self.assert_laps({"Manual": 1.5})

    def test_objects_that_share_an_action_have_the_laps_of_their_own_slots(self):
        if not self.seen["laps"]["has_slots"]:
            self.skipTest("Blender has slots from 4.4")
        self.assert_laps({"Short slot": 1, "Long slot": 3})

    def test_what_moves_in_collection_instances_is_where_blender_has_it(self):
        stage, seen = self.stage("instances"), self.seen["instances"]
        for seconds, places in seen["positions"].items():
            objects = tiltway("check", stage, "--at", seconds)["objects"]
            moving = [(name, position) for name, position in places if name != "Base"]
            self.assertEqual(len(moving), 12)
            for name, position in moving:
                in_game = [thing["position"] for thing in objects if thing["id"].endswith(f"/{name}")]
                self.assertEqual(len(in_game), 4)
                self.assertLess(min(math.dist(place, position) for place in in_game), 0.005, f"{name} at {seconds} s")
        for corner in ("min", "max"):
            self.assertLess(math.dist(tiltway("check", stage)["bounds"][corner], seen[corner]), 0.001)
        self.assertIn('parent = "Yard/Cart/Arm"', self.entry("instances", "Yard/Cart/Tip"))

    def test_a_moving_member_has_its_own_lap_and_the_mechanics_of_its_instance(self):
        problems = tiltway("check", self.stage("lift"))["problems"]
        self.assertEqual([problem["message"] for problem in problems if "goal" not in problem["message"]], [])
        x, y, z = tiltway("run", self.stage("lift"), "--seconds", 2, "--trace", every_line=True)[-2]["position"]
        self.assertAlmostEqual(x, 0, places=3)
        self.assertAlmostEqual(y, 2.5, places=2)
        self.assertLess(z, -3)
        self.assertIn("spin = [0, 30, 0]", self.entry("lift", "Lift/Fan"))

    def test_what_is_left_out_is_named(self):
        self.assertTrue(tiltway("check", self.stage("left_out"))["ok"])
        self.assertEqual(len(self.warnings), 2, self.warnings)
        self.assertIn("The shape of 'Dessert' is animated", self.warnings[0])
        self.assertIn("'Trap' is in a collection instance", self.warnings[1])

    def test_an_export_can_be_repeated_and_leaves_the_scene_as_it_was(self):
        for name in ("ferry", "geometry", "instances", "again"):
            self.assertIsNone(self.seen[name]["error"])
            self.assertEqual(self.seen[name]["before"], self.seen[name]["after"])

    def test_a_mistake_is_named_and_nothing_is_written(self):
        for expected, said in self.seen["refusals"].items():
            self.assertIn(expected, said or "")
            self.assertNotIn("Traceback", said)
        self.assertEqual((self.folder / "mine.toml").read_text(), OWN_WORK)
        self.assertEqual([*self.folder.glob("refused*"), *self.folder.glob(".export*")], [])
