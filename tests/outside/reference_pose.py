#!/usr/bin/env python3
"""Poses a glTF file by the specification's formulas alone, for the values in tests/assets/gltf_animation_test.cpp.

Usage: reference_pose.py FILE CLIP SECONDS

It prints the least, the greatest and the mean of the drawn corners. It reads what the samples need: one buffer, dense
accessors, nodes without matrices and linear keys.
"""

import base64
import bisect
import json
import math
import struct
import sys
from pathlib import Path
from typing import Any

Vector = list[float]
Json = dict[str, Any]

FORMATS = {5121: "B", 5123: "H", 5125: "I", 5126: "f"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class File:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        if data.startswith(b"glTF"):
            end = 20 + int.from_bytes(data[12:16], "little")
            self.root: Json = json.loads(data[20:end])
            self.buffer = data[end:][8:]
        else:
            self.root = json.loads(data)
            self.buffer = base64.b64decode(self.root["buffers"][0]["uri"].split(",")[1])

    def read(self, index: int) -> list[Vector]:
        accessor = self.root["accessors"][index]
        view = self.root["bufferViews"][accessor["bufferView"]]
        layout = struct.Struct(f"<{WIDTHS[accessor['type']]}{FORMATS[accessor['componentType']]}")
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        stride = view.get("byteStride", layout.size)
        return [list(layout.unpack_from(self.buffer, start + i * stride)) for i in range(accessor["count"])]


def add_up(terms: list[tuple[float, Vector]]) -> Vector:
    return [sum(weight * vector[i] for weight, vector in terms) for i in range(len(terms[0][1]))]


def slerp(first: Vector, second: Vector, share: float) -> Vector:
    dot = sum(a * b for a, b in zip(first, second)) / math.hypot(*first) / math.hypot(*second)
    angle = max(math.acos(min(abs(dot), 1.0)), 1e-9)
    return add_up([(math.sin(angle * (1 - share)) / math.sin(angle), first),
                   (math.copysign(1, dot) * math.sin(angle * share) / math.sin(angle), second)])


def apply_clip(file: File, name: str, seconds: float) -> None:
    clip = next(clip for clip in file.root["animations"] if clip["name"] == name)
    for channel in clip["channels"]:
        sampler = clip["samplers"][channel["sampler"]]
        times = [key[0] for key in file.read(sampler["input"])]
        numbers = [number for element in file.read(sampler["output"]) for number in element]
        width = len(numbers) // len(times)
        key = bisect.bisect_right(times, seconds) - 1
        share = (seconds - times[key]) / (times[key + 1] - times[key])
        first, second = (numbers[index * width:][:width] for index in (key, key + 1))
        path = channel["target"]["path"]
        value = slerp(first, second, share) if path == "rotation" else add_up([(1 - share, first), (share, second)])
        file.root["nodes"][channel["target"]["node"]][path] = value


def cross(a: Vector, b: Vector) -> Vector:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def to_world(nodes: list[Json], parents: dict[int, int], index: int, point: Vector) -> Vector:
    node = nodes[index]
    point = [value * factor for value, factor in zip(point, node.get("scale", [1, 1, 1]))]
    rotation = node.get("rotation", [0, 0, 0, 1])
    *axis, real = (part / math.hypot(*rotation) for part in rotation)
    side = cross(axis, point)
    point = add_up([(1, point), (2 * real, side), (2, cross(axis, side)), (1, node.get("translation", [0, 0, 0]))])
    return to_world(nodes, parents, parents[index], point) if index in parents else point


def pose_primitive(file: File, index: int, primitive: Json) -> list[Vector]:
    nodes = file.root["nodes"]
    parents = {child: parent for parent, node in enumerate(nodes) for child in node.get("children", [])}
    attributes = primitive["attributes"]
    points = file.read(attributes["POSITION"])
    for weight, target in zip(nodes[index].get("weights", []), primitive.get("targets", [])):
        points = [add_up([(1, point), (weight, step)]) for point, step in zip(points, file.read(target["POSITION"]))]
    if "skin" not in nodes[index]:
        return [to_world(nodes, parents, index, point) for point in points]

    skin = file.root["skins"][nodes[index]["skin"]]
    binds = file.read(skin["inverseBindMatrices"])

    def follow(joint: int, point: Vector) -> Vector:
        bound = add_up([(value, binds[joint][4 * column:][:3]) for column, value in enumerate([*point, 1])])
        return to_world(nodes, parents, skin["joints"][joint], bound)

    vertices = zip(points, file.read(attributes["JOINTS_0"]), file.read(attributes["WEIGHTS_0"]))
    return [add_up([(weight, follow(int(joint), point)) for joint, weight in zip(joints, weights)])
            for point, joints, weights in vertices]


def main() -> None:
    file = File(Path(sys.argv[1]))
    apply_clip(file, sys.argv[2], float(sys.argv[3]))
    corners: list[Vector] = []
    for index, node in enumerate(file.root["nodes"]):
        for primitive in file.root["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
            points = pose_primitive(file, index, primitive)
            if "indices" in primitive:
                points = [points[int(element[0])] for element in file.read(primitive["indices"])]
            corners += points
    axes = list(zip(*corners))
    rows = [[min(axis) for axis in axes], [max(axis) for axis in axes], [sum(axis) / len(axis) for axis in axes]]
    print("{" + ", ".join("{" + ", ".join(f"{value:.5f}f" for value in row) + "}" for row in rows) + "}")


if __name__ == "__main__":
    main()
