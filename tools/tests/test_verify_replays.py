import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import verify_replays
from releasing import Failure, replays

from .game import BINARY, TOOLS

GALLERY = replays.STAGES / "gallery"


class VerifyReplays(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def assert_fails(self, reason_for, words, folder=GALLERY):
        with self.assertRaisesRegex(Failure, words):
            verify_replays.check(lambda claims: [reason_for(claim.replay) for claim in claims], folder, self.folder)

    def test_the_game_verifies_true_replays_and_refuses_false_ones(self):
        command = [sys.executable, TOOLS / "verify_replays.py", "native", BINARY, "--only", "gallery"]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(f"all {len(list(GALLERY.glob('*.replay')))} replays verify", done.stdout)

    def test_every_shipped_replay_has_its_stage(self):
        shipped = replays.shipped(replays.STAGES)
        self.assertGreater(len(shipped), 100)
        self.assertEqual([replay for replay in shipped if not replays.stage_of(replay).exists()], [])

    def test_a_platform_that_refuses_one_replay_fails(self):
        self.assert_fails(lambda replay: "no" if replay.name == "wormhole.replay" else "", r"^1 of .*\n.*wormhole")

    def test_a_platform_that_accepts_anything_fails(self):
        self.assert_fails(lambda replay: "", "it verified")

    def test_a_false_replay_must_be_refused_by_the_simulation(self):
        self.assert_fails(lambda replay: "it is damaged" if replay.parent == self.folder else "", "it is damaged")

    def test_no_replays_is_a_failure(self):
        self.assert_fails(lambda replay: "", "no replays", folder=self.folder)
