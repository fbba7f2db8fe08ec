"""Installs the engine, builds a copy of examples/port against it, and uses the program on a pseudo-terminal.

    port_test.py CMAKE BUILD_FOLDER PORT_FOLDER
"""

import base64
import json
import os
import re
import select
import shutil
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable
from pathlib import Path

Color = tuple[int, ...]
Picture = list[list[Color]]

DARK, LIGHT = (0x10, 0x20, 0x30), (0xE0, 0xE8, 0xF0)
CELL = re.compile(r"\033\[38;2;([\d;]+)m\033\[48;2;([\d;]+)m▀")


def build(cmake: str, engine: str, port: Path, scratch: Path) -> Path:
    subprocess.run([cmake, "--install", engine, "--prefix", scratch / "installed"], check=True)
    # A package that held its own path, or the build's, would not survive this.
    prefix = (scratch / "installed").rename(scratch / "prefix")
    for file in prefix.rglob("*.cmake"):
        assert str(port.parent.parent) not in file.read_text(), f"{file} names the source folder"
    shutil.copytree(port, scratch / "port")
    subprocess.run([cmake, "-S", scratch / "port", "-B", scratch / "build", "-G", "Ninja",
                    f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"], check=True)
    subprocess.run([cmake, "--build", scratch / "build"], check=True)
    return scratch / "build" / "terminal_viewer"


def write_red_triangle(file: Path) -> None:
    """It points up."""
    corners = base64.b64encode(struct.pack("<9f", -1, -1, 0, 1, -1, 0, 0, 1, 0)).decode()
    file.write_text(json.dumps({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]},
                       "extensions": {"KHR_materials_unlit": {}}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "min": [-1, -1, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64," + corners}],
    }))


class Terminal:
    def __init__(self) -> None:
        self.user, self.program = os.openpty()
        self.output = b""
        self.resize(40, 15)

    def resize(self, columns: int, rows: int) -> None:
        self.columns, self.rows = columns, rows
        termios.tcsetwinsize(self.user, (rows, columns))

    def type(self, text: str) -> None:
        os.write(self.user, text.encode())

    def last_frame(self) -> Picture:
        picture: Picture = []
        for line in re.split(r"\033\[\d+H", self.output.rpartition(b"\033[1H")[2].decode(errors="ignore")):
            cells = CELL.findall(line)
            picture += [[tuple(map(int, cell[half].split(";"))) for cell in cells] for half in (0, 1)]
        return picture

    def wait_for(self, what: str, holds: Callable[[Picture], bool]) -> Picture:
        deadline = time.monotonic() + 60
        while True:
            frame = self.last_frame()
            if [len(row) for row in frame] == [self.columns] * self.rows * 2 and holds(frame):
                return frame
            assert select.select([self.user], [], [], max(deadline - time.monotonic(), 0))[0], f"no frame with {what}"
            self.output += os.read(self.user, 1 << 16)


def count_red(picture: Picture) -> list[int]:
    """For each row that has any."""
    counts = (sum(red > 200 and green < 60 and blue < 60 for red, green, blue in row) for row in picture)
    return [count for count in counts if count]


def use(program: Path, model: Path) -> None:
    terminal = Terminal()
    settings = termios.tcgetattr(terminal.program)
    with subprocess.Popen([program, model], stdin=terminal.program, stdout=terminal.program) as viewer:
        try:
            widths = count_red(terminal.wait_for("the dark background", lambda frame: frame[0][0] == DARK))
            assert len(widths) > 12 and widths[0] < widths[len(widths) // 3] < widths[len(widths) * 2 // 3], widths
            terminal.type("\033[A ")
            assert count_red(terminal.wait_for("the light background", lambda frame: frame[0][0] == LIGHT)) == widths
            terminal.type("\033[<65;20;8M" * 3)
            far = terminal.wait_for("a smaller triangle", lambda frame: sum(count_red(frame)) < sum(widths) * 0.8)
            terminal.type("\033[<0;20;8M\033[<32;22;8M\033[<0;22;8m")
            terminal.wait_for("a turned triangle", lambda frame: frame != far)
            terminal.resize(24, 20)
            terminal.wait_for("the new size", lambda frame: frame[-1][-1] == LIGHT)
            terminal.type("q")
            while viewer.poll() is None:
                if select.select([terminal.user], [], [], 0.01)[0]:
                    os.read(terminal.user, 1 << 16)
            assert viewer.returncode == 0
        finally:
            viewer.kill()
    assert termios.tcgetattr(terminal.program) == settings, "the terminal was left raw"

    refusal = subprocess.run([program], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    assert refusal.returncode == 1 and "not a terminal" in refusal.stderr


def main(cmake: str, engine: str, port: str) -> None:
    lines = sum(len(file.read_text(encoding="utf-8").splitlines()) for file in Path(port).iterdir() if file.is_file())
    assert lines < 200, f"the port has {lines} lines"
    with tempfile.TemporaryDirectory(prefix="marshlight-port-") as folder:
        model = Path(folder, "triangle.gltf")
        write_red_triangle(model)
        use(build(cmake, engine, Path(port), Path(folder)), model)


if __name__ == "__main__":
    main(*sys.argv[1:])
