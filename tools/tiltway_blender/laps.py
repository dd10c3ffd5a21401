"""Where an object's own animation ends."""

from collections.abc import Iterator
from typing import Any


def own_curves(animation: Any) -> list[Any]:
    """From Blender 4.4, objects can share an action. Each has a slot in it, with curves of its own."""
    if not hasattr(animation, "action_slot"):
        return list(animation.action.fcurves)
    bags = (bag for layer in animation.action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags if bag.slot == animation.action_slot for curve in bag.fcurves]


def action_ends(animation: Any) -> Iterator[float]:
    curves = [curve for curve in own_curves(animation) if not curve.mute and not curve.is_empty]
    if curves and animation.action.use_frame_range:
        yield animation.action.frame_end
    else:
        yield from (curve.range()[1] for curve in curves)


def own_last_frame(animation: Any) -> float | None:
    """The last keyframe or the end of the last NLA strip, of those that Blender plays."""
    if animation is None:
        return None
    tracks = list(animation.nla_tracks) if animation.use_nla else []
    solo = [track for track in tracks if track.is_solo]
    played = solo or [track for track in tracks if not track.mute]
    ends = [strip.frame_end for track in played for strip in track.strips if not strip.mute]
    # In tweak mode the action is that of a strip, and its frames are not the scene's.
    if animation.action and not solo and not animation.use_tweak_mode:
        ends.extend(action_ends(animation))
    return max(ends, default=None)
