"""Textures: a shade for each pixel, coloured by a ramp."""

import math
import struct
import zlib
from collections.abc import Callable, Sequence
from functools import cache

SHADES = 96


def smoothstep(start: float, end: float, value: float) -> float:
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def mix(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


@cache
def lattice(x: int, y: int) -> float:
    bits = (x * 374761393 + y * 668265263) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 13) * 1274126177) & 0xFFFFFFFF
    return (bits ^ bits >> 16) / 0x80000000 - 1


def noise(x: float, y: float) -> float:
    """Smooth blotches about one unit wide, from -1 to 1."""
    column, row = math.floor(x), math.floor(y)
    across, down = smoothstep(0, 1, x - column), smoothstep(0, 1, y - row)
    upper = mix(lattice(column, row), lattice(column + 1, row), across)
    lower = mix(lattice(column, row + 1), lattice(column + 1, row + 1), across)
    return mix(upper, lower, down)


def palette(ramp: Sequence[str]) -> bytes:
    colours = [bytes.fromhex(colour.removeprefix("#")) for colour in ramp]
    entries = bytearray()
    for shade in range(SHADES):
        place = shade / (SHADES - 1) * (len(colours) - 1)
        before = min(int(place), len(colours) - 2)
        entries += bytes(round(mix(a, b, place - before)) for a, b in zip(*colours[before : before + 2], strict=True))
    return bytes(entries)


def png(width: int, height: int, ramp: Sequence[str], shade: Callable[[float, float], float]) -> bytes:
    """A picture in which `shade(u, v)`, from 0 to 1, picks each pixel's place along the ramp's colours."""
    rows = bytearray()
    for row in range(height):
        shades = (shade((column + 0.5) / width, (row + 0.5) / height) for column in range(width))
        rows += b"\0" + bytes(round(min(max(value, 0), 1) * (SHADES - 1)) for value in shades)
    return png_of_rows(width, height, ramp, bytes(rows))


def png_of_rows(width: int, height: int, ramp: Sequence[str], rows: bytes) -> bytes:
    """Each row is a zero, and then a shade for each pixel."""
    header = struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0)
    chunks = (b"IHDR" + header, b"PLTE" + palette(ramp), b"IDAT" + zlib.compress(rows, 9), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
