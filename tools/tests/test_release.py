import hashlib
import re
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

import make_release
from releasing import Failure, licences, trial
from releasing.machine import Machine, Wine, plain_environment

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


class Trial(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def trial_of(self, program, patience=trial.PATIENCE_SECONDS):
        return trial.Trial(Machine(plain_environment()), program, self.folder, patience)

    def script(self, text):
        script = self.folder / "game"
        script.write_text(f"#!/bin/sh\n{text}\n")
        script.chmod(0o755)
        return script

    def test_with_no_window_the_stage_is_simulated_and_its_replay_kept(self):
        self.trial_of(BINARY).play_with_no_window()
        self.assertTrue((self.folder / "trial.replay").read_bytes().startswith(b"TILTWAY REPLAY"))

    def test_with_no_window_a_fall_is_refused(self):
        with self.assertRaisesRegex(Failure, "did not reach the goal: fall"):
            self.trial_of(self.script("""echo '{"outcome": "fall"}'""")).play_with_no_window()

    def test_a_game_that_quits_says_how_far_it_got(self):
        with self.assertRaisesRegex(Failure, "it quit. Its events were: loaded"):
            self.trial_of(self.script("""echo '{"event": "loaded"}'""")).play(None)

    def test_a_game_that_hangs_is_stopped(self):
        with self.assertRaisesRegex(Failure, "still running"):
            self.trial_of(self.script("exec sleep 9999"), patience=0.1).play(None)

    def test_wine_is_given_windows_paths(self):
        command = Wine({}, ("wine",)).command(Path("/a/game.exe"), "play", Path("/b c/d.toml"))
        self.assertEqual(command, ["wine", "/a/game.exe", "play", "Z:\\b c\\d.toml"])


class WindowsArchive(unittest.TestCase):
    def test_it_holds_an_exe_and_texts_with_windows_line_endings(self):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / "archive"
            make_release.fill(folder, make_release.WINDOWS_FROM_LINUX, Path(__file__), "a build", "one\ntwo\n")
            files = {path.name: path.read_bytes() for path in folder.iterdir()}
        texts = ["LICENSE-APACHE", "LICENSE-MIT", "README.txt", "THIRD-PARTY-LICENSES.txt"]
        self.assertEqual(sorted(files), [*texts, "tiltway.exe", "tiltway_blender.zip"])
        self.assertIn(b"run tiltway.exe", files["README.txt"])
        for name in texts:
            self.assertEqual(files[name].count(b"\r\n"), files[name].count(b"\n"), name)

    def test_a_build_with_visual_c_holds_its_runtime(self):
        target = make_release.Target("windows", "x86_64", "x86_64-pc-windows-msvc")
        self.assertIn("+crt-static", make_release.build_command(target)[-1])


class Licences(unittest.TestCase):
    def test_they_cover_the_engine_and_the_font_and_not_what_only_tests_use(self):
        notices = licences.notices(licences.metadata())
        self.assertRegex(notices, r"(?m)^bevy_render [\d.]+: MIT OR Apache-2.0")
        self.assertRegex(notices, r"notosans [\d.]+ \(LICENSE_OFL.txt\)\n\n[^=]*SIL OPEN FONT LICENSE")
        self.assertNotRegex(notices, r"(?m)^proptest ")

    def test_each_target_has_its_own_crates(self):
        own_crates = {"x86_64-pc-windows-gnu": "windows-core", "wasm32-unknown-unknown": "web-sys"}
        for target, crate in own_crates.items():
            names = {package["name"] for package in licences.included(licences.metadata(target))}
            self.assertEqual(names & {"alsa", *own_crates.values()}, {crate}, target)

    def test_mingw_needs_its_notices(self):
        with tempfile.TemporaryDirectory() as shared:
            with self.assertRaisesRegex(Failure, "MinGW-w64's licence must be shipped"):
                licences.mingw_notices(Path(shared))
            notices = Path(shared, "doc", "mingw-w64-common", "copyright")
            notices.parent.mkdir(parents=True)
            notices.write_text("the terms")
            self.assertIn("the terms", licences.mingw_notices(Path(shared)))
