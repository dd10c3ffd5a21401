#!/usr/bin/env python3
"""Remakes the campaign's pictures, medals, or order and table of simulated clear rates. Needs Python 3.11."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parent.parent
STAGES = ROOT / "stages"
GRAND_TOUR = STAGES / "arcade" / "4-grand-tour.toml"
BEYOND_THE_WORLDS = ["7-master", "8-bonus"]
SHEET = ROOT / "docs" / "images" / "campaign.jpg"
PAGE = ROOT / "docs" / "campaign.md"
BUDGET_TICKS = 30_000_000
SEEDS = 5
POLISHING_TICKS = 5_000_000
MEDALS = ["author", "gold", "silver", "bronze"]


def read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def course(path: Path) -> tuple[str, list[Path]]:
    """A course's name and its stages."""
    table = read(path)["course"]
    return table["name"], [path.parent / name for name in table["stages"]]


def picture_options(stage: Path) -> tuple[str, ...]:
    """The options of `shot` for the stage's `meta.picture`."""
    table = read(stage)
    picture = table.get("meta", {}).get("picture", {})
    # An arena has no proof, and `shot` shows it in a round of bots.
    replay = () if "party" in table else ("--replay",)
    moment = (*replay, "--time", str(picture.get("time", 1)))
    if "eye" not in picture:
        return (*moment, "--view", "close")
    return (*moment, *(f"--{key}={','.join(map(str, picture[key]))}" for key in ["eye", "target"]))


def make_pictures(binary: Path, stages: list[Path]) -> None:
    """Starting the renderer is the slow part, so stages that are shown in the same way share one command."""
    stages_by_options: dict[tuple[str, ...], list[Path]] = {}
    for stage in stages:
        stages_by_options.setdefault(picture_options(stage), []).append(stage)
    for options, group in stages_by_options.items():
        with tempfile.TemporaryDirectory() as folder:
            size = ["--window", "640x360", "--quality", "high"]
            subprocess.run([binary, "shot", *group, "-o", f"{folder}/", *options, *size], check=True)
            for stage in group:
                view = "close" if "--view" in options else "eye"
                shot = Path(folder) / f"{stage.stem}-{view}.png"
                small = ["-resize", "320x180", "-strip", "-quality", "82"]
                subprocess.run(["convert", shot, *small, stage.with_suffix(".jpg")], check=True)


def make_sheet(courses: list[Path]) -> None:
    """Every stage's picture over its name, with two rows for each course."""
    pictures: list[str | Path] = []
    for path in courses:
        for stage in course(path)[1]:
            pictures += ["-label", read(stage)["name"], stage.with_suffix(".jpg")]
    layout = ["-font", "DejaVu-Sans", "-pointsize", "14", "-tile", "5x", "-geometry", "256x144+3+3"]
    subprocess.run(["montage", *layout, *pictures, "-strip", "-quality", "80", SHEET], check=True)


def clear_rates(binary: Path, stage: Path) -> list[int]:
    """The novice's, the regular's and the expert's, in percent, with the first seed that finds a careful run."""
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(SEEDS):
            options = ["--json", "--budget-ticks", str(BUDGET_TICKS), "--seed", str(seed), "-o", f"{folder}/map.png"]
            done = subprocess.run([binary, "rate", stage, *options], check=False, stdout=subprocess.PIPE)
            if done.returncode == 0:
                return [round(100 * player["clear_rate"]) for player in json.loads(done.stdout)["players"]]
    raise SystemExit(f"{stage} was not rated with any of {SEEDS} seeds")


def listed_rates(page: str) -> dict[str, list[int]]:
    """The rates in the page's table, by the names of the stages."""
    rows = re.findall(r"(?m)^\| \d+\. (.+?) \| (\d+)% \| (\d+)% \| (\d+)% \|", page)
    return {name: [int(rate) for rate in rates] for name, *rates in rows}


def shortcut_saving(binary: Path, stage: Path) -> str:
    """How much of the brisk run's time the stage's shortcut saves, or nothing if it has none."""
    if "shortcut" not in read(stage):
        return ""
    times = []
    for kind in ["shortcut", "brisk"]:
        command = [binary, "verify", stage.with_suffix(f".{kind}.replay"), "--stage", stage, "--json"]
        done = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE)
        times.append(json.loads(done.stdout)["time"])
    return f"{1 - times[0] / times[1]:.0%}"


def row(name: str, rates: Sequence[float], saving: str = "") -> str:
    return f"| {name} | " + " | ".join(f"{rate:.0f}%" for rate in rates) + f" | {saving} |\n"


def set_stages(path: Path, stages: list[Path]) -> None:
    """Rewrites the list of a course's stages."""
    names = [Path(os.path.relpath(stage, path.parent)).as_posix() for stage in stages]
    listed = "stages = [\n" + "".join(f'  "{name}",\n' for name in names) + "]"
    text = path.read_text(encoding="utf-8")
    path.write_text(re.sub(r"(?m)^stages = \[[^]]*]", lambda _: listed, text), encoding="utf-8")


def make_table(binary: Path, courses: list[Path], only: list[Path]) -> None:
    """Rates these stages, or all of them, and puts each course and the table in the order of the rates."""
    page = PAGE.read_text(encoding="utf-8")
    listed = listed_rates(page) if only else {}
    for stage in only:
        listed.pop(read(stage)["name"], None)
    table = "| Stage | Novice | Regular | Expert | Its shortcut saves |\n|---|---|---|---|---|\n"
    for path in courses:
        world, stages = course(path)
        rates = {stage: listed.get(read(stage)["name"]) or clear_rates(binary, stage) for stage in stages}
        stages.sort(key=rates.__getitem__, reverse=True)
        set_stages(path, stages)
        table += row(f"**{world}**, mean", [mean(column) for column in zip(*rates.values(), strict=True)])
        for number, stage in enumerate(stages, 1):
            table += row(f"{number}. {read(stage)['name']}", rates[stage], shortcut_saving(binary, stage))
    worlds = [path for path in courses if path.parent.name not in BEYOND_THE_WORLDS]
    set_stages(GRAND_TOUR, [stage for path in worlds for stage in course(path)[1]])
    PAGE.write_text(re.sub(r"(?m)^\| Stage \| Novice .*\n(\|.*\n)*", lambda _: table, page), encoding="utf-8")


def set_medals(binary: Path, stage: Path, is_first: bool, ticks: int, seed: int) -> None:
    """Polishes the author's run further, sets the medals from it, and brings their proofs up to date."""
    run = stage.with_suffix(".author.replay")
    options = ["--json", "--budget-ticks", str(ticks), "--seed", str(seed), "-o", str(run)]
    if is_first:
        options.append("--easy-silver")
    done = subprocess.run([binary, "polish", stage, *options], check=True, stdout=subprocess.PIPE)
    polished = json.loads(done.stdout)
    times = zip(MEDALS, [polished["author_time"], *polished["medals"]], strict=True)
    line = "medals = { " + ", ".join(f"{medal} = {time:g}" for medal, time in times) + " }"
    text = stage.read_text(encoding="utf-8")
    stage.write_text(re.sub(r"(?m)^medals = .*", line, text, count=1), encoding="utf-8")
    subprocess.run([binary, "prove", stage, "--budget-ticks", str(BUDGET_TICKS), "--seed", str(seed)], check=True)


def make_medals(binary: Path, courses: list[Path], only: list[Path], ticks: int, seed: int) -> None:
    stages = [stage for path in courses for stage in course(path)[1]]
    for stage in [stage.resolve() for stage in only] or stages:
        set_medals(binary, stage, stage == stages[0], ticks, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["pictures", "medals", "table"], help="pictures needs ImageMagick")
    parser.add_argument("binary", type=Path, help="a built tiltway; only the pictures need more than a headless one")
    parser.add_argument("stages", type=Path, nargs="*", help="do it for only these stages")
    parser.add_argument("--ticks", type=int, default=POLISHING_TICKS, help="the budget for polishing each author run")
    parser.add_argument("--seed", type=int, default=0, help="for the medals")
    arguments = parser.parse_intermixed_args()
    binary = arguments.binary.resolve()
    worlds = sorted(STAGES.glob("[0-9]*/course.toml"))
    if arguments.what == "medals":
        make_medals(binary, worlds, arguments.stages, arguments.ticks, arguments.seed)
    elif arguments.what == "table":
        make_table(binary, worlds, arguments.stages)
    else:
        courses = sorted(STAGES.glob("*/course.toml"))
        listed = [stage for path in courses for stage in course(path)[1]]
        arenas = sorted(STAGES.glob("party/*-*.toml"))
        make_pictures(binary, arguments.stages or [*listed, *arenas])
        make_sheet(worlds)


if __name__ == "__main__":
    main()
