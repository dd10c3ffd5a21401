"""Samples where Blender puts each object, so that keyframes, drivers and constraints all come out as they look.

Blender can skew a child and the game cannot. So an object's size at the first frame is baked into its mesh, and its
frame in the game is only what remains: where it is, how it is turned, and how it has grown since.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mathutils import Matrix

from .problem import Problem

# From Blender's axes (+Z up, +Y forward) to the game's (+Y up, -Z forward).
TO_GAME = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
MIRROR = Matrix.Diagonal((-1, 1, 1, 1))
SAMPLES_A_SECOND = 60
LONGEST_SECONDS = 600


@dataclass
class Track:
    # From the object's own space to its frame, in Blender's axes.
    baked: Any
    # Where its frame is in the world, in Blender's axes: at each sample, or once if nothing can move it.
    frames: list[Any] = field(default_factory=list)

    def at(self, sample: int) -> Any:
        return self.frames[min(sample, len(self.frames) - 1)]

    def direction(self, vector: Any) -> list[float]:
        """A vector in the object's own axes, as the game wants it."""
        return list(TO_GAME.to_3x3() @ self.baked.to_3x3().normalized() @ vector)


def may_move(thing: Any) -> bool:
    driven = (
        thing.animation_data or thing.constraints or thing.rigid_body or getattr(thing.data, "animation_data", None)
    )
    return bool(driven or (thing.parent and may_move(thing.parent)))


def last_frame(scene: Any, thing: Any) -> float:
    """Where its lap ends. Blender shows the scene's last frame for a whole frame before it starts again."""
    action = thing.animation_data and thing.animation_data.action
    last = action.frame_range[1] if action and thing.tiltway.play != "scene" else scene.frame_end + 1
    if (last - scene.frame_start) / frame_rate(scene) > LONGEST_SECONDS:
        raise Problem(f"The animation of '{thing.name}' is past the limit of {LONGEST_SECONDS} seconds. Shorten it")
    return float(max(last, scene.frame_start))


def frame_rate(scene: Any) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def is_skewed(matrix: Any) -> bool:
    x, y, z = matrix.to_3x3().normalized().col
    return bool(max(abs(x.dot(y)), abs(y.dot(z)), abs(z.dot(x))) > 1e-3)


def world_matrix(scene: Any, thing: Any) -> Any:
    if min(map(abs, thing.matrix_world.to_scale())) < 1e-4:
        raise Problem(f"'{thing.name}' has a scale of zero at frame {scene.frame_current}. Hide it with a rule instead")
    return thing.matrix_world.copy()


def first_track(scene: Any, thing: Any) -> Track:
    world = world_matrix(scene, thing)
    # Blender would take a mirrored object apart upside down, so the mirroring goes into the mesh, along X.
    position, turn, scale = (world @ MIRROR if world.is_negative else world).decompose()
    # The game makes these two itself, so their size has no mesh to go into.
    keeps_size = thing.tiltway.goal.enabled or thing.tiltway.wormhole.enabled
    frame = Matrix.LocRotScale(position, turn.normalized(), scale if keeps_size else None)
    return Track(frame.inverted() @ world, [frame])


class Motion:
    """The tracks of these objects. Making it leaves the scene at its first frame."""

    def __init__(self, scene: Any, things: Sequence[Any]) -> None:
        self.scene = scene
        # At least two, so that a jump can be told from a move that takes one frame.
        self.per_frame = max(2, math.ceil(SAMPLES_A_SECOND / frame_rate(scene)))
        scene.frame_set(scene.frame_start)
        self.tracks = {thing: first_track(scene, thing) for thing in things}
        movers = {thing: self.tracks[thing].baked.inverted() for thing in things if may_move(thing)}
        for sample in range(1, max(map(self.count, movers), default=0)):
            frame, part = divmod(sample, self.per_frame)
            scene.frame_set(scene.frame_start + frame, subframe=part / self.per_frame)
            for thing, unbaked in movers.items():
                self.tracks[thing].frames.append(world_matrix(scene, thing) @ unbaked)
        scene.frame_set(scene.frame_start)

    def count(self, thing: Any) -> int:
        frames = last_frame(self.scene, thing) - self.scene.frame_start if may_move(thing) else 0
        return round(frames * self.per_frame) + 1

    def times(self, thing: Any) -> list[float]:
        return [sample / (self.per_frame * frame_rate(self.scene)) for sample in range(self.count(thing))]

    def within(self, parent: Any, thing: Any) -> list[Any]:
        """Its transform in its parent's frame at each of its times, in the game's axes."""
        matrices = []
        for sample in range(self.count(thing)):
            local = self.tracks[thing].at(sample)
            if parent:
                local = self.tracks[parent].at(sample).inverted() @ local
            if is_skewed(local):
                frame = self.scene.frame_start + sample // self.per_frame
                raise Problem(
                    f"'{thing.name}' is skewed at frame {frame}, because a parent has an uneven scale. "
                    "Select the parent and use Object > Apply > Scale"
                )
            matrices.append(TO_GAME @ local @ TO_GAME.transposed())
        return matrices
