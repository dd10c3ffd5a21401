#!/usr/bin/env python3
"""Presses random keys and clicks at random in the real game, on a virtual screen, and looks for panics and dead ends.

It goes down a different way from the title each time, plays about there, and must then get back to the title.
It needs Xvfb, xdotool and ImageMagick.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT = 480, 270
STARTING_SECONDS, WANDERING_SECONDS, LEAVING_SECONDS, SETTLING_SECONDS = 180, 12, 90, 0.6
MENU_KEYS = ["Return", "Return", "Down", "Down", "Up", "Left", "Right", "Escape"]
# There is no slash, so that no path that it types leaves its folder.
OTHER_KEYS = [
    *"abcdefghijklmnopqrstuvwxyz0123456789",
    *["space", "Tab", "BackSpace", "Delete", "Prior", "Next", "comma", "period", "minus", "equal", "less"],
    *["bracketleft", "bracketright", "Shift_L", "ctrl+z", "ctrl+y", "ctrl+d", "ctrl+s", "ctrl+q"],
    *[f"F{number}" for number in (1, 2, 3, 4, 5, 6, 7, 8, 8, 9)],
]
# Chance alone seldom finds the screens that lie behind these.
WAYS_DEEPER = {"Settings": ["Right", "Down", "Return"], "Lobby": ["Return"] * 4}
# The last button of a pause menu leaves the run.
WAYS_OUT = [["Escape"], ["Escape", "Up", "Return"], ["Up", "Return"], ["Up", "Up", "Return"], ["Right", "Return"]]
# The game logs its stack of screens whenever that changes.
STACK = re.compile(r"screens: \[(.*)\]")


class Fault(Exception):
    """What the monkey was looking for."""


class Game:
    """One start of the game."""

    def __init__(self, stack: ExitStack, binary: Path, environment: dict[str, str], log: Path) -> None:
        self.environment, self.log = environment, log
        command = [str(binary), "--window", f"{WIDTH}x{HEIGHT}", "--quality", "low"]
        # With no PATH it cannot start a file manager.
        own = environment | {"PATH": "", "RUST_LOG": "error,tiltway=debug", "NO_COLOR": "1"}
        self.process = stack.enter_context(
            subprocess.Popen(command, cwd=environment["HOME"], env=own, stderr=stack.enter_context(log.open("w")))
        )
        stack.callback(self.process.kill)
        deadline = time.monotonic() + STARTING_SECONDS
        while not self.screens():
            if time.monotonic() > deadline or self.has_quit():
                raise Fault("the game did not start")
            time.sleep(0.2)
        # With no window manager, nothing else gives the window the keyboard.
        window = ("--onlyvisible", "--pid", str(self.process.pid), "--name", "")
        self.send("search", "--sync", "--all", *window, "windowfocus")

    def send(self, *words: str) -> None:
        subprocess.run(["xdotool", *words], env=self.environment, check=True, timeout=STARTING_SECONDS)

    def history(self) -> list[list[str]]:
        said = self.log.read_text(errors="replace")
        if "panicked" in said or self.process.poll() not in (None, 0):
            raise Fault(f"the game crashed:\n{said[-3000:]}")
        return [re.findall(r"\w+", names) for names in STACK.findall(said)]

    def screens(self) -> list[str]:
        return next(reversed(self.history()), [])

    def has_quit(self) -> bool:
        return self.process.poll() is not None


class Monkey:
    def __init__(self, seed: int) -> None:
        self.random, self.inputs = random.Random(seed), 0
        self.entered: Counter[str] = Counter()

    def press(self, game: Game, *keys: str) -> None:
        for key in keys:
            self.act(game, "keydown", key, "sleep", self.random.choice(["0", "0", "0.05", "0.3"]), "keyup", key)

    def act(self, game: Game, *words: str) -> None:
        game.send(*words, "sleep", "0.08")
        self.inputs += 1

    def somewhere(self) -> tuple[str, ...]:
        return "mousemove", str(self.random.randrange(WIDTH)), str(self.random.randrange(HEIGHT)), "sleep", "0.1"

    def click(self, game: Game, button: str) -> None:
        drag = self.somewhere() if self.random.random() < 0.2 else ()
        self.act(game, *self.somewhere(), "mousedown", button, "sleep", "0.1", *drag, "mouseup", button)

    def enter(self, game: Game) -> None:
        """Opens something from the title, and plays there. It mostly backs out of what it has seen before."""
        self.press(game, *["Down"] * self.random.randrange(7), *["Right"] * self.random.randrange(2), "Return")
        time.sleep(SETTLING_SECONDS)
        screen = game.screens()[-1] if game.screens() else ""
        if not self.entered[screen] or self.random.random() < 0.3:
            self.entered[screen] += 1
            for key in WAYS_DEEPER.get(screen, []) if self.entered[screen] % 2 else []:
                self.press(game, key)
                time.sleep(SETTLING_SECONDS)
            self.wander(game)
        self.leave(game)

    def wander(self, game: Game) -> None:
        deadline = time.monotonic() + WANDERING_SECONDS
        while time.monotonic() < deadline and not game.has_quit():
            kind = self.random.random()
            if kind < 0.3:
                self.click(game, self.random.choice("111111112345"))
            else:
                self.press(game, self.random.choice(MENU_KEYS if kind < 0.7 else OTHER_KEYS))

    def leave(self, game: Game) -> None:
        """Tries what a lost player would. It may have rebound its keys, so it tries the mouse too."""
        deadline = time.monotonic() + LEAVING_SECONDS
        while len(game.screens()) > 1 and not game.has_quit():
            if time.monotonic() > deadline:
                raise Fault(f"no way back to the title was found from {game.screens()}")
            if self.random.random() < 0.3:
                self.click(game, self.random.choice("113"))
            else:
                self.press(game, *self.random.choice(WAYS_OUT))
            time.sleep(0.3)


def all_screens() -> set[str]:
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "src" / "game").rglob("*.rs"))
    return {name for source in sources for name in re.findall(r"const SCREEN: Screen = Screen::(\w+);", source)}


def play(binary: Path, seconds: float, monkey: Monkey, environment: dict[str, str], folder: Path) -> Counter[str]:
    """Plays for so long, starting the game again whenever it quits. Counts the visits to each screen."""
    visits: Counter[str] = Counter()
    while seconds > 0:
        with ExitStack() as stack:
            game, began = Game(stack, binary, environment, folder / "log.txt"), time.monotonic()
            try:
                while time.monotonic() - began < seconds and not game.has_quit():
                    monkey.enter(game)
                visits.update(screens[-1] for screens in game.history() if screens)
            except Fault:
                subprocess.run(["import", "-window", "root", folder / "last.png"], env=environment, check=False)
                raise
            seconds -= time.monotonic() - began
    return visits


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the game, such as target/debug/tiltway")
    parser.add_argument("--seconds", type=float, default=600, help="how long to play (default: 600)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    folder, monkey = Path(tempfile.mkdtemp(prefix="tiltway-monkey-")), Monkey(options.seed)
    (folder / "home").mkdir()
    print(f"The game's files and its log are in {folder}", flush=True)
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
    with ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        stack.callback(server.terminate)
        assert server.stdout
        environment = {"DISPLAY": f":{server.stdout.readline().decode().strip()}", "PATH": os.environ["PATH"]}
        environment |= {"HOME": str(folder / "home"), "TILTWAY_HOME": str(folder / "home" / "tiltway")}
        try:
            visits = play(options.binary.resolve(), options.seconds, monkey, environment, folder)
        except Fault as fault:
            print(f"After {monkey.inputs} inputs, {fault}\nThe screen is in {folder / 'last.png'}", file=sys.stderr)
            return 1
    print(f"{monkey.inputs} inputs, no panic and no dead end.")
    print("Visits:", ", ".join(f"{name} {count}" for name, count in visits.most_common()))
    print("Never reached:", ", ".join(sorted(all_screens() - set(visits))) or "none")
    return 0


if __name__ == "__main__":
    sys.exit(main())
