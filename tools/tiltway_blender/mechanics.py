"""The game's mechanics. This table makes the properties, the panel and what is exported."""

from dataclasses import dataclass
from enum import Enum, auto


class Needs(Enum):
    SURFACE = auto()
    VOLUME = auto()
    SCENERY = auto()
    PLACE = auto()


@dataclass(frozen=True)
class Field:
    key: str
    # Its type is the field's type. None stands for another object. Vectors are in Blender's axes.
    default: bool | int | float | str | tuple[float, float, float] | None
    help: str
    least: float = 0
    most: float = 2000
    # Whether it is left out until its box is ticked.
    optional: bool = False
    # Whether the game wants the vector in the parent's frame. It is entered in the object's own axes all the same.
    in_parent: bool = False


@dataclass(frozen=True)
class Mechanic:
    key: str
    needs: Needs
    help: str
    fields: tuple[Field, ...] = ()


def label(key: str) -> str:
    return key.replace("_", " ").title()


DRAG = Field("drag", 0.6, "Per second, in place of the usual drag. Ice is 0", most=1000, optional=True)
PERIOD = Field("period", 4.0, "Seconds to go there and back again", least=0.001, most=1_000_000)
PHASE = Field("phase", 0.0, "How much of a cycle it is ahead", least=-1, most=1)

MECHANICS = (
    Mechanic(
        "goal",
        Needs.PLACE,
        "Ends the run. A gate's opening is 3 m along X and 2.5 m up Z, and stands on the origin",
        (
            Field("model", "gate", "An entry of the goal database, such as gate or pad"),
            Field("warp", 1, "How many stages of a course it advances", least=1, most=1000),
            Field("score", 0, "It stays shut until the score is this much", most=1_000_000),
        ),
    ),
    Mechanic(
        "pickup",
        Needs.PLACE,
        "Collected when the ball's centre comes within 1 m",
        (Field("value", 1, "What it adds to the score", most=1_000_000),),
    ),
    Mechanic(
        "checkpoint",
        Needs.PLACE,
        "After the ball has passed, a fall brings it back here",
        (Field("radius", 2.5, "Of the upright cylinder that senses the ball, in metres", least=0.001),),
    ),
    Mechanic(
        "wormhole",
        Needs.PLACE,
        "A ball that crosses it towards +Y comes out of another, towards that one's -Y",
        (Field("to", None, "The wormhole that the ball comes out of"),),
    ),
    Mechanic(
        "magnet",
        Needs.PLACE,
        "Pulls the ball towards its origin, or pushes it away",
        (
            Field("strength", 20.0, "How hard it acts close up, in m/s²", most=1000),
            Field("range", 6.0, "The distance at which it fades to nothing, in metres", least=1, most=1000),
            Field("push", False, "Push the ball away instead"),
        ),
    ),
    Mechanic(
        "surface",
        Needs.SURFACE,
        "Its own drag and bounce",
        (DRAG, Field("restitution", 0.5, "How much it bounces", most=1, optional=True)),
    ),
    Mechanic(
        "conveyor",
        Needs.SURFACE,
        "The surface moves, and drag carries the ball along",
        (Field("velocity", (0, 8, 0), "How the surface moves, in m/s"),),
    ),
    Mechanic(
        "spring",
        Needs.SURFACE,
        "A touch launches the ball",
        (Field("velocity", (0, 0, 20), "The direction and speed of the launch, in m/s"),),
    ),
    Mechanic(
        "bumper",
        Needs.SURFACE,
        "Kicks the ball away, from any side",
        (Field("speed", 10.0, "The least speed at which it leaves, in m/s"),),
    ),
    Mechanic(
        "target",
        Needs.SURFACE,
        "A ball that comes to rest here scores, in a round of Target",
        (Field("score", 100, "What the ball scores"),),
    ),
    Mechanic("sticky", Needs.SURFACE, "The ball stays attached, on walls and ceilings too", (DRAG,)),
    Mechanic(
        "quicksand",
        Needs.SURFACE,
        "A slow ball sinks and a fast one climbs out",
        (
            Field("sink", 0.5, "How fast a still ball sinks, in m/s"),
            Field("escape_speed", 6.0, "A faster ball climbs, in m/s", least=0.001),
        ),
    ),
    Mechanic(
        "gravity_floor",
        Needs.SURFACE,
        "Down turns to face this surface when the ball touches it",
        (
            Field("trace", True, "Also when it is the first hard thing below the ball"),
            Field("reach", 5.0, "How far below the ball the trace looks, in metres", least=0.001),
        ),
    ),
    Mechanic(
        "touch",
        Needs.SURFACE,
        "A touch platform: its group's animations wait until the ball touches it",
        (
            Field("group", "platform", "The group that it is in, and starts"),
            Field("triggers", True, "Off: it cannot start the group, but moves with it"),
        ),
    ),
    Mechanic(
        "seesaw",
        Needs.PLACE,
        "Hinged at its origin, and turned by the ball's weight",
        (
            Field("axis", (1, 0, 0), "The hinge"),
            Field("limit", 15.0, "The most that it turns each way, in degrees", least=0.1, most=80),
            Field("stiffness", 4.0, "How many metres from the hinge a ball turns it to its limit", least=0.1),
        ),
    ),
    Mechanic(
        "wind",
        Needs.VOLUME,
        "A volume of moving air",
        (
            Field("velocity", (15, 0, 0), "How the air moves, in m/s"),
            Field("density", 0.02, "How hard it grips", most=1000),
            Field("directional", False, "Act only along the wind, so that it does not slow a ball that crosses it"),
        ),
    ),
    Mechanic(
        "gravity_volume",
        Needs.VOLUME,
        "A volume that sets which way is down",
        (Field("down", (0, 0, 1), "The new down"),),
    ),
    Mechanic("fall_out", Needs.VOLUME, "Entering this volume is a fall"),
    Mechanic(
        "prop",
        Needs.SCENERY,
        "A loose thing that the ball scatters. It never affects the run",
        (Field("mass", 0.5, "Against other props, in kg", least=0.001, most=1000),),
    ),
    Mechanic(
        "wave",
        Needs.PLACE,
        "Moves to and fro, with no keyframes",
        (Field("amplitude", (0, 0, 1), "How far it goes each way, in metres", in_parent=True), PERIOD, PHASE),
    ),
    Mechanic(
        "swing",
        Needs.PLACE,
        "Turns to and fro about its origin, with no keyframes",
        (Field("amplitude", (30, 0, 0), "How far it turns each way, in degrees"), PERIOD, PHASE),
    ),
    Mechanic(
        "roll",
        Needs.PLACE,
        "Turns without slipping, as it or its parent travels in a straight line",
        (
            Field("radius", 1.0, "From its origin to its rim or its corners, in metres", least=0.001),
            Field("sides", 8, "It tumbles over this many. Lay it on one of them", least=3, most=1024, optional=True),
        ),
    ),
)
