"""Samples where Blender puts each object, so that keyframes, drivers and constraints all come out as they look.

Blender can skew a child and the game cannot. So an object's size at the first frame is baked into its mesh, and its
frame in the game is only what remains: where it is, how it is turned, and how it has grown since.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mathutils import Matrix

from .instances import Member, source_of
from .laps import own_last_frame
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
    # Where its frame is in the world at the scene's first frame, in Blender's axes.
    first: Any
    # The same at later frames of the scene, if anything can move it.
    later: dict[float, Any] = field(default_factory=dict)

    def at(self, frame: float) -> Any:
        return self.later.get(frame, self.first)

    def direction(self, vector: Any, axes_of: "Track") -> list[float]:
        """A vector in the own axes of this object or of another, as the game wants it."""
        in_world = (axes_of.first @ axes_of.baked).to_3x3().normalized() @ vector
        return list(TO_GAME.to_3x3() @ self.first.to_3x3().normalized().inverted() @ in_world)


def may_move(thing: Any) -> bool:
    own = source_of(thing)
    driven = own.animation_data or own.constraints or own.rigid_body or getattr(own.data, "animation_data", None)
    return bool(driven or (thing.parent and may_move(thing.parent)))


def may_move_within_instance(member: Member) -> bool:
    def spins(thing: Any) -> bool:
        return bool(thing and (thing.tiltway.spin.length or spins(thing.parent)))

    return may_move(member.source) or spins(member.source)


def last_frame(scene: Any, thing: Any) -> float:
    """Where its lap ends. Blender shows the scene's last frame for a whole frame before it starts again."""
    source = source_of(thing)
    own = None if source.tiltway.play == "scene" else own_last_frame(source.animation_data)
    last = scene.frame_end + 1 if own is None else own
    if (last - scene.frame_start) / frame_rate(scene) > LONGEST_SECONDS:
        raise Problem(f"The animation of '{thing.name}' is past the limit of {LONGEST_SECONDS} seconds. Shorten it")
    return float(max(last, scene.frame_start))


def lap_frames(scene: Any, thing: Any) -> list[float]:
    """The frames at which it is sampled. The last is the very end of its lap, which a scaled strip puts anywhere."""
    # At least two, so that a jump can be told from a move that takes one frame.
    per_frame = max(2, math.ceil(SAMPLES_A_SECOND / frame_rate(scene)))
    last = last_frame(scene, thing) if may_move(thing) else scene.frame_start
    count = round((last - scene.frame_start) * per_frame)
    return [*(scene.frame_start + sample / per_frame for sample in range(count)), last]


def frame_rate(scene: Any) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def is_skewed(matrix: Any) -> bool:
    x, y, z = matrix.to_3x3().normalized().col
    return bool(max(abs(x.dot(y)), abs(y.dot(z)), abs(z.dot(x))) > 1e-3)


def world_matrix(scene: Any, thing: Any) -> Any:
    world = thing.matrix_world.copy()
    if min(map(abs, world.to_scale())) < 1e-4:
        raise Problem(f"'{thing.name}' has a scale of zero at frame {scene.frame_current}. Hide it with a rule instead")
    return world


def first_track(scene: Any, thing: Any) -> Track:
    world = world_matrix(scene, thing)
    # Blender would take a mirrored object apart upside down, so the mirroring goes into the mesh, along X.
    position, turn, scale = (world @ MIRROR if world.is_negative else world).decompose()
    # The game makes these two itself, so their size has no mesh to go into.
    keeps_size = not isinstance(thing, Member) and (thing.tiltway.goal.enabled or thing.tiltway.wormhole.enabled)
    frame = Matrix.LocRotScale(position, turn.normalized(), scale if keeps_size else None)
    return Track(frame.inverted() @ world, frame)


class Motion:
    """The tracks of these objects. Making it leaves the scene at its first frame."""

    def __init__(self, scene: Any, things: Sequence[Any]) -> None:
        self.scene = scene
        scene.frame_set(scene.frame_start)
        self.tracks = {thing: first_track(scene, thing) for thing in things}
        self.laps = {thing: lap_frames(scene, thing) for thing in things}
        movers = {thing: self.tracks[thing].baked.inverted() for thing in things if may_move(thing)}
        for frame in sorted(set().union(*self.laps.values()) - {scene.frame_start}):
            scene.frame_set(math.floor(frame), subframe=frame % 1)
            for thing, unbaked in movers.items():
                self.tracks[thing].later[frame] = world_matrix(scene, thing) @ unbaked
        scene.frame_set(scene.frame_start)

    def times(self, thing: Any) -> list[float]:
        return [(frame - self.scene.frame_start) / frame_rate(self.scene) for frame in self.laps[thing]]

    def within(self, parent: Any, thing: Any) -> list[Any]:
        """Its transform in its parent's frame at each of its times, in the game's axes."""
        matrices = []
        for frame in self.laps[thing]:
            local = self.tracks[thing].at(frame)
            if parent:
                local = self.tracks[parent].at(frame).inverted() @ local
            if is_skewed(local):
                raise Problem(
                    f"'{thing.name}' is skewed at frame {math.floor(frame)}, because a parent has an uneven scale. "
                    "Select the parent and use Object > Apply > Scale"
                )
            matrices.append(TO_GAME @ local @ TO_GAME.transposed())
        return matrices
