"""Turns an object's sampled transforms into a pose and few animation keys, all in the game's axes."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from mathutils import Matrix

CHANNELS = ("position", "rotation", "scale")
# How far the keys may stray from a sample: metres, degrees and a share of the size.
TOLERANCES = (0.001,) * 3 + (0.01,) * 3 + (0.0002,) * 3
# A change between two samples is a jump if it is this many times the changes before and after it.
JUMP = 20
AT_REST = (0.0,) * 6 + (1.0,) * 3

# The three channels, end to end.
Pose = tuple[float, ...]


def angles(turn: Any, before: Pose) -> Pose:
    """Degrees about X, Y and Z, for R = Ry·Rx·Rz. Of the many answers, the nearest to `before`: turns add up."""
    level = math.hypot(turn[1][0], turn[1][1])
    x = math.atan2(-turn[1][2], level)
    # Pointing straight up or down, Y and Z are one axis, and Z keeps its angle.
    z = math.atan2(turn[1][0], turn[1][1]) if level > 1e-4 else math.radians(before[2])
    unrolled = turn @ Matrix.Rotation(-z, 3, "Z")
    y = math.atan2(-unrolled[2][0], unrolled[0][0])
    answers = (
        tuple(old + math.remainder(math.degrees(new) - old, 360) for new, old in zip(answer, before, strict=True))
        for answer in ((x, y, z), (math.pi - x, y + math.pi, z + math.pi))
    )
    return min(answers, key=lambda answer: math.dist(answer, before))


def poses(matrices: Sequence[Any]) -> list[Pose]:
    found: list[Pose] = [AT_REST]
    for matrix in matrices:
        position, turn, scale = matrix.decompose()
        found.append((*position, *angles(turn.to_matrix(), found[-1][3:6]), *scale))
    return found[1:]


def error(one: Pose, other: Pose) -> float:
    """In tolerances."""
    return max(abs(a - b) / tolerance for a, b, tolerance in zip(one, other, TOLERANCES, strict=True))


def differing(rest: Pose, others: Sequence[Pose], share: float) -> list[int]:
    """The channels in which any of the others is more than this share of a tolerance from `rest`."""
    parts = {part for pose in others for part in range(9) if abs(pose[part] - rest[part]) > TOLERANCES[part] * share}
    return sorted({part // 3 for part in parts})


def written(pose: Pose, channels: Sequence[int]) -> dict[str, object]:
    # Blender's single precision leaves the last digits of an angle as noise, and right angles should be exact.
    rounded = [round(part, decimals) for part, decimals in zip(pose, (5,) * 3 + (4,) * 3 + (5,) * 3, strict=True)]
    return {CHANNELS[channel]: rounded[3 * channel : 3 * channel + 3] for channel in channels}


def placement(matrix: Any) -> dict[str, object]:
    pose = poses([matrix])[0]
    return written(pose, differing(AT_REST, [pose], 0.01))


def jumps(matrices: Sequence[Any]) -> set[int]:
    """The samples after which the object jumps, as it does at a constant keyframe, and does not sweep."""
    found: set[int] = set()
    for column in range(4):
        moves = [0.0, *((b.col[column] - a.col[column]).length for a, b in pairwise(matrices)), 0.0]
        found.update(at for at in range(len(moves) - 2) if moves[at + 1] > JUMP * max(moves[at], moves[at + 2], 1e-4))
    return found


def needed(samples: Sequence[Pose], ends: set[int]) -> list[int]:
    """These samples, and those between them that straight lines would miss (Douglas-Peucker)."""
    kept, spans = set(ends), list(pairwise(sorted(ends)))
    while spans:
        first, last = spans.pop()
        errors = []
        for at in range(first + 1, last):
            share = (at - first) / (last - first)
            line = tuple(a + (b - a) * share for a, b in zip(samples[first], samples[last], strict=True))
            errors.append((error(samples[at], line), at))
        worst, at = max(errors, default=(0, 0))
        if worst > 1:
            kept.add(at)
            spans += [(first, at), (at, last)]
    return sorted(kept)


def animation_keys(times: Sequence[float], matrices: Sequence[Any]) -> list[dict[str, object]]:
    """There are none if it does not move."""
    samples = poses(matrices)
    channels = differing(samples[0], samples, 1)
    if not channels:
        return []
    steps = jumps(matrices)
    ends = {0, len(samples) - 1} | steps | {at + 1 for at in steps}
    return [
        {"time": times[at], **written(samples[at], channels), **({"ease": "step"} if at in steps else {})}
        for at in needed(samples, ends)
    ]
