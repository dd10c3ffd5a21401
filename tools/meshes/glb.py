"""Writes binary glTF."""

import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .surface import Surface

FLOAT, UNSIGNED_SHORT = 5126, 5123
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963


@dataclass(frozen=True)
class Piece:
    """A surface and its material."""

    name: str
    surface: Surface
    png: bytes
    roughness: float
    metallic: float = 0.0


class Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[object]] = defaultdict(list)
        self.buffer = bytearray()

    def add(self, kind: str, **item: object) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes, **more: int) -> int:
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.buffer), byteLength=len(data), **more)
        self.buffer += data + bytes(-len(data) % 4)
        return view

    def attribute(self, rows: Sequence[tuple[float, ...]]) -> int:
        row = struct.Struct(f"<{len(rows[0])}f")
        data = b"".join(row.pack(*(round(part, 5) + 0.0 for part in values)) for values in rows)
        # The bounds must be those of the stored single-precision numbers.
        columns = list(zip(*row.iter_unpack(data), strict=True))
        return self.add(
            "accessors",
            bufferView=self.view(data, target=VERTEX_BUFFER),
            componentType=FLOAT,
            count=len(rows),
            type=f"VEC{len(columns)}",
            min=list(map(min, columns)),
            max=list(map(max, columns)),
        )

    def indices(self, surface: Surface) -> int:
        view = self.view(b"".join(struct.pack("<3H", *corners) for corners in surface.triangles), target=INDEX_BUFFER)
        count = 3 * len(surface.triangles)
        return self.add("accessors", bufferView=view, componentType=UNSIGNED_SHORT, count=count, type="SCALAR")

    def material(self, piece: Piece) -> int:
        image = self.add("images", bufferView=self.view(piece.png), mimeType="image/png")
        finish = {
            "baseColorTexture": {"index": self.add("textures", source=image)},
            "metallicFactor": piece.metallic,
            "roughnessFactor": piece.roughness,
        }
        return self.add("materials", name=piece.name, pbrMetallicRoughness=finish)

    def geometry(self, surface: Surface) -> dict[str, object]:
        attributes = {
            "POSITION": self.attribute(surface.positions),
            "NORMAL": self.attribute(surface.normals()),
            "TEXCOORD_0": self.attribute(surface.uvs),
        }
        return {"attributes": attributes, "indices": self.indices(surface)}


def encode(name: str, pieces: Sequence[Piece]) -> bytes:
    """A file of one node, with this name."""
    document = Document()
    primitives = [document.geometry(piece.surface) for piece in pieces]
    for primitive, piece in zip(primitives, pieces, strict=True):
        primitive["material"] = document.material(piece)
    mesh = document.add("meshes", name=name, primitives=primitives)
    scene = document.add("scenes", nodes=[document.add("nodes", name=name, mesh=mesh)])
    document.add("buffers", byteLength=len(document.buffer))
    tree = {"asset": {"version": "2.0", "generator": "Tiltway"}, "scene": scene, **document.lists}
    text = json.dumps(tree, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(document.buffer), b"BIN") + document.buffer
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
