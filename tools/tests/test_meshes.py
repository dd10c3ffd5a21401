import math
import unittest
import zlib
from collections import Counter
from itertools import pairwise

from make_meshes import MODELS, STAGES
from meshes import glb
from meshes.surface import area_vector


def pixels(png):
    return zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4 :])


def contents(data):
    """A file's geometry, palettes and pixels. Its bytes would also depend on the platform's zlib."""
    geometry, *pictures = data[data.index(b"BIN\0") :].split(b"\x89PNG")
    return [geometry, *((png[: png.index(b"IDAT") - 4], pixels(png)) for png in pictures)]


class Meshes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.models = {name: model() for name, model in MODELS.items()}

    def triangles(self, name):
        surfaces = (piece.surface for piece in self.models[name])
        return [[surface.positions[i] for i in corners] for surface in surfaces for corners in surface.triangles]

    def test_the_shipped_files_are_what_the_tool_makes(self):
        for name, pieces in self.models.items():
            same = contents((STAGES / name).read_bytes()) == contents(glb.encode("Any", pieces))
            self.assertTrue(same, f"{name} is out of date: run tools/make_meshes.py")

    def test_each_is_closed_and_faces_outwards(self):
        for name in self.models:
            triangles = self.triangles(name)
            edges = Counter(edge for a, b, c in triangles for edge in ((a, b), (b, c), (c, a)))
            self.assertEqual([edge for edge, count in edges.items() if (count, edges[edge[::-1]]) != (1, 1)], [], name)
            volume = sum(a[1] * area_vector(a, b, c)[1] for a, b, c in triangles)
            self.assertGreater(volume, 50, name)

    def test_the_middle_of_the_spoon_bends_by_under_two_degrees_at_any_edge(self):
        surface = self.models["1-breakfast/spoon.glb"][0].surface
        points = zip(surface.positions, surface.normals(), strict=True)
        middle = [(-z, y) for (x, y, z), normal in points if x == 0 and normal[1] > 0.8 and -39.9 < z < -0.1]
        slopes = [math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in pairwise(middle)]
        self.assertGreater(len(slopes), 150)
        self.assertLess(max(abs(b - a) for a, b in pairwise(slopes)), math.radians(2))

    def test_the_toast_is_flat_on_top(self):
        triangles = self.triangles("1-breakfast/toast.glb")
        self.assertEqual(max(y for corners in triangles for _, y, _ in corners), 0)
        flat = sum(area_vector(*corners)[1] for corners in triangles if all(y == 0 for _, y, _ in corners))
        self.assertGreater(flat, 12 * 13)
