#!/usr/bin/env python3
"""Draws the sample models with the marshlight tool and with three.js in headless Chromium, and prints how they agree.

docs/accuracy.md has the method. A copy of each model is given a camera and lights, so both read them from one file.
"""

import argparse
import base64
import functools
import http.server
import json
import math
import os
import queue
import shutil
import struct
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SIZE = (960, 720)
# A model, a clip and its times.
MOMENTS: list[tuple[str, str | None, list[float]]] = [
    ("Fox.glb", "Run", [0.1, 0.62]),
    ("Fox.glb", "Survey", [1.7]),
    ("robot.glb", "Robot_Dance", [0.4, 1.23]),
    ("robot.glb", "Robot_Punch", [0.35]),
    ("MorphStressTest.gltf", "TheWave", [0.77, 1.4]),
    ("MorphStressTest.gltf", "Pulse", [2.1]),
    ("FlightHelmet/FlightHelmet.gltf", None, [0.0]),
]
CHROMIUM_FLAGS = ["--headless", "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
                  "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def place(bounds: Json, yaw: float, pitch: float, distance: float) -> Json:
    """A node that looks at the middle of `bounds`, from `distance` times its diagonal."""
    back = [math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)]
    reach = distance * math.dist(bounds["min"], bounds["max"])
    sy, cy, sp, cp = math.sin(yaw / 2), math.cos(yaw / 2), math.sin(-pitch / 2), math.cos(-pitch / 2)
    position = [(low + high) / 2 + reach * way for low, high, way in zip(bounds["min"], bounds["max"], back)]
    return {"translation": position, "rotation": [cy * sp, sy * cp, -sy * sp, cy * cp]}


def add_stage(root: Json, bounds: Json) -> None:
    size = math.dist(bounds["min"], bounds["max"])
    lights = [{"type": "directional", "intensity": 2.5},
              {"type": "point", "color": [0.5, 0.7, 1], "intensity": 2 * size**2, "range": 3 * size},
              {"type": "spot", "color": [1, 0.7, 0.4], "intensity": 3 * size**2,
               "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.4}}]
    nodes: list[Json] = [{**place(bounds, 0.6, 0.3, 1.3), "camera": 0}]
    for index, (yaw, pitch) in enumerate([(0.1, 0.7), (1.9, 0.1), (-0.6, 0.2)]):
        nodes.append({**place(bounds, yaw, pitch, 1), "extensions": {"KHR_lights_punctual": {"light": index}}})
    root["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": size / 10, "zfar": size * 10,
                                                               "aspectRatio": SIZE[0] / SIZE[1]}}]
    root.setdefault("extensions", {})["KHR_lights_punctual"] = {"lights": lights}
    root.setdefault("extensionsUsed", []).append("KHR_lights_punctual")
    root["scenes"][0]["nodes"] += range(len(root["nodes"]), len(root["nodes"]) + len(nodes))
    root["nodes"] += nodes


def stage_model(tool: str, path: Path) -> None:
    bounds = json.loads(subprocess.check_output([tool, "info", path, "--json"]))["bounds"]
    data = path.read_bytes()
    is_binary = data.startswith(b"glTF")
    end = 20 + int.from_bytes(data[12:16], "little")
    root = json.loads(data[20:end] if is_binary else data)
    add_stage(root, bounds)
    text = json.dumps(root).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + data[end:]
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks if is_binary else text)


def draw_ours(tool: str, models: Path, site: Path) -> list[Json]:
    shutil.copytree(models, site / "models", copy_function=shutil.copyfile)
    for folder in [site / "models", *(path for path in (site / "models").rglob("*") if path.is_dir())]:
        folder.chmod(0o755)
    for model in {model for model, _, _ in MOMENTS}:
        stage_model(tool, site / "models" / model)
    cases: list[Json] = []
    for model, clip, times in MOMENTS:
        for time in times:
            picture = f"{len(cases)}-marshlight.png"
            subprocess.check_call([tool, "render", f"models/{model}", "-o", picture, "--camera", "0", "--msaa", "1",
                                   "--size", f"{SIZE[0]}x{SIZE[1]}", "--background", "00000000",
                                   *(["--animation", clip, "--time", str(time)] if clip else [])], cwd=site)
            cases.append({"model": model, "clip": clip, "time": time, "picture": picture})
    return cases


def draw_theirs(chromium: str, site: Path) -> Json:
    """Serves `site` on this machine, and returns what its page posts back."""
    reports: queue.Queue[Json] = queue.Queue()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_POST(self) -> None:
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, format: str, *args: Any) -> None:
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=str(site)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    browser = subprocess.Popen([chromium, *CHROMIUM_FLAGS, *as_root, f"--user-data-dir={site / 'profile'}",
                                f"http://127.0.0.1:{server.server_port}/three_js.html"], stderr=subprocess.DEVNULL)
    try:
        return reports.get(timeout=300)
    finally:
        browser.terminate()
        browser.wait()
        server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=Path("build/release/bin/marshlight"))
    parser.add_argument("--models", type=Path, required=True, help="the folder of the sample models")
    parser.add_argument("--three", type=Path, required=True, help="the folder of the npm package")
    parser.add_argument("--chromium", default="chromium")
    parser.add_argument("--pictures", type=Path, default=Path("build/three_js"), help="where both sets of pictures go")
    arguments = parser.parse_args()

    arguments.pictures.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        site = Path(folder)
        (site / "three").symlink_to(arguments.three.resolve())
        shutil.copy(Path(__file__).with_suffix(".html"), site)
        cases = draw_ours(str(arguments.tool.resolve()), arguments.models, site)
        (site / "cases.json").write_text(json.dumps(cases))
        report = draw_theirs(arguments.chromium, site)
        for case in cases:
            shutil.copy(site / case["picture"], arguments.pictures)
    if "error" in report:
        raise SystemExit(f"three.js failed: {report['error']}")

    print(f"three.js r{report['revision']}, with {report['subpixelBits']} subpixel bits\n")
    print("| Model | Clip | Seconds | Overlap | PSNR | PSNR, matched | Within 2, matched |\n" + "|---" * 7 + "|")
    for index, (case, stock, matched) in enumerate(zip(cases, report["stock"], report["matched"])):
        (arguments.pictures / f"{index}-three.png").write_bytes(base64.b64decode(matched["picture"]))
        print(f"| {Path(case['model']).stem} | {case['clip'] or ''} | {case['time']} | {stock['overlap']:.2%} "
              f"| {stock['psnr']:.1f} | {matched['psnr']:.1f} | {matched['close']:.1%} |")


if __name__ == "__main__":
    main()
