"""A slice of toast. The middle of its flat top is the origin, and its domed end points along -Z."""

import math

from .glb import Piece
from .paint import mix, noise, png, smoothstep
from .surface import Vertex, loft, steps

PAINTED_WIDTH = 15.0
THICKNESS = 1.4
BULGE = 0.3
BROWNING = ("#fdf0c8", "#f6d58c", "#e3a650", "#b8692a", "#7d3d17", "#4e240e")


def rounded_box(x: float, z: float, half_x: float, half_z: float, radius: float) -> float:
    past_x, past_z = abs(x) - half_x + radius, abs(z) - half_z + radius
    return math.hypot(max(past_x, 0), max(past_z, 0)) + min(max(past_x, past_z), 0) - radius


def outside(x: float, z: float) -> float:
    """About how far a point is outside the top's outline: the square of the tin, blended with the loaf's dome."""
    tin = rounded_box(x, z - 1.5, 6, 5.5, 1.3)
    dome = rounded_box(x, z + 4.4 - 0.022 * x * x, 7, 2.6, 2.4)
    blend = max(0.8 - abs(tin - dome), 0)
    return min(tin, dome) - blend * blend / 3.2


def edge(angle: float, beyond: float) -> tuple[float, float]:
    """The point in this direction from the middle that is `beyond` metres outside the outline."""
    x, z, near, far = math.cos(angle), math.sin(angle), 0.0, PAINTED_WIDTH
    for _ in range(40):
        middle = (near + far) / 2
        near, far = (middle, far) if outside(x * middle, z * middle) < beyond else (near, middle)
    return x * near, z * near


def crumb(u: float, v: float) -> float:
    x, z = (u - 0.5) * PAINTED_WIDTH, (v - 0.5) * PAINTED_WIDTH
    inside = -outside(x, z) + 0.07 * noise(x * 2.5, z * 2.5)
    grill = 0.06 * math.sin((x + z) * 2.2)
    toasted = smoothstep(0.5, 2.6, inside) * (0.27 + grill + 0.08 * noise(x * 0.6, z * 0.6))
    pores = smoothstep(0.35, 0.8, 0.7 * noise(x * 4 + z, z * 5.5 - x) + 0.4 * noise(x * 9, z * 9))
    return mix(0.72, 0.13 + toasted + 0.2 * pores, smoothstep(0.25, 0.55, inside)) + 0.03 * noise(x * 13, z * 13)


def crust(u: float, v: float) -> float:
    baked = 0.72 + 0.08 * math.sin(v * math.pi) + 0.07 * noise(u * 30, v * 2)
    return baked + 0.04 * noise(u * 150, v * 9) - 0.25 * smoothstep(0.6, 0.9, noise(u * 70, v * 14))


def face(outline: list[tuple[float, float]], y: float, size: float) -> list[Vertex]:
    points = [(x * size, z * size) for x, z in outline]
    return [((x, y, z), (x / PAINTED_WIDTH + 0.5, z / PAINTED_WIDTH + 0.5)) for x, z in points]


def model() -> list[Piece]:
    angles = steps(0, math.tau, 160)[:-1]

    def side(share: float) -> list[Vertex]:
        y, beyond = THICKNESS * (math.cos(share * math.pi) - 1) / 2, BULGE * math.sin(share * math.pi)
        points = [(edge(angle, beyond), abs(angle / math.pi - 1)) for angle in angles]
        return [((x, y, z), (u, share)) for (x, z), u in points]

    outline = [edge(angle, 0) for angle in angles]
    top = [face(outline, 0, size) for size in (0, 1)]
    bottom = [face(outline, -THICKNESS, size) for size in (1, 0)]
    faces = loft(top).joined(loft(bottom))
    return [
        Piece("Crumb", faces, png(512, 512, BROWNING, crumb), roughness=0.95),
        Piece("Crust", loft(map(side, steps(0, 1, 8))), png(512, 32, BROWNING, crust), roughness=0.7),
    ]
