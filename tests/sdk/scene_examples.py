"""Scenes for test_scene_examples.sh, and what it expects of their pictures.

With no arguments, writes the scenes. Otherwise runs the check that the first one names.
"""
import base64
import json
import math
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Vector = tuple[float, ...]
Node = dict[str, Any]
WIDTH, HEIGHT = 160, 90
RED, GREEN, BLUE, GREY = (0.8, 0.05, 0.05), (0.05, 0.6, 0.05), (0.05, 0.1, 0.8), (0.5, 0.5, 0.5)
STRENGTH, TALL, PERIOD = 1.0, 3.0, 4.0  # of the wind
MIRROR_NORMAL = (0.6, 0.0, 0.8)


def unchanged(point: Vector) -> Vector:
    return point


class Scene:
    def __init__(self, x: float = 0) -> None:
        self.x = x
        self.nodes: list[Node] = []
        self.file: dict[str, Any] = {key: [] for key in ("buffers", "bufferViews", "accessors", "materials", "meshes")}

    def add(self, key: str, item: Node) -> int:
        self.file.setdefault(key, []).append(item)
        return len(self.file[key]) - 1

    def box(self, size: Vector, color: Vector, floors: int = 1, warp: Callable[[Vector], Vector] = unchanged,
            alpha: float = 1, unlit: bool = False) -> int:
        """A mesh that stands on its origin. It has no normals, so it is shaded flat."""
        points: list[Vector] = []
        ring = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)]
        quads = [[(x, level, z) for x, z in ring] for level in (0.0, 1.0)]
        for floor in range(floors):
            low, high = floor / floors, (floor + 1) / floors
            quads += [[(a, low, b), (c, low, d), (c, high, d), (a, high, b)]
                      for (a, b), (c, d) in zip(ring, ring[1:] + ring[:1])]
        for quad in quads:
            points += [warp(tuple(p * s for p, s in zip(quad[i], size))) for i in (0, 1, 2, 0, 2, 3)]
        data = b"".join(struct.pack("<3f", *point) for point in points)
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        buffer = self.add("buffers", {"byteLength": len(data), "uri": uri})
        view = self.add("bufferViews", {"buffer": buffer, "byteLength": len(data)})
        positions = self.add("accessors", {
            "bufferView": view, "componentType": 5126, "type": "VEC3", "count": len(points),
            "min": [min(axis) for axis in zip(*points)], "max": [max(axis) for axis in zip(*points)]})
        material = self.add("materials", {
            "pbrMetallicRoughness": {"baseColorFactor": [*color, alpha], "metallicFactor": 0},
            "doubleSided": True, "alphaMode": "BLEND" if alpha < 1 else "OPAQUE",
            "extensions": {"KHR_materials_unlit": {}} if unlit else {}})
        return self.add("meshes", {"primitives": [{"attributes": {"POSITION": positions}, "material": material}]})

    def put(self, at: Vector, **members: Any) -> None:
        self.nodes.append({"translation": [self.x + at[0], at[1], at[2]], **members})

    def front_camera(self, x: float = 0) -> None:
        """By default it sees x from -8 to 8 and y from -4.5 to 4.5, at 10 pixels to a unit."""
        lens = {"xmag": 8, "ymag": 4.5, "znear": 0.1, "zfar": 100}
        self.put((x, 0, 20), camera=self.add("cameras", {"type": "orthographic", "orthographic": lens}))

    def save(self, name: str, towards_sun: Vector = (0.48, 0.64, 0.6)) -> None:
        x, y, z = towards_sun
        turn = [part / math.sqrt(2 + 2 * z) for part in (-y, x, 0, 1 + z)]
        self.put((0, 0, 0), rotation=turn, extensions={"KHR_lights_punctual": {"light": 0}})
        Path(name + ".gltf").write_text(json.dumps({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": list(range(len(self.nodes)))}], "nodes": self.nodes,
            "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_unlit"],
            "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 3}]}},
            **self.file}))


def sway(root: float, up: float, time: float) -> float:
    return STRENGTH * (up / TALL) ** 2 * math.sin(2 * math.pi * (time / PERIOD - root / (8 * TALL)))


def write_garden(name: str, time: float | None) -> None:
    """Before a wall that takes the shadows: a post, a tree, and one that stands right of the picture."""
    scene = Scene()
    scene.front_camera()
    scene.put((0, -6, -3), mesh=scene.box((24, 12, 0.2), GREY))
    scene.put((5, 0, 0), mesh=scene.box((0.6, TALL, 0.2), RED, 16), name="Post")
    for root in (0, 8.4):
        def bend(p: Vector) -> Vector:
            return (p[0] + (0 if time is None else sway(root, p[1], time)), p[1], p[2])
        scene.put((root, 0, 0), mesh=scene.box((0.6, TALL, 0.2), GREEN, 16, bend), name="Tree")
    scene.save(name)


def reflect(point: Vector) -> Vector:
    along = sum(p * n for p, n in zip(point, MIRROR_NORMAL))
    return tuple(p - 2 * along * n for p, n in zip(point, MIRROR_NORMAL))


def write_room(name: str, x: float, mirrored: bool) -> None:
    """An eye at (0, 1, 4) that looks along -Z sees these only in the mirror through zero."""
    scene = Scene(x)
    warp = reflect if mirrored else unchanged
    scene.put(warp((7, -0.7, 2.5)), mesh=scene.box((6, 0.2, 6), GREY, warp=warp))
    scene.put(warp((6, -0.5, 1)), mesh=scene.box((1, 2.5, 1), RED, warp=warp))
    scene.put(warp((7, -0.5, 3.5)), mesh=scene.box((1, 1.5, 1), GREEN, warp=warp))
    scene.put(warp((5, -0.5, 2.5)), mesh=scene.box((0.1, 1, 1.5), BLUE, warp=warp, alpha=0.5))
    if not mirrored:
        # Behind the glass: one before the eye, one before its image, and a pole that leans through the glass high
        # above them, so that culling keeps it and only clipping hides it. Blended ones cast no shadow.
        scene.put((0, 0, -2), mesh=scene.box((1, 2, 1), BLUE, alpha=0.9))
        scene.put((-1.5, 0.5, 0), mesh=scene.box((0.5, 1, 0.5), BLUE))
        scene.put((-1.5, 0, 0.5), mesh=scene.box((0.3, 8, 0.3), BLUE, 1, lambda p: (p[0] + p[1] / 6, *p[1:]), 0.9))
    scene.save(name, warp((-0.36, 0.48, -0.8)))


def write_crowd(name: str, columns: int, rows: int) -> None:
    """Cubes of 2 pixels in red and of 4 in green, in a grid that overhangs the picture."""
    scene = Scene()
    scene.front_camera()
    scene.front_camera(7.95)
    meshes = [scene.box((side,) * 3, color, unlit=True) for side, color in ((0.2, (1, 0, 0)), (0.4, (0, 1, 0)))]
    for column in range(-columns, columns):
        for row in range(-rows, rows):
            scene.put((column * 0.5 + 0.2, row * 0.5, 0), mesh=meshes[(column + row) % 2])
    scene.save(name)


def write_street() -> None:
    """Before an eye at zero: a red cube as large as a green one but further off, and a floor that runs past it."""
    scene = Scene()
    scene.put((0.5, 0, -20.5), mesh=scene.box((1, 1, 1), (1, 0, 0), unlit=True))
    scene.put((-0.5, 0, -5.5), mesh=scene.box((1, 1, 1), (0, 1, 0), unlit=True))
    scene.put((0, -1, 0), mesh=scene.box((0.2, 0.01, 20), (0, 0, 1), unlit=True))
    scene.save("street")


def write_scenes() -> None:
    write_garden("garden", None)
    write_garden("bent", 1)
    write_room("room", 0, False)
    write_room("far_room", 30_000_000, False)
    write_room("mirrored", 0, True)
    write_crowd("few", 17, 2)
    write_crowd("many", 40, 20)
    write_street()


def read(name: str) -> list[bytes]:
    data = Path(name + ".raw").read_bytes()
    expect(len(data) == WIDTH * HEIGHT * 4, f"{name} has {len(data)} bytes")
    return [data[i:i + 3] for i in range(0, len(data), 4)]


def expect(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(otherwise)


def check_alike(first: str, second: str, levels: str, most: str) -> None:
    """At most that many pixels differ by more than that many levels."""
    count = sum(max(abs(p - q) for p, q in zip(a, b)) > int(levels) for a, b in zip(read(first), read(second)))
    print(f"{first} and {second} differ in {count} pixels")
    expect(count <= int(most), f"that is more than {most}")


def check_garden(name: str) -> None:
    """The tree's shadow and the tree from outside are where the formula puts them, at time 1."""
    picture = read(name)

    def at(x: float, y: float) -> bytes:
        return picture[int(45 - 10 * y) * WIDTH + int(80 + 10 * x)]

    # The sun's rays run 2.9 units back to the wall.
    left, down, up = 2.9 * 0.48 / 0.6, 2.9 * 0.64 / 0.6, 2.7
    shaded, lit = at(sway(0, up, 1) - left, up - down)[0], at(-left, up - down)[0]
    expect(shaded < 0.7 * lit, f"the wall is {shaded} in the shadow, and {lit} where that lies at rest")
    red, green, _ = at(8.4 + sway(8.4, 2.95, 1), 2.95)
    expect(green > 1.5 * red, "the tree that leans in from outside is missing")


def check_velocity(name: str, before: str, now: str) -> None:
    """Red is 0.5 plus 8 times the velocity across."""
    picture = read(name)
    for row in range(16, 45, 4):
        up = 4.5 - (row + 0.5) / 10
        moved = sway(0, up, float(now)) - sway(0, up, float(before))
        for x, expected in ((sway(0, up, float(now)), moved), (5, 0)):
            found = (picture[row * WIDTH + int(80 + 10 * x)][0] / 255 - 0.5) / 8 * 16
            expect(abs(found - expected) < 0.015, f"({x}, {up}) moved by {found}, not {expected}")


def check_counts(name: str, *expected: str) -> None:
    """How many pixels are pure red, green and blue; "some" is any number but 0."""
    picture = read(name)
    for channel, wanted in enumerate(expected):
        count = sum(pixel[channel] == sum(pixel) > 0 for pixel in picture)
        expect(count > 0 if wanted == "some" else count == int(wanted),
               f"{name} has {count} pixels of {'RGB'[channel]}, not {wanted}")


def check_black(name: str, *edges: str) -> None:
    """Just this rectangle of pixels is black."""
    left, top, right, bottom = map(int, edges)
    found = {divmod(i, WIDTH) for i, pixel in enumerate(read(name)) if not any(pixel)}
    expected = {(y, x) for y in range(top, bottom) for x in range(left, right)}
    expect(found == expected, f"{len(found ^ expected)} pixels of {name} are wrong")


CHECKS: dict[str, Callable[..., None]] = {
    "alike": check_alike, "garden": check_garden, "velocity": check_velocity, "counts": check_counts,
    "black": check_black}

if __name__ == "__main__":
    if len(sys.argv) > 1:
        CHECKS[sys.argv[1]](*sys.argv[2:])
    else:
        write_scenes()
