"""Triangle surfaces with smooth normals."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

Vector = tuple[float, float, float]
Uv = tuple[float, float]
Vertex = tuple[Vector, Uv]
Triangle = tuple[int, int, int]


@dataclass(frozen=True)
class Surface:
    positions: list[Vector]
    uvs: list[Uv]
    triangles: list[Triangle]

    def joined(self, other: "Surface") -> "Surface":
        first = len(self.positions)
        moved = [(a + first, b + first, c + first) for a, b, c in other.triangles]
        return Surface(self.positions + other.positions, self.uvs + other.uvs, self.triangles + moved)

    def normals(self) -> list[Vector]:
        """At each vertex, the mean of its triangles' normals, weighted by area."""
        sums = [(0.0, 0.0, 0.0)] * len(self.positions)
        for triangle in self.triangles:
            x, y, z = area_vector(*(self.positions[corner] for corner in triangle))
            for corner in triangle:
                sums[corner] = (sums[corner][0] + x, sums[corner][1] + y, sums[corner][2] + z)
        return [(x / (length := math.hypot(x, y, z)), y / length, z / length) for x, y, z in sums]


def area_vector(a: Vector, b: Vector, c: Vector) -> Vector:
    ux, uy, uz = (q - p for p, q in zip(a, b, strict=True))
    vx, vy, vz = (q - p for p, q in zip(a, c, strict=True))
    return ((uy * vz - uz * vy) / 2, (uz * vx - ux * vz) / 2, (ux * vy - uy * vx) / 2)


def loft(rings: Iterable[Sequence[Vertex]]) -> Surface:
    """Joins each closed ring to the next. Vertices that meet are welded, so a ring may shrink to a line or a point."""
    surface = Surface([], [], [])
    known: dict[Vector, int] = {}

    def index(vertex: Vertex) -> int:
        # Rounding also hides the last-bit differences between platforms' sines.
        x, y, z = (round(part, 5) + 0.0 for part in vertex[0])
        if (x, y, z) not in known:
            known[x, y, z] = len(known)
            surface.positions.append((x, y, z))
            surface.uvs.append(vertex[1])
        return known[x, y, z]

    for near, far in pairwise([index(vertex) for vertex in (*ring, ring[0])] for ring in rings):
        for (a, d), (b, c) in pairwise(zip(near, far, strict=True)):
            surface.triangles.extend(corners for corners in ((a, b, c), (a, c, d)) if len(set(corners)) == 3)
    return surface


def steps(start: float, end: float, count: int) -> list[float]:
    """The ends of `count` equal parts, from `start` to `end` inclusive."""
    return [start + (end - start) * step / count for step in range(count + 1)]
