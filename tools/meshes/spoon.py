"""A giant spoon. The tip of its bowl is the origin, and its handle runs along -Z and ends in a jump."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from .glb import Piece
from .paint import mix, noise, png, smoothstep
from .surface import Vertex, loft, steps

LENGTH = 40.0
PAINTED_WIDTH = 11.5
THICKNESS = 0.4
STEEL = ("#3d4b63", "#8797b0", "#c9d4e3", "#ffffff")

# Each knot is metres from the tip, a value and its slope.
Curve = Sequence[tuple[float, float, float]]
# The crest at the neck is gentle enough to hold a ball at 25 m/s.
FLOOR: Curve = ((0, 0, -0.52), (7, -2, 0), (13.5, -0.95, 0.25), (19, -0.25, 0), (30, -1.4, 0), (LENGTH, 0.2, 0.32))
# The height that the sides gain, for each square metre from the middle. The neck is a gutter, to guide the ball.
DISH: Curve = ((0, 0.08, 0), (9, 0.08, 0), (19, 0.15, 0), (LENGTH, 0.035, 0))
# Squared, so that both ends come out round.
HALF_WIDTH_SQUARED: Curve = (
    (0, 0, 6.4),
    (7.8, 27, 0),
    (15, 6.2, -3),
    (19.5, 2.25, 0),
    (30, 4.2, 0.42),
    (36.5, 7.6, 0),
    (LENGTH, 0, -5.2),
)


def follow(curve: Curve, along: float) -> float:
    spans = list(pairwise(curve))
    (start, low, leaving), (end, high, arriving) = next((span for span in spans if along <= span[1][0]), spans[-1])
    share = (along - start) / (end - start)
    bend = share * (1 - share) * (leaving * (1 - share) - arriving * share) * (end - start)
    return mix(low, high, share * share * (3 - 2 * share)) + bend


@cache
def half_width(along: float) -> float:
    return math.sqrt(max(follow(HALF_WIDTH_SQUARED, along), 0))


def height(x: float, along: float) -> float:
    return follow(FLOOR, along) + follow(DISH, along) * x * x


@cache
def outward(along: float) -> tuple[float, float]:
    """The unit normal of the right edge, seen from above: its parts along X and along the spoon."""
    widening = (follow(HALF_WIDTH_SQUARED, along + 1e-4) - follow(HALF_WIDTH_SQUARED, along - 1e-4)) / 2e-4
    length = math.hypot(2 * half_width(along), widening)
    return 2 * half_width(along) / length, -widening / length


def ring(along: float) -> list[Vertex]:
    """A cut across the spoon: the top from left to right, a round rim, the underside and the other rim."""
    edge, (out_x, out_along), radius = half_width(along), outward(along), THICKNESS / 2
    rim = [
        (
            edge + radius * math.sin(angle) * out_x,
            height(edge, along) + radius * (math.cos(angle) - 1),
            along + radius * math.sin(angle) * out_along,
        )
        for angle in steps(0, math.pi, 3)[1:-1]
    ]
    top = [(x, height(x, along), along) for x in steps(-edge, edge, 16)]
    underside = [(x, height(x, along) - THICKNESS, along) for x in steps(edge, -edge, 4)]
    points = top + rim + underside + [(-x, y, far) for x, y, far in reversed(rim)]
    return [((x, y, -far), (x / PAINTED_WIDTH + 0.5, min(max(far / LENGTH, 0), 1))) for x, y, far in points]


def steel(u: float, v: float) -> float:
    """Painted reflections, with engraved chevrons that show speed and a line that shows the edge."""
    x, along = (u - 0.5) * PAINTED_WIDTH, v * LENGTH
    edge = max(half_width(along), 1e-3)
    inside = (edge - abs(x)) * outward(along)[0]
    sheen = 0.2 * math.sin(5.5 * x / edge + 0.22 * along + 2.2) + 0.025 * noise(x * 14, along * 0.5)
    chevron = 1 - smoothstep(0.1, 0.17, abs((along + 0.8 * abs(x)) % 2 - 1))
    engraving = 0.3 * chevron * (1 - smoothstep(0.7, 0.78, abs(x))) * smoothstep(0.5, 0.6, inside)
    border = 1 - smoothstep(0.04, 0.1, abs(inside - 0.3))
    return mix(0.93, 0.66 + sheen - engraving, smoothstep(0.2, 0.3, inside)) - 0.5 * border


def model() -> list[Piece]:
    # The rings crowd together at the ends, where the outline turns fastest.
    stations = [LENGTH * (1 - math.cos(angle)) / 2 for angle in steps(0, math.pi, 190)]
    return [Piece("Steel", loft(map(ring, stations)), png(256, 1024, STEEL, steel), roughness=0.18, metallic=0.4)]
