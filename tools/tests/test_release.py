import hashlib
import re
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

from releasing import licences

from .game import BINARY, TOOLS


class Release(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.build = subprocess.run([BINARY, "--version"], capture_output=True, text=True, check=True).stdout.strip()
        self.channel = re.search(r"\(([a-z0-9.-]+)", self.build)[1]

    def release(self, binary, channel):
        options = ["--binary", binary, "--channel", channel, "--into", self.folder / "dist"]
        return subprocess.run([sys.executable, TOOLS / "make_release.py", *options], capture_output=True, text=True)

    def assert_refused(self, done, words):
        self.assertEqual(done.returncode, 1)
        self.assertIn(words, done.stderr)
        self.assertFalse((self.folder / "dist").exists())

    def test_the_archive_plays_and_holds_the_game_its_licences_and_the_page_for_testers(self):
        done = self.release(BINARY, self.channel)
        self.assertEqual(done.returncode, 0, done.stderr)
        archive = Path(done.stdout.strip())
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        self.assertEqual(Path(f"{archive}.sha256").read_text(), f"{digest}  {archive.name}\n")
        with tarfile.open(archive) as tar:
            files = {Path(member.name).name: tar.extractfile(member).read(9999) for member in tar if member.isfile()}
        expected = "LICENSE-APACHE LICENSE-MIT README.txt THIRD-PARTY-LICENSES.txt tiltway tiltway_blender.zip"
        self.assertEqual(" ".join(sorted(files)), expected)
        self.assertIn(self.build, files["README.txt"].decode())

    def test_a_game_that_fails_away_from_the_checkout_is_not_released(self):
        broken = self.folder / "broken"
        broken.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "{self.build}" || echo "no assets here" >&2\n')
        broken.chmod(0o755)
        self.assert_refused(self.release(broken, self.channel), "no assets here")

    def test_a_build_of_another_channel_is_not_released(self):
        self.assert_refused(self.release(BINARY, "elsewhere"), "on the channel 'elsewhere'")


class Licences(unittest.TestCase):
    def test_they_cover_the_engine_and_the_font_and_not_what_only_tests_use(self):
        notices = licences.notices(licences.metadata())
        self.assertRegex(notices, r"(?m)^bevy_render [\d.]+: MIT OR Apache-2.0")
        self.assertRegex(notices, r"notosans [\d.]+ \(LICENSE_OFL.txt\)\n\n[^=]*SIL OPEN FONT LICENSE")
        self.assertNotRegex(notices, r"(?m)^proptest ")
