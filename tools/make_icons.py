#!/usr/bin/env python3
"""Draws the game's icons: the logo's ball, on its tilted plank. Run it after a change, and commit what it writes."""

import argparse
import math
import struct
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Colour = tuple[int, int, int]
# The colour at a point, or None where it is clear. The icon runs from -1 to 1, and y is down.
Picture = Callable[[float, float], Colour | None]

# From src/game/palette.rs.
INK = (0x1D, 0x24, 0x4F)
WHITE = (0xFF, 0xFF, 0xFF)
SUN = (0xFF, 0xD0, 0x33)
CORAL = (0xFF, 0x5D, 0x62)
SKY = (0x2C, 0xB2, 0xF2)

TILT = math.radians(14)
# To the right, since the tilt moves the plank to the left.
SHIFT = 0.08
OUTLINE = 0.07
BALL_CENTRE, BALL_RADIUS = (-0.1, -0.25), 0.42
PLANK_TOP, SQUARE, COLUMNS, ROWS = 0.24, 0.19, 8, 2
# Along each side of a pixel.
SAMPLES = 4


def turned(x: float, y: float, angle: float) -> tuple[float, float]:
    return x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)


def distance_to_box(x: float, y: float, half_width: float, half_height: float) -> float:
    return math.hypot(max(abs(x) - half_width, 0), max(abs(y) - half_height, 0))


def ball(x: float, y: float) -> Colour | None:
    x, y = x - BALL_CENTRE[0], y - BALL_CENTRE[1]
    distance = math.hypot(x, y)
    if distance > BALL_RADIUS:
        return INK if distance < BALL_RADIUS + OUTLINE else None
    # The stripe goes round the ball, which is seen from a little above.
    _, down = turned(x, y, math.radians(-40))
    depth = math.sqrt(BALL_RADIUS**2 - distance**2)
    return CORAL if abs(down - 0.25 * depth) < 0.36 * BALL_RADIUS else WHITE


def plank(x: float, y: float) -> Colour | None:
    half_height = SQUARE * ROWS / 2
    y -= PLANK_TOP + half_height
    distance = distance_to_box(x, y, SQUARE * COLUMNS / 2, half_height)
    if distance > 0:
        return INK if distance < OUTLINE else None
    return SUN if (x // SQUARE + y // SQUARE) % 2 else WHITE


def logo(x: float, y: float, scale: float) -> Colour:
    x, y = turned(x / scale - SHIFT, y / scale, TILT)
    return ball(x, y) or plank(x, y) or SKY


def tile(x: float, y: float) -> Colour | None:
    """The logo on a rounded square, for a system that shows an icon as it is."""
    return logo(x, y, scale=0.98) if distance_to_box(x, y, 0.65, 0.65) < 0.35 else None


def pixel(picture: Picture, size: int, column: int, row: int) -> bytes:
    offsets = [(index + 0.5) / SAMPLES for index in range(SAMPLES)]
    samples = [picture((column + x) * 2 / size - 1, (row + y) * 2 / size - 1) for x in offsets for y in offsets]
    colours = [colour for colour in samples if colour]
    if not colours:
        return bytes(4)
    means = [sum(channel) // len(colours) for channel in zip(*colours, strict=True)]
    return bytes([*means, 255 * len(colours) // len(samples)])


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(picture: Picture, size: int) -> bytes:
    rows = (b"\0" + b"".join(pixel(picture, size, column, row) for column in range(size)) for row in range(size))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", size, size, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"".join(rows), 9)) + chunk(b"IEND", b"")


def ico(picture: Picture, sizes: list[int]) -> bytes:
    directory, images = struct.pack("<HHH", 0, 1, len(sizes)), b""
    images_start = len(directory) + 16 * len(sizes)
    for size in sizes:
        image = png(picture, size)
        # The format writes 256 as 0.
        side = size % 256
        directory += struct.pack("<BBBBHHII", side, side, 0, 0, 1, 32, len(image), images_start + len(images))
        images += image
    return directory + images


# A phone may cut an icon to any shape that holds a circle of 0.8 of its width.
MASKABLE = partial(logo, scale=0.76)
ICONS: dict[str, Callable[[], bytes]] = {
    "assets/icon/tiltway.ico": partial(ico, tile, [16, 24, 32, 48, 64, 256]),
    "src/web/icon-192.png": partial(png, tile, 192),
    "src/web/icon-512.png": partial(png, MASKABLE, 512),
    # iOS rounds the corners itself.
    "src/web/apple-touch-icon.png": partial(png, partial(logo, scale=0.92), 180),
}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for name, draw in ICONS.items():
        path = ROOT / name
        path.parent.mkdir(exist_ok=True)
        print(f"{name}: {path.write_bytes(draw())} bytes")


if __name__ == "__main__":
    main()
