#!/usr/bin/env python3
"""Remakes the campaign's menu pictures, medals, or table of simulated clear rates. Needs Python 3.11."""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import mean

import tomllib

ROOT = Path(__file__).resolve().parent.parent
STAGES = ROOT / "stages"
PICTURE_TIMES = ROOT / "tools" / "picture_times.toml"
PAGE = ROOT / "docs" / "campaign.md"
BUDGET_TICKS = 30_000_000
POLISHING_TICKS = 5_000_000
MEDALS = ["author", "gold", "silver", "bronze"]


def read(path: Path) -> dict[str, object]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def course(path: Path) -> tuple[str, list[Path]]:
    """A course's name and its stages."""
    table = read(path)["course"]
    assert isinstance(table, dict)
    return table["name"], [path.parent / name for name in table["stages"]]


def make_pictures(binary: Path, stages: list[Path]) -> None:
    """Starting the renderer is the slow part, so stages that are shown at the same time share one command."""
    times = read(PICTURE_TIMES)
    stages_by_time: dict[str, list[Path]] = {}
    for stage in stages:
        stages_by_time.setdefault(str(times.get(stage.stem, 1)), []).append(stage)
    with tempfile.TemporaryDirectory() as folder:
        for time, group in stages_by_time.items():
            view = ["--view", "close", "--time", time, "--window", "640x360", "--quality", "high", "--replay"]
            subprocess.run([binary, "shot", *group, "-o", folder, *view], check=True)
        for stage in stages:
            shot = Path(folder) / f"{stage.stem}-close.png"
            small = ["-resize", "320x180", "-strip", "-quality", "82"]
            subprocess.run(["convert", shot, *small, stage.with_suffix(".jpg")], check=True)


def clear_rates(binary: Path, stage: Path) -> list[float]:
    """The novice's, the regular's and the expert's."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--json", "--budget-ticks", str(BUDGET_TICKS), "-o", f"{folder}/map.png"]
        done = subprocess.run([binary, "rate", stage, *options], check=True, stdout=subprocess.PIPE)
    return [player["clear_rate"] for player in json.loads(done.stdout)["players"]]


def row(name: str, rates: list[float]) -> str:
    return f"| {name} | " + " | ".join(f"{rate:.0%}" for rate in rates) + " |\n"


def make_table(binary: Path, courses: list[Path]) -> None:
    table = "| Stage | Novice | Regular | Expert |\n|---|---|---|---|\n"
    for path in courses:
        world, stages = course(path)
        rates = [clear_rates(binary, stage) for stage in stages]
        table += row(f"**{world}**, mean", [mean(column) for column in zip(*rates, strict=True)])
        for number, (stage, own) in enumerate(zip(stages, rates, strict=True), 1):
            table += row(f"{number}. {read(stage)['name']}", own)
    page = PAGE.read_text(encoding="utf-8")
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
    parser.add_argument("stages", type=Path, nargs="*", help="make the pictures or the medals of only these stages")
    parser.add_argument("--ticks", type=int, default=POLISHING_TICKS, help="the budget for polishing each author run")
    parser.add_argument("--seed", type=int, default=0, help="for the medals")
    arguments = parser.parse_intermixed_args()
    binary = arguments.binary.resolve()
    worlds = sorted(STAGES.glob("[0-9]*/course.toml"))
    if arguments.what == "medals":
        make_medals(binary, worlds, arguments.stages, arguments.ticks, arguments.seed)
    elif arguments.what == "table":
        if arguments.stages:
            parser.error("the table is always of the whole campaign")
        make_table(binary, worlds)
    elif arguments.stages:
        for stage in arguments.stages:
            make_pictures(binary, [stage])
    else:
        for path in sorted(STAGES.glob("*/course.toml")):
            _, stages = course(path)
            make_pictures(binary, stages)


if __name__ == "__main__":
    main()
